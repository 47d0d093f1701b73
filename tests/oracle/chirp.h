/* A signal whose transform is known in closed form, for problems too large for the reference.
 * Both it and its spectrum are spread evenly, so an error in any element counts in full. */
#ifndef CLFFTW_ORACLE_CHIRP_H
#define CLFFTW_ORACLE_CHIRP_H

#include "arena.h"

/* Writes the input. The transform's lengths must be even, and its rank at least 1. */
void chirp_fill(const struct arena *arena);

/* The error of the output, in units of roundoff. */
double chirp_error(const struct arena *arena);

#endif
