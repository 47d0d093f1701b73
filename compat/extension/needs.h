/* What a plan needs of an enqueue's arguments, and the checks that they meet it. */
#ifndef CLFFTW_COMPAT_EXTENSION_NEEDS_H
#define CLFFTW_COMPAT_EXTENSION_NEEDS_H

#include "cl/plan.h"

#include <clfftw.h>

struct need {
    enum { UNUSED, OPAQUE, SPANNED } use; /* only callbacks know what an opaque array holds */
    struct span bytes;                    /* from its offset */
    size_t alignment;
    size_t unit;     /* the bytes in which its place's offset counts */
    bool is_written; /* every spanned array may be read */
};

struct needs {
    enum placement placement;
    struct need arrays[ARRAY_COUNT];
};

/* An array that is only read, of so many bytes from its offset on. */
struct need clf_need_to_read(size_t bytes, size_t alignment);

/* `plan` is NULL for an empty problem. */
struct needs clf_needs(const struct problem *problem, const struct plan *plan);

/* Refuses a problem with an array that no buffer could hold. */
clfftw_status clf_check_room(const struct problem *problem, const struct device *device);

clfftw_status clf_check_arrays(const struct needs *needs, cl_context context,
                               const clfftw_array arrays[ARRAY_COUNT]);

/* Also tells whether the queue runs out of order. */
clfftw_status clf_check_order(const struct device *device, cl_command_queue queue,
                              struct order *order);

#endif
