/* The allocator behind fftw_malloc. */
#ifndef CLFFTW_COMPAT_ALLOCATE_H
#define CLFFTW_COMPAT_ALLOCATE_H

#include <stddef.h>

/* Ordinary heap memory, because programs mix fftw_malloc with free. NULL only on failure. */
void *clf_allocate_aligned(size_t count, size_t size);

/* Unpins the memory first, if it is pinned. */
void clf_free(void *memory);

#endif
