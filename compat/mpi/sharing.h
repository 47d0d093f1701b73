/* Passing wisdom between ranks. Both are collective, and add to what a rank has. */
#ifndef CLFFTW_MPI_SHARING_H
#define CLFFTW_MPI_SHARING_H

#include "request.h"

/* Rank 0 gets that of all. */
void clf_mpi_gather_wisdom(enum precision precision, MPI_Comm comm);

/* All get that of rank 0. */
void clf_mpi_broadcast_wisdom(enum precision precision, MPI_Comm comm);

#endif
