/* A problem and a target to a schedule. Pure: no OpenCL. */
#ifndef CLFFTW_PLAN_PLANNER_H
#define CLFFTW_PLAN_PLANNER_H

#include "core/pass.h"
#include "core/target.h"

/* For a problem that is not empty. Release the result with clf_schedule_free. */
bool clf_schedule(const struct problem *problem, const struct target *target,
                  struct schedule *schedule, struct error *error);

#endif
