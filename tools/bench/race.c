#include "race.h"

#include "opencl.h"

#include <err.h>
#include <string.h>
#include <unistd.h>

/* On the device a smaller problem is bound by its launches, and so by the host's changing speed. */
enum { SMALL_BYTES = 16 << 20 };

/* On a terminal, progress is one line that gives way to results and messages. */
static void clear_progress(const struct settings *settings)
{
    if (!settings->quiet && isatty(STDERR_FILENO))
        fputs("\r\033[K", stderr);
}

static void show_progress(const struct job_list *list, int index, const struct contender *contender)
{
    fprintf(stderr, "[%d/%d] %s: %s %s%s", index + 1, list->count,
            job_name(&list->jobs[index]).text, contender->name,
            contender->mode == ON_DEVICE ? "on the device" : "host to host",
            isatty(STDERR_FILENO) ? "" : "\n");
}

static void run_one_by_one(const struct lineup *lineup, const struct job_list *list, int index,
                           struct probe *probe, const struct settings *settings,
                           struct result results[])
{
    for (int i = 0; i < lineup->count; i++) {
        if (!settings->quiet)
            show_progress(list, index, lineup->contenders[i]);
        results[i] = trial_run(lineup->contenders[i], &list->jobs[index], probe, settings);
        clear_progress(settings);
    }
}

static bool run_job(const struct lineup *lineup, const struct job_list *list, int index,
                    const struct settings *settings, struct result results[])
{
    const struct job *job = &list->jobs[index];
    struct error error;
    struct probe *probe = trial_prepare(job, &error);
    if (!probe) {
        warnx("%s: %s", job_name(job).text, error.text);
        for (int i = 0; i < lineup->count; i++)
            results[i] = (struct result){.verdict = SKIPPED};
        return false;
    }
    if (lineup->contenders[0]->mode == ON_DEVICE && job_bytes(job, INPUT) < SMALL_BYTES)
        trial_run_in_turns(lineup->contenders, lineup->count, job, probe, settings, results);
    else
        run_one_by_one(lineup, list, index, probe, settings, results);
    bool ok = true;
    for (int i = 0; i < lineup->count; i++) {
        const struct contender *contender = lineup->contenders[i];
        if (results[i].verdict == WRONG || results[i].verdict == FAILED) {
            warnx("%s: %s: %s", job_name(job).text, contender->name, results[i].cause.text);
            ok = ok && !contender->is_ours;
        }
    }
    probe_destroy(probe);
    return ok;
}

static int longest_name(const struct job_list *list)
{
    size_t longest = 0;
    for (int i = 0; i < list->count; i++) {
        const size_t length = strlen(job_name(&list->jobs[i]).text);
        longest = length > longest ? length : longest;
    }
    return (int)longest;
}

/* On NVIDIA's driver a kernel that faults, as some of VkFFT's do, fails every later command. */
static bool context_survives(int problems_left)
{
    struct error error;
    if (!opencl.queue || opencl_storage.finish(&error))
        return true;
    warnx("that failure has broken the OpenCL context; problems not run: %d", problems_left);
    return false;
}

bool race(const struct lineup *lineup, const struct job_list *list, const struct settings *settings,
          struct report *report)
{
    bool ok = true;
    report_begin(report, lineup, longest_name(list));
    int done = 0;
    for (; done < list->count && context_survives(list->count - done); done++) {
        struct result results[MAX_CONTENDERS];
        ok = run_job(lineup, list, done, settings, results) && ok;
        report_row(report, &list->jobs[done], results);
    }
    report_end(report);
    return ok && done == list->count;
}
