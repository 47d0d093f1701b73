/* The two libraries, behind one set of functions. */
#ifndef CLFFTW_BENCH_MPI_CONTENDERS_H
#define CLFFTW_BENCH_MPI_CONTENDERS_H

#include <clfftw/fftw3-mpi.h>

struct contender {
    const char *name;
    __typeof__(fftw_mpi_local_size_1d) *mpi_local_size_1d;
    __typeof__(fftw_mpi_local_size_transposed) *mpi_local_size_transposed;
    __typeof__(fftw_mpi_plan_dft) *mpi_plan_dft;
    __typeof__(fftw_set_timelimit) *set_timelimit;
    __typeof__(fftw_execute) *execute;
    __typeof__(fftw_destroy_plan) *destroy_plan;
};

extern const struct contender ours;

/* Collective. Gives up if a rank cannot load it. */
struct contender load_fftw(int threads);

#endif
