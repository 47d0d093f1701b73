/* The filters of Bluestein's and Rader's algorithms. They are computed on the host, in long
 * double, so that they add no error of their own and need no further kernel. */
#ifndef CLFFTW_CORE_SPECTRA_H
#define CLFFTW_CORE_SPECTRA_H

#include "core/roots.h"

#include <stdbool.h>

/* Each of these is released with free, and is NULL if memory is short. */

/* Entry k is exp(-pi i k k / n), for k < n. */
struct number *clf_chirp(int64_t n);

/* The conjugate chirp, from -n to n around a circle of `padded` taps. */
struct number *clf_bluestein_taps(int64_t n, int64_t padded);

/* Tap k is exp(-2 pi i g^-k / prime), for k < prime - 1, where g is clf_primitive_root's. */
struct number *clf_rader_taps(int64_t prime);

struct receiver {
    void (*take)(const void *context, int64_t k, struct number value);
    const void *context;
};

/* Hands over the transform of a smooth number of taps, divided by that number, in any order. Spoils
 * the taps. False if memory is short. */
bool clf_transform_taps(struct number *taps, int64_t count, struct receiver receiver);

#endif
