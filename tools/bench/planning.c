#include "planning.h"

#include "options.h"
#include "planning_report.h"

#include <err.h>
#include <string.h>

static const struct planner planners[] = {
    {"clfftw estimate", "estimate", &routed_on_host, true},
    {"clfftw measure", "clfftw", &routed_on_host, false},
    {"fftw estimate", "fftw", &fftw_on_host, true},
    {"fftw measure", "fftw", &fftw_on_host, false},
    {"cufft", "cufft", &cufft_on_device, true},
    {"vkfft", "vkfft", &vkfft_on_device, true},
};

enum { PLANNER_COUNT = sizeof planners / sizeof *planners };

struct comparison {
    const struct options *options;
    struct planning_report report;
    bool missing[PLANNER_COUNT];
    bool device_shown, failed;
};

bool planning_includes(const char *name)
{
    for (int i = 0; i < PLANNER_COUNT; i++)
        if (strcmp(name, planners[i].selector) == 0)
            return true;
    return false;
}

static bool is_selected(const struct planner *planner, const struct options *options)
{
    const struct lineup *lineup = &options->lineups[planner->contender->mode];
    for (int i = 0; i < lineup->count; i++)
        if (strcmp(lineup->contenders[i]->name, planner->selector) == 0)
            return true;
    return false;
}

static void complain(struct comparison *comparison, const struct planner *planner,
                     const struct error *cause)
{
    warnx("%s: %s", planner->name, cause->text);
    comparison->failed |= planner->contender->is_ours;
}

static void complain_of_each(struct comparison *comparison, const struct planner *planner,
                             const struct timing timings[], int count)
{
    for (int i = 0; i < count; i++)
        if (timings[i].verdict == WRONG || timings[i].verdict == FAILED)
            complain(comparison, planner, &timings[i].cause);
}

/* Returns whether the planner is on this machine. */
static bool run_trial(struct comparison *comparison, const struct planner *planner,
                      const struct job *job, struct timings *timings)
{
    const struct options *options = comparison->options;
    struct error error;
    if (!planning_trial(planner, job, &options->settings, timings, &error))
        complain(comparison, planner, &error);
    if (timings->stages[START].verdict == FAILED) {
        const bool needed = options->contenders_named || planner->contender->is_ours;
        warnx("%s %s: %s", needed ? "cannot start" : "skipping", planner->name,
              timings->stages[START].cause.text);
        comparison->failed |= needed;
        return false;
    }
    complain_of_each(comparison, planner, timings->stages, UNSEEN);
    complain_of_each(comparison, planner, timings->unseen, FAMILY_COUNT);
    if (*timings->device && !comparison->device_shown) {
        fprintf(options->csv ? stderr : stdout, "OpenCL device: %s\n", timings->device);
        comparison->device_shown = true;
    }
    return true;
}

/* NULL stands for the unseen lengths, on which nothing is tuned. */
static void compare_on(struct comparison *comparison, const struct job *job)
{
    for (int i = 0; i < PLANNER_COUNT; i++) {
        const struct planner *planner = &planners[i];
        struct timings timings;
        if (comparison->missing[i] || !is_selected(planner, comparison->options) ||
            (!job && !planner->estimate))
            continue;
        if (!run_trial(comparison, planner, job, &timings))
            comparison->missing[i] = true;
        else if (job)
            planning_report_problem(&comparison->report, planner, job, &timings);
        else
            planning_report_unseen(&comparison->report, planner, &timings);
    }
}

bool planning_compare(const struct options *options)
{
    struct comparison comparison = {.options = options, .report.csv = options->csv};
    for (int i = 0; options->planning.problems && i < options->list.count; i++)
        compare_on(&comparison, &options->list.jobs[i]);
    if (options->planning.unseen)
        compare_on(&comparison, NULL);
    planning_report_end(&comparison.report);
    return !comparison.failed;
}
