/* The constants of Bluestein's algorithm. The results are released with free, and are NULL if
 * memory is short. */
#ifndef CLFFTW_CORE_CHIRP_H
#define CLFFTW_CORE_CHIRP_H

#include "core/roots.h"

/* exp(-pi i k k / n) for k < n. */
struct number *clf_chirp(int64_t n);

/* The transform of the conjugate chirp, laid out cyclically in `padded` points, over `padded`.
 * That length is at least 2 n - 1 and has no prime factor above 7. */
struct number *clf_chirp_spectrum(int64_t n, int64_t padded);

#endif
