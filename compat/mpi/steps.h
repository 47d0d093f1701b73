/* Reduces every distributed problem to at most three steps of one form. Pure: it calls no MPI.
 *
 * A step transforms each row that a rank holds. It may then exchange: the first axis of the rows,
 * their columns, is dealt out instead, so that the next step finds the transposed matrix. The
 * remaining axes make up a tuple, which travels whole. */
#ifndef CLFFTW_MPI_STEPS_H
#define CLFFTW_MPI_STEPS_H

#include "slabs.h"

enum { MAX_STEPS = 3 };

struct axis {
    ptrdiff_t n;
    bool is_transformed; /* or else only copied */
    fftw_r2r_kind kind;
};

struct step {
    enum kind kind;
    struct deal rows;
    struct deal columns; /* after the exchange; n is 0 if there is none */
    int axis_count;
    struct axis axes[MAX_DIMENSIONS]; /* of one row; an r2c or c2r has the real length last */
    ptrdiff_t howmany;
    bool twiddles;        /* it multiplies by root^(row * column) before the exchange */
    bool column_major[2]; /* by side: the slab is stored with its rows innermost */
};

struct steps {
    int count;
    struct step list[MAX_STEPS];
};

static inline bool exchanges(const struct step *step)
{
    return step->columns.n > 0;
}

/* Returns why it cannot be done, or NULL. The request has passed its check. */
const char *clf_mpi_reduce(const struct request *request, int ranks, struct steps *steps);

#endif
