/* Random input. */
#ifndef CLFFTW_BENCH_NOISE_H
#define CLFFTW_BENCH_NOISE_H

#include "job.h"

#define NOISE_VARIANCE (1.0 / 3)

/* Number `index` of the stream that `seed` names. */
uint64_t noise_bits(uint64_t seed, int64_t index);

/* Fills a job's input with reals uniform in [-1, 1), Hermitian where c2r requires it. */
void noise_fill(const struct job *job, uint64_t seed, void *input);

#endif
