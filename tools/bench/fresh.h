/* Fresh processes with private kernel caches, for timing what a program pays when it starts. The
 * calling process must not have started OpenCL or CUDA. These functions exit if the system fails.
 */
#ifndef CLFFTW_BENCH_FRESH_H
#define CLFFTW_BENCH_FRESH_H

#include "core/error.h"

#include <limits.h>
#include <stddef.h>

struct path {
    char text[PATH_MAX];
};

/* Makes an empty temporary folder, in which later processes keep every cache. */
struct path fresh_folder_create(void);

struct path fresh_folder_entry(const struct path *folder, const char *name);

void fresh_folder_remove(const struct path *folder);

/* Calls `work` in a new process, and copies back what it made of `data`. Fails if that process does
 * not end normally. */
bool fresh_process(void (*work)(void *data), void *data, size_t bytes, struct error *error);

#endif
