/* What a clfftw_plan points to, and the steps that all of its planners share. */
#ifndef CLFFTW_COMPAT_EXTENSION_PLAN_H
#define CLFFTW_COMPAT_EXTENSION_PLAN_H

#include "filter.h"
#include "needs.h"
#include "scratch.h"

struct operation {
    struct plan *passes; /* NULL if there is nothing to do */
    struct needs needs;
};

struct clfftw_plan_s {
    struct device *device;
    struct operation transform;
    struct operation preparation;   /* of a spectrum */
    struct convolution convolution; /* its rank is 0 for a transform */
    size_t scratch_bytes;
    struct own_scratch scratch;
};

/* A planner's arguments, other than the problem. */
struct request {
    clfftw_plan *plan;
    cl_context context;
    cl_device_id device;
    enum precision precision;
    clfftw_options options;
};

/* Sets the plan and the build log to NULL, which must come before any refusal. */
clfftw_status clf_clear_results(clfftw_plan *plan, const clfftw_options *options,
                                clfftw_options *copy);

/* Checks and copies them, and clears the results. `flags` are those that the planner takes. */
clfftw_status clf_request(struct request *request, clfftw_plan *plan, cl_context context,
                          cl_device_id device, clfftw_precision precision,
                          const clfftw_options *options, unsigned flags);

/* Applies the options to a problem whose layout is set, and plans it. `convolution` may be NULL. */
clfftw_status clf_fulfil(const struct request *request, struct problem *problem,
                         const struct convolution *convolution);

#endif
