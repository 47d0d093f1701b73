/* What a transform makes of one impulse, from the definitions alone. */
#ifndef CLFFTW_CORE_IMPULSE_H
#define CLFFTW_CORE_IMPULSE_H

#include "core/problem.h"

/* One real of one transform. */
struct position {
    int64_t index[MAX_RANK]; /* by dim; below 2^29 */
    bool is_imaginary;
};

/* The output at `out` when the input is 1 at `in` and 0 elsewhere, before any scale or gain. */
double clf_impulse_response(const struct problem *problem, const struct position *in,
                            const struct position *out);

#endif
