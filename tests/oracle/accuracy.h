/* The two bounds on error: one on each problem, and one on the mean over a run. */
#ifndef CLFFTW_ORACLE_ACCURACY_H
#define CLFFTW_ORACLE_ACCURACY_H

#include "spec.h"

enum { MAX_ERROR = 12 }; /* units of roundoff */

/* Sums of squares, from which a relative L2 error follows. */
struct deviation {
    long double wrong, right;
};

static inline void deviation_add(struct deviation *sums, long double got, long double expected)
{
    sums->wrong += (got - expected) * (got - expected);
    sums->right += expected * expected;
}

/* In units of roundoff. A result that holds a NaN has an infinite error. */
double deviation_error(struct deviation sums, const struct spec *spec);

/* Opens a tally that the tests' processes share. Call it before they fork. */
void accuracy_start(void);

/* Adds our error and FFTW's on one problem to the tally. Thread-safe. */
void accuracy_record(const struct spec *spec, double ours, double fftw);

/* Prints the tally, and returns whether the mean is within its bound. */
bool accuracy_report(void);

#endif
