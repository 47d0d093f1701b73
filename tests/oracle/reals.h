/* Arrays whose type, float, double or long double, is known only by its size. */
#ifndef CLFFTW_ORACLE_REALS_H
#define CLFFTW_ORACLE_REALS_H

#include <stddef.h>

static inline long double real_load(const void *array, size_t width, ptrdiff_t index)
{
    if (width == sizeof(float))
        return ((const float *)array)[index];
    if (width == sizeof(double))
        return ((const double *)array)[index];
    return ((const long double *)array)[index];
}

static inline void real_store(void *array, size_t width, ptrdiff_t index, long double value)
{
    if (width == sizeof(float))
        ((float *)array)[index] = (float)value;
    else if (width == sizeof(double))
        ((double *)array)[index] = (double)value;
    else
        ((long double *)array)[index] = value;
}

#endif
