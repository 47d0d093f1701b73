/* A schedule bound to OpenCL objects, ready to run on device buffers. */
#ifndef CLFFTW_CL_PLAN_H
#define CLFFTW_CL_PLAN_H

#include "cl/device.h"
#include "core/effort.h"
#include "core/problem.h"

struct plan;
struct schedule;

/* Where the element with all indices 0 lies. With negative strides that is not the start. */
struct place {
    cl_mem buffer;
    int64_t offset; /* in reals */
};

/* Plans a problem that is not empty, builds its kernels and uploads its tables. */
struct plan *clf_plan_create(struct device *device, const struct problem *problem,
                             struct effort effort, struct error *error);

/* The same for a schedule that is chosen already. */
struct plan *clf_plan_bind(struct device *device, const struct schedule *schedule,
                           struct error *error);

/* Enqueued work keeps what it needs alive. NULL is allowed. */
void clf_plan_destroy(struct plan *plan);

/* The size that ARRAY_SCRATCH must have; often 0. */
size_t clf_plan_scratch_bytes(const struct plan *plan);

/* What plans the same again, for as long as the plan lives. Empty for general kernels. */
const char *clf_plan_recipe(const struct plan *plan);

int clf_plan_pass_count(const struct plan *plan);

/* Launches each kernel on no data and waits, so that a runtime which compiles at the first
 * launch does so now, and one that cannot launch the kernel says so now. */
bool clf_plan_warm_up(struct plan *plan, cl_command_queue queue, struct error *error);

/* Enqueues every pass on an in-order queue, without waiting. Arrays that the problem does not
 * have are ignored. Threads may enqueue one plan at once, each with its own scratch. */
bool clf_plan_enqueue(struct plan *plan, cl_command_queue queue,
                      const struct place arrays[ARRAY_COUNT], struct error *error);

#endif
