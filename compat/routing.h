/* Decides whether FFTW or the device gets a problem. */
#ifndef CLFFTW_COMPAT_ROUTING_H
#define CLFFTW_COMPAT_ROUTING_H

#include "core/problem.h"

enum venue { ON_FFTW, ON_DEVICE };

struct decision {
    enum venue venue;
    bool may_fall_back; /* to the other, if that one cannot plan the problem */
    const char *reason; /* a constant, for the log and the report */
};

/* Fails only on a setting that is not valid. Starts OpenCL only if some device could win. */
bool clf_route(const struct problem *problem, void *const arrays[ARRAY_COUNT], unsigned flags,
               struct decision *decision, struct error *error);

#endif
