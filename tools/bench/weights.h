/* The weights along one axis, under which a sum of a transform's input predicts one of its output:
 *
 *     sum weight(OUTPUT, k) y[k]  =  factor conj(sum weight(INPUT, j) conj x[j]).
 *
 * Over several axes the weights and the factors multiply. */
#ifndef CLFFTW_BENCH_WEIGHTS_H
#define CLFFTW_BENCH_WEIGHTS_H

#include "job.h"

#include <complex.h>

/* A chirp repeats values, so one shift alone would miss some swapped pairs. */
enum { SHIFTS = 2 };

/* Index i weighs table[(start + step * i) mod n]. */
struct weighting {
    const double complex *table;
    int64_t start;
    int step;
};

struct weights {
    struct weighting by_side[2][SHIFTS];
    double complex factors[SHIFTS];
    double complex *tables; /* the owner frees this */
};

/* False if memory runs out. */
bool weights_create(struct weights *weights, const struct job *job, int axis, uint64_t seed);

#endif
