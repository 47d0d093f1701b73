/* The real FFTW. It is loaded privately, since two of its precisions share our function names. */
#ifndef CLFFTW_ORACLE_REFERENCE_H
#define CLFFTW_ORACLE_REFERENCE_H

#include "spec.h"

/* Transforms packed elements in the precision whose reals have `width` bytes. The caller frees the
 * result. Thread-safe. */
long double *reference_transform(const struct spec *spec, size_t width, const long double *input);

/* Calls a function that reaches the real FFTW's planner, while no reference is using it. */
void reference_exclude(void (*function)(void));

#endif
