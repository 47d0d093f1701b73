#include "slabs.h"

#include <math.h>
#include <stdlib.h>

static ptrdiff_t whole_root(ptrdiff_t n)
{
    return (ptrdiff_t)sqrtl((long double)n);
}

/* The smallest divisor that is at least the whole part of the square root. It is found from its
 * cofactor, which takes at most that many steps, even for a prime. */
static ptrdiff_t middle_divisor(ptrdiff_t n)
{
    ptrdiff_t cofactor = n / whole_root(n);
    while (n % cofactor != 0)
        cofactor--;
    return n / cofactor;
}

/* The columns of a forward transform; 1 or n if there is no way to split it. */
static ptrdiff_t forward_columns(ptrdiff_t n, int ranks)
{
    if (n % ranks != 0 || n / ranks < ranks)
        return middle_divisor(n);
    if (n / ranks % ranks != 0)
        return n / ranks;
    /* Any two multiples of the ranks give equal slabs, and a square has the longest runs. */
    return ranks * middle_divisor(n / ranks / ranks);
}

static struct line usual_line(ptrdiff_t n, ptrdiff_t howmany, enum kind kind, unsigned flags,
                              int ranks)
{
    const ptrdiff_t factor = forward_columns(n, ranks);
    if (ranks == 1 || factor == 1 || factor == n)
        return (struct line){.sides = {{n, n}, {n, n}}};
    if (howmany >= ranks && !(flags & SCRAMBLED_FLAGS)) /* each rank takes whole transforms */
        return (struct line){.sides = {deal(n, 0, ranks), deal(n, 0, ranks)}};

    const ptrdiff_t columns = kind == BACKWARD ? n / factor : factor, rows = n / columns;
    const struct deal by_rows = {n, ceil_div(rows, ranks) * columns};
    const struct deal by_columns = {n, ceil_div(columns, ranks) * rows};
    return (struct line){rows,
                         columns,
                         {flags & FFTW_MPI_SCRAMBLED_IN ? by_columns : by_rows,
                          flags & FFTW_MPI_SCRAMBLED_OUT ? by_rows : by_columns}};
}

struct line clf_mpi_line(const struct grid *grid, enum kind kind, unsigned flags, int ranks)
{
    struct line line = usual_line(grid->n[0], grid->howmany, kind, flags, ranks);
    for (enum side side = INPUT; side <= OUTPUT; side++) {
        const struct deal wanted = deal(grid->n[0], grid->blocks[side], ranks);
        if (grid->blocks[side] && wanted.block != line.sides[side].block) {
            line.sides[side] = wanted;
            line.rows = line.columns = 0;
        }
    }
    return line;
}

static bool find_place(const struct grid *grid, MPI_Comm comm, int *rank, int *ranks)
{
    const char *cause = clf_mpi_check_communicator(comm);
    cause = cause ? cause : clf_mpi_check_grid(grid);
    if (cause) {
        fprintf(stderr, "clfftw: cannot give a local size: %s\n", cause);
        return false;
    }
    MPI_Comm_rank(comm, rank);
    MPI_Comm_size(comm, ranks);
    return true;
}

/* Never 0, so that a rank with no data still gets an array from any allocator. */
static ptrdiff_t elements_for(ptrdiff_t points, ptrdiff_t howmany)
{
    return max64(points, 1) * max64(howmany, 1);
}

static struct local_size size_of_line(struct line line, ptrdiff_t howmany, int rank)
{
    const struct slab in = slab_of(line.sides[INPUT], rank);
    const struct slab out = slab_of(line.sides[OUTPUT], rank);
    return (struct local_size){elements_for(max64(in.count, out.count), howmany), {in, out}};
}

struct local_size clf_mpi_local_size_1d(struct grid grid, MPI_Comm comm, enum kind kind,
                                        unsigned flags)
{
    int rank, ranks;
    if (!find_place(&grid, comm, &rank, &ranks))
        return (struct local_size){.elements = 1};
    return size_of_line(clf_mpi_line(&grid, kind, flags, ranks), grid.howmany, rank);
}

/* For the functions that take no sign. The planner could not tell that the program went on with
 * the wrong slabs, so this aborts. A side of the plan may yet take its default block. */
static struct local_size size_for_either_sign(struct grid grid, int rank, int ranks)
{
    const struct line usual = usual_line(grid.n[0], grid.howmany, FORWARD, 0, ranks);
    if (!grid.blocks[INPUT] && usual.sides[INPUT].block != usual.sides[OUTPUT].block) {
        fputs("clfftw: cannot give a local size: the slabs of one dimension depend on the sign; "
              "call local_size_1d or local_size_many_1d\n",
              stderr);
        abort();
    }
    struct local_size size =
        size_of_line(clf_mpi_line(&grid, FORWARD, 0, ranks), grid.howmany, rank);
    size.elements = max64(size.elements, size_of_line(usual, grid.howmany, rank).elements);
    return size;
}

/* The plan's flags are not known yet. They decide which dimension takes which block. */
static ptrdiff_t most_rows(const struct grid *grid, int dimension, int rank, int ranks)
{
    const ptrdiff_t blocks[] = {FFTW_MPI_DEFAULT_BLOCK, grid->blocks[0], grid->blocks[1]};
    ptrdiff_t rows = 0;
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) {
        const struct deal candidate = deal(grid->n[dimension], blocks[i], ranks);
        const bool is_own = blocks[i] == grid->blocks[dimension];
        if (is_own || ranks_needed(candidate) <= ranks)
            rows = max64(rows, slab_of(candidate, rank).count);
    }
    return rows;
}

struct local_size clf_mpi_local_size(struct grid grid, MPI_Comm comm)
{
    int rank, ranks;
    if (!find_place(&grid, comm, &rank, &ranks))
        return (struct local_size){.elements = 1};
    if (grid.rank == 1)
        return size_for_either_sign(grid, rank, ranks);

    ptrdiff_t points = max64(most_rows(&grid, 0, rank, ranks) * grid.n[1],
                             most_rows(&grid, 1, rank, ranks) * grid.n[0]);
    for (int i = 2; i < grid.rank; i++)
        points *= grid.n[i];
    return (struct local_size){elements_for(points, grid.howmany),
                               {slab_of(deal(grid.n[0], grid.blocks[0], ranks), rank),
                                slab_of(deal(grid.n[1], grid.blocks[1], ranks), rank)}};
}
