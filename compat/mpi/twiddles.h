/* The roots of unity between the two halves of a split line. */
#ifndef CLFFTW_MPI_TWIDDLES_H
#define CLFFTW_MPI_TWIDDLES_H

#include "steps.h"

struct twiddles;

/* Release with free. NULL if memory is short. */
struct twiddles *clf_mpi_twiddles_create(const struct step *step, enum precision precision);

/* Multiplies a chunk of rows that is packed by columns. */
void clf_mpi_twiddle(const struct twiddles *twiddles, struct slab rows, void *packed);

#endif
