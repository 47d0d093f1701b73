/* libclfftw: FFTW 3's interface, computed on an OpenCL device. MIT licence; see COPYING.
 *
 * Names, values and the ABI are FFTW's, so a program may be compiled against either header and
 * FFTW's manual describes every function. */
#ifndef FFTW3_H
#define FFTW3_H

#include <stddef.h>
#include <stdio.h> /* FFTW programs get it from this header */

#ifdef __cplusplus
extern "C" {
#endif

/* The sign of the exponent. */
#define FFTW_FORWARD (-1)
#define FFTW_BACKWARD 1

/* Planner flags: rigour. */
#define FFTW_ESTIMATE 0x40U
#define FFTW_MEASURE 0x0U
#define FFTW_PATIENT 0x20U
#define FFTW_EXHAUSTIVE 0x8U
#define FFTW_WISDOM_ONLY 0x200000U

/* Planner flags: what a plan may do. */
#define FFTW_DESTROY_INPUT 0x1U
#define FFTW_UNALIGNED 0x2U
#define FFTW_CONSERVE_MEMORY 0x4U
#define FFTW_PRESERVE_INPUT 0x10U

/* C's own complex types if <complex.h> came first, otherwise {real part, imaginary part}. */
#if defined complex && defined I && defined _Complex_I && !defined FFTW_NO_Complex
typedef double _Complex fftw_complex;
typedef float _Complex fftwf_complex;
#else
typedef double fftw_complex[2];
typedef float fftwf_complex[2];
#endif

/* One axis of a guru plan: its length, input stride and output stride. The struct tags here and
 * below are part of the ABI, because C++ mangles them into the names of a program's functions. */
typedef struct fftw_iodim_do_not_use_me {
    int n, is, os;
} fftw_iodim, fftwf_iodim;

typedef struct fftw_iodim64_do_not_use_me {
    ptrdiff_t n, is, os;
} fftw_iodim64, fftwf_iodim64;

typedef struct fftw_plan_s *fftw_plan;
typedef struct fftwf_plan_s *fftwf_plan;

/* Below, P is the prefix of one precision, R its real type and C its complex type. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */

#define CLFFTW_ROW_MAJOR(P, dft, In, Out, tail)                                                    \
    P##_plan P##_plan_##dft##_1d(int n0, In *in, Out *out, tail);                                  \
    P##_plan P##_plan_##dft##_2d(int n0, int n1, In *in, Out *out, tail);                          \
    P##_plan P##_plan_##dft##_3d(int n0, int n1, int n2, In *in, Out *out, tail);                  \
    P##_plan P##_plan_##dft(int rank, const int *n, In *in, Out *out, tail);                       \
    P##_plan P##_plan_many_##dft(int rank, const int *n, int howmany, In *in, const int *inembed,  \
                                 int istride, int idist, Out *out, const int *onembed,             \
                                 int ostride, int odist, tail);

#define CLFFTW_AXES(dim) int rank, const dim *dims, int loop_rank, const dim *loops

#define CLFFTW_GURU(P, guru, dim, R, C)                                                            \
    P##_plan P##_plan_##guru##_dft(CLFFTW_AXES(dim), C *in, C *out, int sign, unsigned flags);     \
    P##_plan P##_plan_##guru##_dft_r2c(CLFFTW_AXES(dim), R *in, C *out, unsigned flags);           \
    P##_plan P##_plan_##guru##_dft_c2r(CLFFTW_AXES(dim), C *in, R *out, unsigned flags);           \
    P##_plan P##_plan_##guru##_split_dft(CLFFTW_AXES(dim), R *in, R *in_imag, R *out, R *out_imag, \
                                         unsigned flags);                                          \
    P##_plan P##_plan_##guru##_split_dft_r2c(CLFFTW_AXES(dim), R *in, R *out, R *out_imag,         \
                                             unsigned flags);                                      \
    P##_plan P##_plan_##guru##_split_dft_c2r(CLFFTW_AXES(dim), R *in, R *in_imag, R *out,          \
                                             unsigned flags);

#define CLFFTW_EXECUTE(P, R, C)                                                                    \
    void P##_execute(P##_plan plan);                                                               \
    void P##_execute_dft(P##_plan plan, C *in, C *out);                                            \
    void P##_execute_dft_r2c(P##_plan plan, R *in, C *out);                                        \
    void P##_execute_dft_c2r(P##_plan plan, C *in, R *out);                                        \
    void P##_execute_split_dft(P##_plan plan, R *in, R *in_imag, R *out, R *out_imag);             \
    void P##_execute_split_dft_r2c(P##_plan plan, R *in, R *out, R *out_imag);                     \
    void P##_execute_split_dft_c2r(P##_plan plan, R *in, R *in_imag, R *out);

#define CLFFTW_RESOURCES(P, R, C)                                                                  \
    void P##_destroy_plan(P##_plan plan);                                                          \
    void P##_cleanup(void);                                                                        \
    void *P##_malloc(size_t bytes);                                                                \
    R *P##_alloc_real(size_t count);                                                               \
    C *P##_alloc_complex(size_t count);                                                            \
    void P##_free(void *memory);                                                                   \
    int P##_alignment_of(R *array);

#define CLFFTW_SIGN_AND_FLAGS int sign, unsigned flags

#define CLFFTW_PRECISION(P, R, C)                                                                  \
    CLFFTW_ROW_MAJOR(P, dft, C, C, CLFFTW_SIGN_AND_FLAGS)                                          \
    CLFFTW_ROW_MAJOR(P, dft_r2c, R, C, unsigned flags)                                             \
    CLFFTW_ROW_MAJOR(P, dft_c2r, C, R, unsigned flags)                                             \
    CLFFTW_GURU(P, guru, fftw_iodim, R, C)                                                         \
    CLFFTW_GURU(P, guru64, fftw_iodim64, R, C)                                                     \
    CLFFTW_EXECUTE(P, R, C)                                                                        \
    CLFFTW_RESOURCES(P, R, C)

/* NOLINTEND(bugprone-macro-parentheses) */

CLFFTW_PRECISION(fftw, double, fftw_complex)
CLFFTW_PRECISION(fftwf, float, fftwf_complex)

#ifdef __cplusplus
}
#endif

#endif
