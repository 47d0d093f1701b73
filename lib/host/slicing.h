/* Cuts a packed batch into slices that can be transformed one after another. No OpenCL. */
#ifndef CLFFTW_HOST_SLICING_H
#define CLFFTW_HOST_SLICING_H

#include "host/packing.h"

struct slicing {
    size_t count;
    size_t bytes[2]; /* of each slice, by side; the last one may have fewer */
};

/* Shrinks the packed problem to one slice, whose larger side has at most `wanted_bytes` if the
 * transforms are small enough. There is one slice if no loop is outermost on both sides, or if one
 * slice's output could land on another's input. */
struct slicing clf_slice(const struct problem *problem, struct problem *packed,
                         const struct packing packings[2], size_t wanted_bytes);

#endif
