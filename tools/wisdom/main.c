/* clfftw-wisdom: tunes problems ahead of time. */
#include "core/system.h"
#include "delegate.h"
#include "files.h"
#include "options.h"
#include "tune.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* Where the wisdom goes. */
struct output {
    bool is_file;                /* which is saved after each problem, so that a kill loses one */
    bool precisions[DOUBLE + 1]; /* those that are tuned, and those that were read */
};

/* An output that cannot be written shows here, before any time is spent. */
static struct output prepare(const struct options *options)
{
    struct stat status;
    const bool exists = options->output && stat(options->output, &status) == 0;
    struct output output = {.is_file = options->output && (!exists || S_ISREG(status.st_mode) ||
                                                           S_ISDIR(status.st_mode))};
    memcpy(output.precisions, options->precisions, sizeof output.precisions);
    for (enum precision precision = SINGLE; options->threads && precision <= DOUBLE; precision++)
        clf_delegate_plan_with_nthreads(precision, options->threads);
    for (size_t i = 0; i < options->input_count; i++)
        load_wisdom(options->inputs[i], output.precisions);
    if (output.is_file)
        merge_wisdom(options->output, output.precisions);
    return output;
}

static bool tune_with_progress(const struct options *options, size_t index,
                               enum precision precision)
{
    const struct request *request = &options->requests[index];
    if (!options->quiet)
        fprintf(stderr, "[%zu/%zu] %s %s: ", index + 1, options->request_count,
                precision == DOUBLE ? "double" : "float", request->word);
    const double start = clf_now();
    const char *venue = tune(request, precision, options->flags);
    if (venue && !options->quiet)
        fprintf(stderr, "%.1f s on %s\n", clf_now() - start, venue);
    return venue != NULL;
}

static bool tune_all(const struct options *options, struct output *output)
{
    const double deadline = clf_now() + 3600 * options->hours;
    bool all_planned = true;
    for (size_t i = 0; i < options->request_count; i++) {
        if (i > 0 && options->hours > 0 && clf_now() > deadline) {
            warnx("the time is up, with %zu of %zu problems done", i, options->request_count);
            break;
        }
        for (enum precision precision = SINGLE; precision <= DOUBLE; precision++)
            if (options->precisions[precision])
                all_planned &= tune_with_progress(options, i, precision);
        if (output->is_file)
            merge_wisdom(options->output, output->precisions);
    }
    return all_planned;
}

int main(int count, char **arguments)
{
    struct options options = read_options(count, arguments);
    unsetenv("CLFFTW_WISDOM"); /* only the files on the command line count */
    struct output output = prepare(&options);
    const bool all_planned = tune_all(&options, &output);
    if (!output.is_file)
        print_wisdom(options.output, output.precisions);
    free(options.inputs);
    free(options.requests);
    return all_planned ? EXIT_SUCCESS : EXIT_FAILURE;
}
