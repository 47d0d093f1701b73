/* Times one library's planning, in fresh processes. Every plan is executed and checked. */
#ifndef CLFFTW_BENCH_PLANNING_TRIAL_H
#define CLFFTW_BENCH_PLANNING_TRIAL_H

#include "trial.h"

/* A library with one planner flag. */
struct planner {
    const char *name;
    const char *selector; /* its name in --contenders */
    const struct contender *contender;
    bool estimate;
};

enum stage {
    START,         /* loading the library and starting its device, with no cache */
    COLD,          /* the first plan after that */
    RESTART,       /* the same in a second process, with the first one's caches and wisdom */
    CACHED,        /* the first plan after that */
    REPEATED,      /* again in the first process, after destroy */
    AFTER_CLEANUP, /* and after cleanup too */
    UNSEEN,        /* a new length, of a kind that has been used */
    STAGE_COUNT
};

struct timing {
    enum verdict verdict;
    double median, worst; /* seconds, if right */
    int count;
    struct error cause; /* if wrong or failed */
};

/* A kind of job in one precision. */
enum { FAMILY_COUNT = 2 * JOB_KIND_COUNT };

struct timings {
    struct timing stages[UNSEEN];
    struct timing unseen[FAMILY_COUNT];
    char device[128]; /* the OpenCL device's name, if the library uses one */
};

/* Has no length. */
struct job family_job(int family);

/* With a job, times the stages before UNSEEN; with NULL, START and UNSEEN. What it does not reach
 * is SKIPPED. Fails if a process dies. */
bool planning_trial(const struct planner *planner, const struct job *job,
                    const struct settings *settings, struct timings *timings, struct error *error);

#endif
