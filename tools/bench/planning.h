/* Planning times, through the public API, beside the peers'. */
#ifndef CLFFTW_BENCH_PLANNING_H
#define CLFFTW_BENCH_PLANNING_H

#include <stdbool.h>

struct options;

struct planning_parts {
    bool problems, unseen;
};

/* Whether a name in --contenders selects any planner. */
bool planning_includes(const char *name);

/* False if ours failed or was wrong, or if a named peer is missing; not for a time over a bound. */
bool planning_compare(const struct options *options);

#endif
