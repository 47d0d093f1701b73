/* What can be done with a distributed plan: the serial API's functions, and executing it. */
#ifndef CLFFTW_MPI_METHODS_H
#define CLFFTW_MPI_METHODS_H

#include "fftw_library.h"

extern const struct fftw_core clf_mpi_methods;

/* Collective. Prints the cause and aborts if the plan does not fit the call. A complex transform
 * of either sign is FORWARD. */
void clf_mpi_execute(void *handle, enum precision precision, enum kind kind, void *in, void *out);

#endif
