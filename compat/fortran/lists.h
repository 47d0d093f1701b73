/* A Fortran 77 caller's lists, as the C planners take them. Each function returns one block to
 * free, or NULL after saying that memory ran out. A bad rank is left for the planner to refuse. */
#ifndef CLFFTW_COMPAT_FORTRAN_LISTS_H
#define CLFFTW_COMPAT_FORTRAN_LISTS_H

#include <clfftw/fftw3.h>

struct row_major {
    const int *n, *in_embed, *out_embed;
    const fftw_r2r_kind *kinds;
};

struct guru_axes {
    const fftw_iodim *dims, *loops;
    const fftw_r2r_kind *kinds;
};

/* Fortran 77 has no structures, so a list of fftw_iodim arrives as three lists. */
struct columns {
    int rank;
    const int *n, *in_strides, *out_strides;
};

/* Reverses column-major lists. A list that is NULL stays NULL. */
struct row_major *clf_fortran_row_major(int rank, const int *n, const int *in_embed,
                                        const int *out_embed, const int *kinds);

/* Keeps the order of the axes, but reverses the kinds: FFTW documents that quirk. */
struct guru_axes *clf_fortran_guru_axes(struct columns dims, struct columns loops,
                                        const int *kinds);

#endif
