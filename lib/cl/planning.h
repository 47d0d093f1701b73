/* From a problem and an effort to a plan, which the device then remembers. */
#ifndef CLFFTW_CL_PLANNING_H
#define CLFFTW_CL_PLANNING_H

#include "cl/plan.h"

/* Plans a problem that is not empty, builds its kernels, uploads its tables and checks it on a
 * known answer, or shares a plan that the device remembers. */
struct plan *clf_plan_create(struct device *device, const struct problem *problem,
                             struct effort effort, struct error *error);

/* Only the second of those, which makes no OpenCL call. NULL if it remembers none. The
 * problem must have no callbacks. */
struct plan *clf_plan_recall(struct device *device, const struct problem *problem,
                             struct effort effort);

/* Whether creating the plan may run the compiler. */
bool clf_plan_may_compile(const struct device *device, const struct problem *problem,
                          struct effort effort);

#endif
