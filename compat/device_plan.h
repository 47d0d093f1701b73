/* Plans of the engine, for arrays of any placement. */
#ifndef CLFFTW_COMPAT_DEVICE_PLAN_H
#define CLFFTW_COMPAT_DEVICE_PLAN_H

#include "core/effort.h"
#include "core/problem.h"
#include "host/failure.h"

struct device_plan;

struct device_plan *clf_device_plan_create(const struct problem *problem, struct effort effort,
                                           struct error *error);

/* What plans the same again. It lives as long as the plan. */
const char *clf_device_plan_recipe(const struct device_plan *plan);

/* Thread-safe. */
bool clf_device_plan_execute(struct device_plan *plan, void *const arrays[ARRAY_COUNT],
                             struct failure *failure);

/* NULL is allowed. */
void clf_device_plan_destroy(struct device_plan *plan);

#endif
