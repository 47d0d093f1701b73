/* The places where a contender's arrays can live. An array is a pointer or a cl_mem. */
#ifndef CLFFTW_BENCH_STORAGE_H
#define CLFFTW_BENCH_STORAGE_H

#include "job.h"

/* Repeated, this byte is a NaN in both precisions. */
enum { POISON = 0xff };

struct storage {
    void *(*allocate)(size_t bytes, struct error *error);
    void (*release)(void *array);
    bool (*write)(void *array, const void *source, size_t bytes, struct error *error);
    bool (*read)(void *array, void *destination, size_t bytes, struct error *error);
    bool (*poison)(void *array, size_t bytes, struct error *error);
    /* Waits for all queued work. */
    bool (*finish)(struct error *error);

    /* By side. Fresh memory is slow to touch, so all contenders and jobs share these. */
    void *arrays[2];
    size_t capacity[2];
};

extern struct storage host_storage, opencl_storage, cuda_storage;

/* A second pair of host arrays, which no contender sees: the input, and the output to check. */
extern struct storage reference_storage;

/* Grows the arrays to hold a job. Their contents are then undefined. */
bool storage_reserve(struct storage *storage, const struct job *job, struct error *error);

#endif
