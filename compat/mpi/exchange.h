/* The all-to-all that deals a matrix of tuples out by columns instead of rows. Each rank sends its
 * rows in chunks, and MPI's datatypes put them straight where they belong. */
#ifndef CLFFTW_MPI_EXCHANGE_H
#define CLFFTW_MPI_EXCHANGE_H

#include "slabs.h"

struct matrix {
    struct deal rows, columns;
    ptrdiff_t tuple_bytes;
    ptrdiff_t chunk_rows;
    bool by_columns; /* a chunk, and the slab that it lands in, have their rows innermost */
};

/* The same on every rank, so a rank's last chunks may be short or empty. */
static inline int chunk_count(const struct matrix *matrix)
{
    return (int)ceil_div(matrix->rows.block, matrix->chunk_rows);
}

static inline struct slab chunk_of(const struct matrix *matrix, int rank, int chunk)
{
    const struct slab slab = slab_of(matrix->rows, rank);
    const struct slab part = slab_of((struct deal){slab.count, matrix->chunk_rows}, chunk);
    return (struct slab){part.count, slab.start + part.start};
}

struct exchange;

/* Not collective. NULL if memory is short. The communicator must outlive it. */
struct exchange *clf_mpi_exchange_create(const struct matrix *matrix, MPI_Comm comm);

/* Collective. */
void clf_mpi_exchange(const struct exchange *exchange, int chunk, const void *packed, void *slab);

void clf_mpi_exchange_destroy(struct exchange *exchange);

#endif
