/* How the plans of libclfftw_mpi reach fftw_execute and its like, in a core that knows no MPI. They
 * start with this, and are then treated as FFTW's own plans are, but with their own functions. */
#ifndef CLFFTW_COMPAT_LAYERED_PLAN_H
#define CLFFTW_COMPAT_LAYERED_PLAN_H

#include "fftw_library.h"

#include <string.h>

/* Odd, like OUR_MARK. */
#define LAYERED_MARK ((uintptr_t)0xc1ff7703U)

struct layered_plan {
    uintptr_t mark;
    const struct fftw_core *functions; /* only those that take a plan */
};

/* NULL for any other plan, or none. */
static inline struct layered_plan *layered_plan(void *handle)
{
    uintptr_t mark = 0;
    if (handle)
        memcpy(&mark, handle, sizeof mark);
    return mark == LAYERED_MARK ? handle : NULL;
}

#endif
