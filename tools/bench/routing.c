#include "routing.h"

#include <err.h>
#include <stdio.h>

/* Ours may take this many times FFTW's time, plus the allowance. */
static const double MAX_RATIO = 1.1, ALLOWANCE_SECONDS = 20e-9;

enum { OURS, FFTW };

static const struct contender *const pair[] = {[OURS] = &routed_on_host, [FFTW] = &fftw_on_host};

static double bound(const struct result results[2])
{
    return MAX_RATIO * results[FFTW].seconds + ALLOWANCE_SECONDS;
}

static void print_head(const struct settings *settings, bool csv)
{
    if (csv) {
        puts("problem,threads,status,seconds,fftw_seconds,bound_seconds,plan_seconds,"
             "fftw_plan_seconds");
        return;
    }
    printf("Executes in microseconds, planned with %s. The bound is %g times FFTW plus %g ns.\n",
           settings->estimate ? "FFTW_ESTIMATE" : "FFTW_MEASURE", MAX_RATIO,
           ALLOWANCE_SECONDS * 1e9);
    printf("%-20s %7s %13s %13s %13s %12s\n", "problem", "threads", "clfftw", "fftw", "bound",
           "clfftw/fftw");
}

static void print_row(const struct job *job, int threads, const struct result results[2], bool csv)
{
    const double ours = results[OURS].seconds, fftw = results[FFTW].seconds;
    const char *status = ours <= bound(results) ? "ok" : "SLOW";
    if (csv)
        printf("%s,%d,%s,%.5g,%.5g,%.5g,%.3g,%.3g\n", job_name(job).text, threads, status, ours,
               fftw, bound(results), results[OURS].plan_seconds, results[FFTW].plan_seconds);
    else
        printf("%-20s %7d %13.3f %13.3f %13.3f %12.2f  %s\n", job_name(job).text, threads,
               ours * 1e6, fftw * 1e6, bound(results) * 1e6, ours / fftw, status);
    fflush(stdout);
}

/* Says why on stderr if there are no two right results. */
static bool run_job(const struct job *job, const struct settings *settings,
                    struct result results[2])
{
    struct error error;
    struct probe *probe = trial_prepare(job, &error);
    if (!probe) {
        warnx("%s: %s", job_name(job).text, error.text);
        return false;
    }
    trial_run_in_turns(pair, 2, job, probe, settings, results);
    probe_destroy(probe);
    for (int i = OURS; i <= FFTW; i++)
        if (results[i].verdict != RIGHT && results[i].verdict != SKIPPED)
            warnx("%s: %s: %s", job_name(job).text, pair[i]->name, results[i].cause.text);
    return results[OURS].verdict == RIGHT && results[FFTW].verdict == RIGHT;
}

bool routing_compare(const struct job_list *list, struct settings settings, bool csv)
{
    struct error error;
    for (int i = OURS; i <= FFTW; i++)
        if (!pair[i]->start(&error)) {
            warnx("cannot start %s: %s", pair[i]->name, error.text);
            return false;
        }
    const int all_threads = settings.cpu_threads, rows = list->count * (all_threads > 1 ? 2 : 1);
    int right = 0, within = 0;
    settings.time_limit = FFTW_PLANNING_SECONDS;
    print_head(&settings, csv);
    for (int row = 0; row < rows; row++) {
        const struct job *job = &list->jobs[row % list->count];
        struct result results[2];
        settings.cpu_threads = row < list->count ? 1 : all_threads;
        if (!run_job(job, &settings, results))
            continue;
        right++;
        within += results[OURS].seconds <= bound(results);
        print_row(job, settings.cpu_threads, results, csv);
    }
    fprintf(csv ? stderr : stdout, "%d of %d are within the bound.\n", within, rows);
    return right == rows;
}
