/* The chirp c(k) = exp(i pi k (k + n mod 2) / n) has period n and a known transform. So if y is
 * the DFT of x with sign t, then for any shift s
 *
 *     sum c(s + k) y[k]  =  c(s) G conj(sum c(s + t j) conj x[j]),    G = sum c(k).
 *
 * Every weight on both sides has magnitude 1: an error in any one output, or from any one input,
 * shows at its full size.
 *
 * A DCT-II is the DFT of x followed by its mirror image, turned by exp(-i pi k / 2n). So it uses
 * the chirp of period 2n, and each element has the sum of its own weight and its image's. */
#include "weights.h"

#include "noise.h"
#include "parallel.h"

#include <math.h>
#include <stdlib.h>

enum { GRAIN = 4096 };

struct filling {
    double complex *values;
    int64_t n, shift;
};

/* For any k from -n on. A period below 2^32 keeps the product in range. */
static double complex chirp(int64_t k, int64_t n)
{
    const uint64_t period = (uint64_t)n, index = (uint64_t)(k + n) % period;
    const int64_t phase = (int64_t)((index * (index + period % 2) + period) % (2 * period)) - n;
    return cexp(I * (M_PI * (double)phase / (double)n));
}

/* G, a quadratic Gauss sum. */
static double complex chirp_sum(int64_t n)
{
    return sqrt((double)n) * cexp(I * (M_PI / 4 * (double)(n - n % 2) / (double)n));
}

static void fill_chirp(const void *context, int64_t begin, int64_t end)
{
    const struct filling *filling = context;
    for (int64_t k = begin; k < end; k++)
        filling->values[k] = chirp(k, filling->n);
}

/* Fills the input's n weights and then the output's. */
static void fill_folded(const void *context, int64_t begin, int64_t end)
{
    const struct filling *filling = context;
    const int64_t n = filling->n, s = filling->shift;
    for (int64_t k = begin; k < end; k++) {
        const double complex turn = cexp(I * (M_PI * (double)k / (double)(2 * n)));
        const double complex behind = chirp(s - k, 2 * n);
        filling->values[k] = behind + chirp(s + k + 1, 2 * n);
        filling->values[n + k] = behind * conj(turn) + (k > 0 ? chirp(s + k, 2 * n) * turn : 0);
    }
}

static bool coprime(int64_t a, int64_t b)
{
    while (b != 0) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a == 1;
}

/* With a gap coprime to n, no two places on an axis weigh the same under both shifts. */
static int64_t shift_at(int index, int64_t n, uint64_t bits)
{
    int64_t gap = n / 3;
    while (!coprime(gap, n))
        gap++;
    return ((int64_t)(bits % (uint64_t)n) + index * gap) % n;
}

bool weights_create(struct weights *weights, const struct job *job, int axis, uint64_t seed)
{
    const bool folded = job->kind == JOB_DCT2;
    const int64_t n = job->n[axis], period = folded ? 2 * n : n;
    double complex *tables = malloc((size_t)(folded ? SHIFTS * period : n) * sizeof *tables);
    weights->tables = tables;
    if (!tables)
        return false;
    if (!folded)
        parallel_for(n, GRAIN, fill_chirp, &(struct filling){tables, n, 0});

    for (int i = 0; i < SHIFTS; i++) {
        const int64_t shift = shift_at(i, n, noise_bits(~seed, axis));
        weights->factors[i] = chirp(shift, period) * chirp_sum(period);
        if (folded) {
            double complex *own = tables + i * period;
            parallel_for(n, GRAIN, fill_folded, &(struct filling){own, n, shift});
            weights->by_side[INPUT][i] = (struct weighting){own, 0, 1};
            weights->by_side[OUTPUT][i] = (struct weighting){own + n, 0, 1};
        } else {
            weights->by_side[INPUT][i] = (struct weighting){tables, shift, job_sign(job)};
            weights->by_side[OUTPUT][i] = (struct weighting){tables, shift, 1};
        }
    }
    return true;
}
