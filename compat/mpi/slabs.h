/* Which rank holds what. The slabs are those that FFTW gives, so that a program's own indexing and
 * its files stay right. */
#ifndef CLFFTW_MPI_SLABS_H
#define CLFFTW_MPI_SLABS_H

#include "core/factor.h"
#include "request.h"

/* A length dealt out in rank order, a block each. The last ranks may get less, or none. */
struct deal {
    ptrdiff_t n, block;
};

struct slab {
    ptrdiff_t count, start;
};

static inline struct deal deal(ptrdiff_t n, ptrdiff_t block, int ranks)
{
    return (struct deal){n, block == FFTW_MPI_DEFAULT_BLOCK ? ceil_div(n, ranks) : min64(block, n)};
}

static inline ptrdiff_t ranks_needed(struct deal deal)
{
    return ceil_div(deal.n, deal.block);
}

/* An empty slab starts at 0. */
static inline struct slab slab_of(struct deal deal, ptrdiff_t rank)
{
    if (rank >= ranks_needed(deal))
        return (struct slab){0, 0};
    return (struct slab){min64(deal.block, deal.n - rank * deal.block), rank * deal.block};
}

/* A transform of one dimension. Its input is seen as a matrix of `rows` by `columns`, and its
 * output as one of `columns` by `rows`. Both are 0 if it is not split in that way. */
struct line {
    ptrdiff_t rows, columns;
    struct deal sides[2]; /* of the points */
};

struct line clf_mpi_line(const struct grid *grid, enum kind kind, unsigned flags, int ranks);

/* What the local_size functions answer. */
struct local_size {
    ptrdiff_t elements;
    struct slab slabs[2]; /* by dimension; for a line, by side */
};

/* These print the cause of bad arguments and give empty slabs; the planner then refuses too. */
struct local_size clf_mpi_local_size(struct grid grid, MPI_Comm comm);
struct local_size clf_mpi_local_size_1d(struct grid grid, MPI_Comm comm, enum kind kind,
                                        unsigned flags);

#endif
