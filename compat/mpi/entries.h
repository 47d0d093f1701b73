/* The functions that take a communicator. wrappers.h defines ENTRY(name), the parameter COMM and
 * its value C_COMM. */

#define GRID_1D(howmany) ((struct grid){1, &n0, howmany, {0}})
#define GRID_2D ((struct grid){2, (ptrdiff_t[]){n0, n1}, 1, {0}})
#define GRID_3D ((struct grid){3, (ptrdiff_t[]){n0, n1, n2}, 1, {0}})
#define GRID_ND ((struct grid){rank, n, 1, {0}})
#define GRID_MANY(first, second) ((struct grid){rank, n, howmany, {first, second}})

/* Local sizes. */

#define ROWS CLFFTW_MPI_SLAB(row)
#define COLUMNS CLFFTW_MPI_SLAB(column)
#define TELL_ROWS(grid) answer(clf_mpi_local_size(grid, C_COMM), row_count, row_start, NULL, NULL)
#define TELL_BOTH(grid)                                                                            \
    answer(clf_mpi_local_size(grid, C_COMM), row_count, row_start, column_count, column_start)
#define TELL_SIDES(grid)                                                                           \
    answer(clf_mpi_local_size_1d(grid, C_COMM, kind_of(sign), flags), in_count, in_start,          \
           out_count, out_start)

ptrdiff_t ENTRY(local_size_2d)(CLFFTW_MPI_2D, COMM, ROWS)
{
    return TELL_ROWS(GRID_2D);
}

ptrdiff_t ENTRY(local_size_2d_transposed)(CLFFTW_MPI_2D, COMM, ROWS, COLUMNS)
{
    return TELL_BOTH(GRID_2D);
}

ptrdiff_t ENTRY(local_size_3d)(CLFFTW_MPI_3D, COMM, ROWS)
{
    return TELL_ROWS(GRID_3D);
}

ptrdiff_t ENTRY(local_size_3d_transposed)(CLFFTW_MPI_3D, COMM, ROWS, COLUMNS)
{
    return TELL_BOTH(GRID_3D);
}

ptrdiff_t ENTRY(local_size)(CLFFTW_MPI_ND, COMM, ROWS)
{
    return TELL_ROWS(GRID_ND);
}

ptrdiff_t ENTRY(local_size_transposed)(CLFFTW_MPI_ND, COMM, ROWS, COLUMNS)
{
    return TELL_BOTH(GRID_ND);
}

ptrdiff_t ENTRY(local_size_many)(CLFFTW_MPI_ND, ptrdiff_t howmany, ptrdiff_t row_block, COMM, ROWS)
{
    return TELL_ROWS(GRID_MANY(row_block, FFTW_MPI_DEFAULT_BLOCK));
}

ptrdiff_t ENTRY(local_size_many_transposed)(CLFFTW_MPI_ND, ptrdiff_t howmany, ptrdiff_t row_block,
                                            ptrdiff_t column_block, COMM, ROWS, COLUMNS)
{
    return TELL_BOTH(GRID_MANY(row_block, column_block));
}

ptrdiff_t ENTRY(local_size_1d)(ptrdiff_t n0, COMM, int sign, unsigned flags, CLFFTW_MPI_SLAB(in),
                               CLFFTW_MPI_SLAB(out))
{
    return TELL_SIDES(GRID_1D(1));
}

ptrdiff_t ENTRY(local_size_many_1d)(ptrdiff_t n0, ptrdiff_t howmany, COMM, int sign, unsigned flags,
                                    CLFFTW_MPI_SLAB(in), CLFFTW_MPI_SLAB(out))
{
    return TELL_SIDES(GRID_1D(howmany));
}

/* Planners. */

handle ENTRY(plan_dft_1d)(ptrdiff_t n0, cplx *in, cplx *out, COMM, int sign, unsigned flags)
{
    return plan_dft(kind_of(sign), GRID_1D(1), in, out, C_COMM, flags);
}

handle ENTRY(plan_dft_2d)(CLFFTW_MPI_2D, cplx *in, cplx *out, COMM, int sign, unsigned flags)
{
    return plan_dft(kind_of(sign), GRID_2D, in, out, C_COMM, flags);
}

handle ENTRY(plan_dft_3d)(CLFFTW_MPI_3D, cplx *in, cplx *out, COMM, int sign, unsigned flags)
{
    return plan_dft(kind_of(sign), GRID_3D, in, out, C_COMM, flags);
}

handle ENTRY(plan_dft)(CLFFTW_MPI_ND, cplx *in, cplx *out, COMM, int sign, unsigned flags)
{
    return plan_dft(kind_of(sign), GRID_ND, in, out, C_COMM, flags);
}

handle ENTRY(plan_many_dft)(CLFFTW_MPI_ND, CLFFTW_MPI_MANY, cplx *in, cplx *out, COMM, int sign,
                            unsigned flags)
{
    return plan_dft(kind_of(sign), GRID_MANY(in_block, out_block), in, out, C_COMM, flags);
}

handle ENTRY(plan_dft_r2c_2d)(CLFFTW_MPI_2D, real *in, cplx *out, COMM, unsigned flags)
{
    return plan_dft(REAL_TO_COMPLEX, GRID_2D, in, out, C_COMM, flags);
}

handle ENTRY(plan_dft_r2c_3d)(CLFFTW_MPI_3D, real *in, cplx *out, COMM, unsigned flags)
{
    return plan_dft(REAL_TO_COMPLEX, GRID_3D, in, out, C_COMM, flags);
}

handle ENTRY(plan_dft_r2c)(CLFFTW_MPI_ND, real *in, cplx *out, COMM, unsigned flags)
{
    return plan_dft(REAL_TO_COMPLEX, GRID_ND, in, out, C_COMM, flags);
}

handle ENTRY(plan_many_dft_r2c)(CLFFTW_MPI_ND, CLFFTW_MPI_MANY, real *in, cplx *out, COMM,
                                unsigned flags)
{
    return plan_dft(REAL_TO_COMPLEX, GRID_MANY(in_block, out_block), in, out, C_COMM, flags);
}

handle ENTRY(plan_dft_c2r_2d)(CLFFTW_MPI_2D, cplx *in, real *out, COMM, unsigned flags)
{
    return plan_dft(COMPLEX_TO_REAL, GRID_2D, in, out, C_COMM, flags);
}

handle ENTRY(plan_dft_c2r_3d)(CLFFTW_MPI_3D, cplx *in, real *out, COMM, unsigned flags)
{
    return plan_dft(COMPLEX_TO_REAL, GRID_3D, in, out, C_COMM, flags);
}

handle ENTRY(plan_dft_c2r)(CLFFTW_MPI_ND, cplx *in, real *out, COMM, unsigned flags)
{
    return plan_dft(COMPLEX_TO_REAL, GRID_ND, in, out, C_COMM, flags);
}

handle ENTRY(plan_many_dft_c2r)(CLFFTW_MPI_ND, CLFFTW_MPI_MANY, cplx *in, real *out, COMM,
                                unsigned flags)
{
    return plan_dft(COMPLEX_TO_REAL, GRID_MANY(in_block, out_block), in, out, C_COMM, flags);
}

handle ENTRY(plan_r2r_2d)(CLFFTW_MPI_2D, real *in, real *out, COMM, axis_kind kind0,
                          axis_kind kind1, unsigned flags)
{
    return plan_r2r(GRID_2D, in, out, C_COMM, (axis_kind[]){kind0, kind1}, flags);
}

handle ENTRY(plan_r2r_3d)(CLFFTW_MPI_3D, real *in, real *out, COMM, axis_kind kind0,
                          axis_kind kind1, axis_kind kind2, unsigned flags)
{
    return plan_r2r(GRID_3D, in, out, C_COMM, (axis_kind[]){kind0, kind1, kind2}, flags);
}

handle ENTRY(plan_r2r)(CLFFTW_MPI_ND, real *in, real *out, COMM, const axis_kind *kinds,
                       unsigned flags)
{
    return plan_r2r(GRID_ND, in, out, C_COMM, kinds, flags);
}

handle ENTRY(plan_many_r2r)(CLFFTW_MPI_ND, CLFFTW_MPI_MANY, real *in, real *out, COMM,
                            const axis_kind *kinds, unsigned flags)
{
    return plan_r2r(GRID_MANY(in_block, out_block), in, out, C_COMM, kinds, flags);
}

handle ENTRY(plan_transpose)(CLFFTW_MPI_2D, real *in, real *out, COMM, unsigned flags)
{
    return plan_transpose(GRID_2D, in, out, C_COMM, flags);
}

handle ENTRY(plan_many_transpose)(CLFFTW_MPI_2D, CLFFTW_MPI_MANY, real *in, real *out, COMM,
                                  unsigned flags)
{
    const struct grid grid = {2, (ptrdiff_t[]){n0, n1}, howmany, {in_block, out_block}};
    return plan_transpose(grid, in, out, C_COMM, flags);
}

/* Wisdom. */

void ENTRY(gather_wisdom)(COMM)
{
    clf_mpi_gather_wisdom(PRECISION, C_COMM);
}

void ENTRY(broadcast_wisdom)(COMM)
{
    clf_mpi_broadcast_wisdom(PRECISION, C_COMM);
}

#undef ENTRY
#undef COMM
#undef C_COMM
