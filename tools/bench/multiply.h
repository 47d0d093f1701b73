/* A CUDA kernel that multiplies each spectrum of a batch by the same factors. */
#ifndef CLFFTW_BENCH_MULTIPLY_H
#define CLFFTW_BENCH_MULTIPLY_H

#include "job.h"

/* The CUDA runtime must be started. */
bool multiply_start(struct error *error);

/* In place and in the default stream, on the job's output, which must have under 2^31 elements. */
bool multiply(const struct job *job, void *spectra, void *factors, struct error *error);

#endif
