/* A transform that is too large for the device, as two batches that each stream through it. */
#ifndef CLFFTW_HOST_SWEEPS_H
#define CLFFTW_HOST_SWEEPS_H

#include "core/effort.h"
#include "core/problem.h"
#include "host/failure.h"

struct sweeps;

/* Whether two sweeps could need less of the device than one. */
bool clf_sweeps_can_help(const struct problem *problem);

/* Also writes what plans the same again. */
struct sweeps *clf_sweeps_create(const struct problem *problem, struct effort effort,
                                 char recipe[MAX_RECIPE_BYTES], struct error *error);

/* As clf_host_plan_execute. */
bool clf_sweeps_execute(struct sweeps *sweeps, void *const arrays[ARRAY_COUNT],
                        struct failure *failure);

/* NULL is allowed. */
void clf_sweeps_destroy(struct sweeps *sweeps);

#endif
