/* The arguments of any of the MPI planners, in one form. */
#ifndef CLFFTW_MPI_REQUEST_H
#define CLFFTW_MPI_REQUEST_H

#include "core/problem.h"

#include <clfftw/fftw3-mpi.h>

enum { MAX_DIMENSIONS = 32 };

#define SCRAMBLED_FLAGS (FFTW_MPI_SCRAMBLED_IN | FFTW_MPI_SCRAMBLED_OUT)
#define TRANSPOSED_FLAGS (FFTW_MPI_TRANSPOSED_IN | FFTW_MPI_TRANSPOSED_OUT)

struct grid {
    int rank;
    const ptrdiff_t *n;
    ptrdiff_t howmany;
    ptrdiff_t blocks[2]; /* by side, or by dimension for local_size; 0 for the default */
};

struct request {
    enum precision precision;
    enum kind kind;
    bool is_transpose; /* of reals, so the kind is REAL_TO_REAL */
    struct grid grid;
    const fftw_r2r_kind *kinds;
    unsigned flags;
    void *arrays[2]; /* by side */
};

/* These return what is wrong, or NULL. */
const char *clf_mpi_check_communicator(MPI_Comm comm);
const char *clf_mpi_check_grid(const struct grid *grid);
const char *clf_mpi_check_request(const struct request *request);

/* Collective, unless it returns what is wrong. The copy keeps our messages from the program's, and
 * ends the program on an error, which an execute could not report. */
const char *clf_mpi_open_communicator(MPI_Comm comm, MPI_Comm *copy);

/* A hash of all that the ranks must agree on. The request has passed its check. */
uint64_t clf_mpi_fingerprint(const struct request *request);

/* As "double r2c 64x48, howmany 1". */
void clf_mpi_describe(const struct request *request, char *text, size_t size);

#endif
