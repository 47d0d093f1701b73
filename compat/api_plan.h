/* What an fftw_plan or fftwf_plan points to. Failures are reported here, as FFTW's functions
 * have no way to return a cause. */
#ifndef CLFFTW_COMPAT_API_PLAN_H
#define CLFFTW_COMPAT_API_PLAN_H

#include "call.h"
#include "layout.h"

struct api_plan;

/* On failure prints the cause and returns NULL. */
struct api_plan *clf_api_plan_create(struct layout layout, struct call call, unsigned flags);

/* Runs on the arrays that were given to the planner. On failure prints the cause and aborts. */
void clf_api_plan_execute(struct api_plan *plan);

/* The same on new arrays. The call's kind is FORWARD for a complex plan of either sign. */
void clf_api_plan_execute_on(struct api_plan *plan, struct call call);

/* NULL is allowed. */
void clf_api_plan_destroy(struct api_plan *plan);

/* Forgets one precision's wisdom and frees pooled memory. Live plans keep working. */
void clf_api_cleanup(enum precision precision);

#endif
