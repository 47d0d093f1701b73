/* libclfftw_mpi: FFTW 3's MPI interface, on top of libclfftw. MIT licence; see COPYING.
 *
 * Names, values and the ABI are FFTW's, so a program may be compiled against either header and
 * FFTW's manual describes every function. */
#ifndef FFTW3_MPI_H
#define FFTW3_MPI_H

#include "fftw3.h"

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In place of a block size: the length over the number of ranks, rounded up. */
#define FFTW_MPI_DEFAULT_BLOCK 0

/* Planner flags that save an exchange: two for one dimension, and two for more. */
#define FFTW_MPI_SCRAMBLED_IN 0x8000000U
#define FFTW_MPI_SCRAMBLED_OUT 0x10000000U
#define FFTW_MPI_TRANSPOSED_IN 0x20000000U
#define FFTW_MPI_TRANSPOSED_OUT 0x40000000U

/* For the headers of other libraries, as in fftw3.h. */
#define FFTW_MPI_MANGLE_DOUBLE(word) FFTW_CONCAT(fftw_mpi_, word)
#define FFTW_MPI_MANGLE_FLOAT(word) FFTW_CONCAT(fftwf_mpi_, word)
#define FFTW_MPI_MANGLE_LONG_DOUBLE(word) FFTW_CONCAT(fftwl_mpi_, word)

/* A length with its input and output blocks. No function takes it. */
struct fftw_mpi_ddim_do_not_use_me {
    ptrdiff_t n, ib, ob;
};

/* Below, P is the prefix of one precision, R its real type and C its complex type. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */

#define CLFFTW_MPI_2D ptrdiff_t n0, ptrdiff_t n1
#define CLFFTW_MPI_3D ptrdiff_t n0, ptrdiff_t n1, ptrdiff_t n2
#define CLFFTW_MPI_ND int rank, const ptrdiff_t *n
#define CLFFTW_MPI_MANY ptrdiff_t howmany, ptrdiff_t in_block, ptrdiff_t out_block
#define CLFFTW_MPI_SLAB(name) ptrdiff_t *name##_count, ptrdiff_t *name##_start

#define CLFFTW_MPI_SIZES(P, form, shape)                                                           \
    ptrdiff_t P##_mpi_local_size##form(shape, MPI_Comm comm, CLFFTW_MPI_SLAB(row));                \
    ptrdiff_t P##_mpi_local_size##form##_transposed(shape, MPI_Comm comm, CLFFTW_MPI_SLAB(row),    \
                                                    CLFFTW_MPI_SLAB(column));

#define CLFFTW_MPI_DISTRIBUTION(P)                                                                 \
    CLFFTW_MPI_SIZES(P, _2d, CLFFTW_MPI_2D)                                                        \
    CLFFTW_MPI_SIZES(P, _3d, CLFFTW_MPI_3D)                                                        \
    CLFFTW_MPI_SIZES(P, , CLFFTW_MPI_ND)                                                           \
    ptrdiff_t P##_mpi_local_size_many(CLFFTW_MPI_ND, ptrdiff_t howmany, ptrdiff_t row_block,       \
                                      MPI_Comm comm, CLFFTW_MPI_SLAB(row));                        \
    ptrdiff_t P##_mpi_local_size_many_transposed(                                                  \
        CLFFTW_MPI_ND, ptrdiff_t howmany, ptrdiff_t row_block, ptrdiff_t column_block,             \
        MPI_Comm comm, CLFFTW_MPI_SLAB(row), CLFFTW_MPI_SLAB(column));                             \
    ptrdiff_t P##_mpi_local_size_1d(ptrdiff_t n0, MPI_Comm comm, CLFFTW_SIGN_AND_FLAGS,            \
                                    CLFFTW_MPI_SLAB(in), CLFFTW_MPI_SLAB(out));                    \
    ptrdiff_t P##_mpi_local_size_many_1d(ptrdiff_t n0, ptrdiff_t howmany, MPI_Comm comm,           \
                                         CLFFTW_SIGN_AND_FLAGS, CLFFTW_MPI_SLAB(in),               \
                                         CLFFTW_MPI_SLAB(out));

#define CLFFTW_MPI_DFT(P, dft, In, Out, tail)                                                      \
    P##_plan P##_mpi_plan_##dft##_2d(CLFFTW_MPI_2D, In *in, Out *out, MPI_Comm comm, tail);        \
    P##_plan P##_mpi_plan_##dft##_3d(CLFFTW_MPI_3D, In *in, Out *out, MPI_Comm comm, tail);        \
    P##_plan P##_mpi_plan_##dft(CLFFTW_MPI_ND, In *in, Out *out, MPI_Comm comm, tail);             \
    P##_plan P##_mpi_plan_many_##dft(CLFFTW_MPI_ND, CLFFTW_MPI_MANY, In *in, Out *out,             \
                                     MPI_Comm comm, tail);                                         \
    void P##_mpi_execute_##dft(P##_plan plan, In *in, Out *out);

#define CLFFTW_MPI_R2R(P, R, Kind)                                                                 \
    P##_plan P##_mpi_plan_r2r_2d(CLFFTW_MPI_2D, R *in, R *out, MPI_Comm comm, Kind kind0,          \
                                 Kind kind1, unsigned flags);                                      \
    P##_plan P##_mpi_plan_r2r_3d(CLFFTW_MPI_3D, R *in, R *out, MPI_Comm comm, Kind kind0,          \
                                 Kind kind1, Kind kind2, unsigned flags);                          \
    P##_plan P##_mpi_plan_r2r(CLFFTW_MPI_ND, R *in, R *out, MPI_Comm comm, const Kind *kinds,      \
                              unsigned flags);                                                     \
    P##_plan P##_mpi_plan_many_r2r(CLFFTW_MPI_ND, CLFFTW_MPI_MANY, R *in, R *out, MPI_Comm comm,   \
                                   const Kind *kinds, unsigned flags);                             \
    P##_plan P##_mpi_plan_transpose(CLFFTW_MPI_2D, R *in, R *out, MPI_Comm comm, unsigned flags);  \
    P##_plan P##_mpi_plan_many_transpose(CLFFTW_MPI_2D, CLFFTW_MPI_MANY, R *in, R *out,            \
                                         MPI_Comm comm, unsigned flags);                           \
    void P##_mpi_execute_r2r(P##_plan plan, R *in, R *out);

#define CLFFTW_MPI_PRECISION(P, R, C)                                                              \
    typedef struct fftw_mpi_ddim_do_not_use_me P##_mpi_ddim;                                       \
    void P##_mpi_init(void);                                                                       \
    void P##_mpi_cleanup(void);                                                                    \
    void P##_mpi_gather_wisdom(MPI_Comm comm);                                                     \
    void P##_mpi_broadcast_wisdom(MPI_Comm comm);                                                  \
    P##_plan P##_mpi_plan_dft_1d(ptrdiff_t n0, C *in, C *out, MPI_Comm comm,                       \
                                 CLFFTW_SIGN_AND_FLAGS);                                           \
    CLFFTW_MPI_DISTRIBUTION(P)                                                                     \
    CLFFTW_MPI_DFT(P, dft, C, C, CLFFTW_SIGN_AND_FLAGS)                                            \
    CLFFTW_MPI_DFT(P, dft_r2c, R, C, unsigned flags)                                               \
    CLFFTW_MPI_DFT(P, dft_c2r, C, R, unsigned flags)                                               \
    CLFFTW_MPI_R2R(P, R, P##_r2r_kind)

/* NOLINTEND(bugprone-macro-parentheses) */

CLFFTW_MPI_PRECISION(fftw, double, fftw_complex)
CLFFTW_MPI_PRECISION(fftwf, float, fftwf_complex)

/* Only declared. FFTW's -lfftw3l_mpi defines them. */
CLFFTW_MPI_PRECISION(fftwl, long double, fftwl_complex)

#ifdef __cplusplus
}
#endif

#endif
