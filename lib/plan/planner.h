/* A problem and a target to a schedule. Pure: no OpenCL. */
#ifndef CLFFTW_PLAN_PLANNER_H
#define CLFFTW_PLAN_PLANNER_H

#include "core/pass.h"
#include "core/target.h"

enum { MAX_GROUPINGS = 6, MAX_ROUTES = 8 };

/* All zero asks for specialised kernels, as the cost model ranks them first. */
struct preference {
    bool general;
    struct grouping grouping; /* one that clf_rank_groupings gave */
    double slack;       /* a candidate whose cost is this many times the best is not worth a try */
    int route_rank;     /* each job takes its route of this rank, if that is worth a try */
    const char *recipe; /* or NULL */
};

/* Lists the groupings that are worth a try, best first. Returns their number, at least 1. */
int clf_rank_groupings(const struct problem *problem, const struct target *target, double slack,
                       struct grouping *ranked, int capacity);

/* For a problem that is not empty. Release the result with clf_schedule_free. */
bool clf_schedule(const struct problem *problem, const struct target *target,
                  struct preference preference, struct schedule *schedule, struct error *error);

#endif
