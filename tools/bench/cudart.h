/* The CUDA runtime, on its first device. */
#ifndef CLFFTW_BENCH_CUDART_H
#define CLFFTW_BENCH_CUDART_H

#include "core/error.h"

/* The toolkit's own place, which its installer does not add to the loader's path. */
#define CUDA_LIBDIR "/usr/local/cuda/lib64/"

enum { CUFFT_MAX_RANK = 3 };

/* Fails if there is no runtime or no device. */
bool cuda_start(struct error *error);

#endif
