/* The allocator behind fftw_malloc. */
#ifndef CLFFTW_COMPAT_ALLOCATE_H
#define CLFFTW_COMPAT_ALLOCATE_H

#include <stddef.h>

/* FFTW's plans take only arrays that lie alike within this. */
enum { FFTW_ALIGNMENT = 16 };

/* Ordinary heap memory, because programs mix fftw_malloc with free. NULL only on failure. */
void *clf_allocate_aligned(size_t count, size_t size);

/* Unpins the memory first, if it is pinned. */
void clf_free(void *memory);

#endif
