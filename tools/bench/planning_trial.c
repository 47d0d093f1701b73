#include "planning_trial.h"

#include "fresh.h"
#include "noise.h"
#include "opencl.h"
#include "timing.h"

#include <stdio.h>

enum { MAX_REPEATS = 21, MIN_UNSEEN = 3, MAX_UNSEEN = 101, LONGEST_UNSEEN = 4096, UNSEEN_SEED = 1 };

/* A series of plans stops early once it has taken this many times --time. */
enum { SERIES_BUDGET = 5 };

/* What a process is asked, and what it answers. */
struct errand {
    const struct contender *contender;
    const struct job *job;
    struct settings settings;
    struct path wisdom;
    struct timings timings;
};

struct series {
    double seconds[MAX_UNSEEN], total;
    struct timing timing;
};

struct job family_job(int family)
{
    return (struct job){.precision = family < JOB_KIND_COUNT ? SINGLE : DOUBLE,
                        .kind = (enum job_kind)(family % JOB_KIND_COUNT),
                        .rank = 1,
                        .batch = 1};
}

static bool add_plan(struct series *series, const struct errand *errand, const struct job *job)
{
    struct timing *timing = &series->timing;
    struct result result = {.verdict = FAILED};
    struct probe *probe = trial_prepare(job, &result.cause);
    if (probe)
        result = trial_plan(errand->contender, job, probe, &errand->settings);
    probe_destroy(probe);
    timing->verdict = result.verdict;
    if (result.verdict != RIGHT)
        return clf_fail(&timing->cause, "%s: %s", job_name(job).text, result.cause.text);
    series->seconds[timing->count++] = result.plan_seconds;
    series->total += result.plan_seconds;
    timing->median = median(series->seconds, timing->count);
    timing->worst = series->seconds[timing->count - 1];
    return true;
}

static bool wants_more(const struct series *series, const struct errand *errand, int least,
                       int most)
{
    return series->timing.count < least ||
           (series->timing.count < most &&
            series->total < SERIES_BUDGET * errand->settings.seconds);
}

static bool time_plans(struct errand *errand, enum stage stage, int most)
{
    struct series series = {0};
    do {
        if (stage == AFTER_CLEANUP)
            errand->contender->cleanup(errand->contender, errand->job->precision);
    } while (add_plan(&series, errand, errand->job) && wants_more(&series, errand, 1, most));
    errand->timings.stages[stage] = series.timing;
    return series.timing.verdict == RIGHT;
}

static bool has_wisdom(const struct errand *errand)
{
    return errand->contender->export_wisdom && !errand->settings.estimate;
}

/* Ours would start its device at the first plan, so that is done here, to be timed apart. */
static bool time_start(struct errand *errand, enum stage stage)
{
    const struct contender *contender = errand->contender;
    struct timing *timing = &errand->timings.stages[stage];
    const double start = clf_now();
    bool ok =
        contender->start(&timing->cause) && (!contender->is_ours || opencl_start(&timing->cause));
    if (ok && stage == RESTART && has_wisdom(errand))
        ok = contender->import_wisdom(contender, errand->job->precision, errand->wisdom.text) ||
             clf_fail(&timing->cause, "cannot import the wisdom of the first process");
    timing->median = timing->worst = clf_now() - start;
    timing->count = 1;
    timing->verdict = ok ? RIGHT : FAILED;
    if (opencl.device)
        snprintf(errand->timings.device, sizeof errand->timings.device, "%.127s",
                 opencl.device->name);
    return ok;
}

/* A failure to export wisdom shows when it is imported. */
static void run_cold(void *data)
{
    struct errand *errand = data;
    const struct contender *contender = errand->contender;
    if (!time_start(errand, START) || !time_plans(errand, COLD, 1))
        return;
    if (has_wisdom(errand))
        contender->export_wisdom(contender, errand->job->precision, errand->wisdom.text);
    if (time_plans(errand, REPEATED, MAX_REPEATS) && contender->cleanup)
        time_plans(errand, AFTER_CLEANUP, MAX_REPEATS);
}

static void run_cached(void *data)
{
    if (time_start(data, RESTART))
        time_plans(data, CACHED, 1);
}

/* The first length only puts the kind to use. */
static struct timing time_unseen(const struct errand *errand, int family, const int *lengths)
{
    struct job job = family_job(family);
    struct series first = {0}, series = {0};
    job.n[0] = *lengths++;
    if (!add_plan(&first, errand, &job))
        return first.timing;
    do
        job.n[0] = *lengths++;
    while (add_plan(&series, errand, &job) && wants_more(&series, errand, MIN_UNSEEN, MAX_UNSEEN));
    return series.timing;
}

/* Each family has its own part of one shuffle, so that no length comes twice. */
static void run_unseen(void *data)
{
    struct errand *errand = data;
    int lengths[LONGEST_UNSEEN - 1] = {0};
    for (int i = 0; i < LONGEST_UNSEEN - 1; i++) {
        const uint64_t other = noise_bits(UNSEEN_SEED, i) % (uint64_t)(i + 1);
        lengths[i] = lengths[other];
        lengths[other] = i + 2;
    }
    if (!time_start(errand, START))
        return;
    for (int family = 0; family < FAMILY_COUNT; family++)
        errand->timings.unseen[family] =
            time_unseen(errand, family, lengths + family * (MAX_UNSEEN + 1));
}

bool planning_trial(const struct planner *planner, const struct job *job,
                    const struct settings *settings, struct timings *timings, struct error *error)
{
    const struct path folder = fresh_folder_create();
    struct errand errand = {.contender = planner->contender,
                            .job = job,
                            .settings = *settings,
                            .wisdom = fresh_folder_entry(&folder, "wisdom")};
    errand.settings.estimate = planner->estimate;
    errand.settings.cpu_threads = 1;
    for (int stage = 0; stage < UNSEEN; stage++)
        errand.timings.stages[stage].verdict = SKIPPED;
    for (int family = 0; family < FAMILY_COUNT; family++)
        errand.timings.unseen[family].verdict = SKIPPED;

    bool ok = fresh_process(job ? run_cold : run_unseen, &errand, sizeof errand, error);
    if (ok && errand.timings.stages[COLD].verdict == RIGHT)
        ok = fresh_process(run_cached, &errand, sizeof errand, error);
    fresh_folder_remove(&folder);
    *timings = errand.timings;
    return ok;
}
