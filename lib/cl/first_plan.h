/* The plan that takes no timing: on the general kernels, by a recipe, or as the cost model ranks.
 */
#ifndef CLFFTW_CL_FIRST_PLAN_H
#define CLFFTW_CL_FIRST_PLAN_H

#include "cl/plan.h"

bool clf_is_general(const struct problem *problem, struct effort effort);

/* It is neither checked nor remembered. */
struct plan *clf_first_plan(struct device *device, const struct problem *problem,
                            struct effort effort, struct error *error);

#endif
