/* clfftw-bench: times and checks this library beside its peers. */
#include "opencl.h"
#include "options.h"
#include "race.h"
#include "routing.h"

#include <err.h>
#include <stdlib.h>

/* Drops the peers that this machine lacks, unless they were asked for by name. */
static void start_contenders(struct lineup *lineup, bool named)
{
    int kept = 0;
    for (int i = 0; i < lineup->count; i++) {
        const struct contender *contender = lineup->contenders[i];
        struct error error;
        if (contender->start(&error))
            lineup->contenders[kept++] = contender;
        else if (named || contender->is_ours)
            errx(EXIT_FAILURE, "cannot start %s: %s", contender->name, error.text);
        else
            warnx("skipping %s: %s", contender->name, error.text);
    }
    lineup->count = kept;
}

static void print_machine(FILE *file, const struct options *options)
{
    const struct lineup *host = &options->lineups[HOST_TO_HOST];
    if (opencl.device)
        fprintf(file, "OpenCL device: %s\n", opencl.device->name);
    for (int i = 0; i < host->count; i++)
        if (host->contenders[i] == &fftw_on_host)
            fprintf(file, "FFTW threads: %d\n", options->settings.cpu_threads);
}

static bool run(struct options *options)
{
    for (enum mode mode = 0; mode < MODE_COUNT; mode++)
        start_contenders(&options->lineups[mode], options->contenders_named);
    print_machine(options->csv ? stderr : stdout, options);

    struct report report = {.file = stdout, .csv = options->csv};
    bool ok = true;
    /* The device comes last, since a peer's kernel can break the context. */
    const struct lineup *order[] = {&options->lineups[HOST_TO_HOST], &options->lineups[ON_DEVICE]};
    for (int i = 0; i < MODE_COUNT; i++)
        if (order[i]->count > 0)
            ok = race(order[i], &options->list, &options->settings, &report) && ok;
    return ok;
}

int main(int argc, char **argv)
{
    struct options options = options_parse(argc, argv);
    const bool plans_only = options.planning.problems || options.planning.unseen;
    setenv("CLFFTW_ROUTE", plans_only ? "device" : "auto", 1);
    bool ok = true;
    if (options.list_only)
        for (int i = 0; i < options.list.count; i++)
            puts(job_name(&options.list.jobs[i]).text);
    else if (plans_only)
        ok = planning_compare(&options);
    else if (options.routing)
        ok = routing_compare(&options.list, options.settings, options.csv);
    else
        ok = run(&options);
    free(options.list.jobs);
    if (fflush(stdout) != 0 || ferror(stdout))
        errx(EXIT_FAILURE, "cannot write the results");
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
