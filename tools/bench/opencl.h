/* The library's own device, and one queue on it for every OpenCL contender. */
#ifndef CLFFTW_BENCH_OPENCL_H
#define CLFFTW_BENCH_OPENCL_H

#include "cl/device.h"

/* Buffers are padded to a multiple of this. */
enum { VECTOR_BYTES = 16 };

struct opencl {
    struct device *device;
    cl_command_queue queue;
};

/* Valid once opencl_start has succeeded. */
extern struct opencl opencl;

bool opencl_start(struct error *error);

static inline size_t vector_count(size_t bytes)
{
    return (bytes + VECTOR_BYTES - 1) / VECTOR_BYTES;
}

#endif
