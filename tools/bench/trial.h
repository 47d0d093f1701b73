/* Plans, checks and times one contender on one job. */
#ifndef CLFFTW_BENCH_TRIAL_H
#define CLFFTW_BENCH_TRIAL_H

#include "contender.h"
#include "probe.h"

enum { MAX_CONTENDERS = 12 };

enum verdict { RIGHT, WRONG, FAILED, UNSUPPORTED, SKIPPED };

struct settings {
    double seconds;    /* to spend timing each contender on each job */
    double time_limit; /* on our planner, in seconds; negative for none */
    int cpu_threads;
    bool estimate; /* plan with FFTW_ESTIMATE, not FFTW_MEASURE */
    bool quiet;    /* no progress */
};

struct result {
    double seconds, plan_seconds, relative_error; /* if right */
    enum verdict verdict;
    struct error cause; /* if wrong, failed or unsupported */
};

extern const char *const verdict_names[SKIPPED + 1];

/* Makes a job's input in the reference storage, and the probe that checks its outputs. */
struct probe *trial_prepare(const struct job *job, struct error *error);

/* Runs on the input that was prepared last. */
struct result trial_run(const struct contender *contender, const struct job *job,
                        struct probe *probe, const struct settings *settings);

/* The same, but times only the planning. */
struct result trial_plan(const struct contender *contender, const struct job *job,
                         struct probe *probe, const struct settings *settings);

/* Like trial_run, for several contenders of one mode. Their samples alternate, so that a busy
 * machine slows all alike, and each is long enough to resolve nanoseconds an execute. */
void trial_run_in_turns(const struct contender *const *contenders, int count, const struct job *job,
                        struct probe *probe, const struct settings *settings,
                        struct result *results);

#endif
