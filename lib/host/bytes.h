/* Arithmetic on sizes. */
#ifndef CLFFTW_HOST_BYTES_H
#define CLFFTW_HOST_BYTES_H

#include <stddef.h>

static inline size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t greatest(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t divide_up(size_t a, size_t b)
{
    return (a + b - 1) / b;
}

static inline size_t round_up(size_t bytes, size_t unit)
{
    return divide_up(bytes, unit) * unit;
}

#endif
