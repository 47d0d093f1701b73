/* Cuts a batch into slices that can be transformed one after another. No OpenCL. */
#ifndef CLFFTW_HOST_SLICING_H
#define CLFFTW_HOST_SLICING_H

#include "host/packing.h"

/* On the larger side of a slice, as far as one transform allows. */
struct slice_limits {
    size_t wanted_bytes;
    size_t most_bytes; /* to which a slice may grow, if its rows would be short */
};

/* A slice has one index of each of the outer loops, a block of the next, and all of the rest. The
 * last block of that loop may be short. It is packed like the others, and so has holes. */
struct slicing {
    size_t count;
    struct packing packings[2]; /* of one slice */
    struct tensor steps;        /* from slice to slice in the caller's arrays; blocks come first */
    struct holes {
        size_t period, filled; /* a short slice holds the first `filled` bytes of every `period` */
    } holes[2];
};

/* Also gives the problem that the device sees: one slice, packed. There is only one if a slice's
 * output could land on another's input. */
void clf_slice(const struct problem *problem, struct slice_limits limits, struct slicing *slicing,
               struct problem *slice);

/* Whether clf_slice may cut the problem's loops. */
bool clf_can_slice(const struct problem *problem);

/* Up to the end of the slice's last element. */
size_t clf_slice_bytes(const struct slicing *slicing, enum side side, size_t slice);

/* From one of the caller's pointers to the start of a slice, in bytes. */
ptrdiff_t clf_slice_offset(const struct slicing *slicing, enum side side, size_t slice);

/* As clf_packing_copy for one slice. Leaves holes alone. */
void clf_slice_copy(const struct slicing *slicing, enum side side, size_t slice,
                    void *const arrays[ARRAY_COUNT], char *window, size_t start, size_t bytes);

#endif
