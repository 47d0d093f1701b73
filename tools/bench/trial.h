/* Plans, checks and times one contender on one job. */
#ifndef CLFFTW_BENCH_TRIAL_H
#define CLFFTW_BENCH_TRIAL_H

#include "contender.h"
#include "probe.h"

enum verdict { RIGHT, WRONG, FAILED, UNSUPPORTED, SKIPPED };

struct settings {
    double seconds; /* to spend timing each contender on each job */
    int cpu_threads;
    bool quiet; /* no progress */
};

struct result {
    enum verdict verdict;
    double seconds, plan_seconds, relative_error; /* if right */
    struct error cause;                           /* if wrong or failed */
};

/* Makes a job's input in the reference storage, and the probe that checks its outputs. */
struct probe *trial_prepare(const struct job *job, struct error *error);

/* Runs on the input that was prepared last. */
struct result trial_run(const struct contender *contender, const struct job *job,
                        struct probe *probe, const struct settings *settings);

#endif
