/* Roots of unity in long double, so that tables are right to the last bit of a double. */
#ifndef CLFFTW_CORE_ROOTS_H
#define CLFFTW_CORE_ROOTS_H

#include <stdint.h>

struct number {
    long double re, im;
};

/* Every root of one period from about 2 sqrt(period) stored ones: the first 2^shift powers,
 * then the powers at multiples of 2^shift. */
struct roots {
    int shift;
    int64_t count;
    struct number stored[];
};

/* exp(-2 pi i power / period), for power >= 0. Exact on the axes. */
struct number clf_root(int64_t power, int64_t period);

int clf_roots_shift(int64_t period);

int64_t clf_roots_count(int64_t period);

/* Release with free. NULL if memory is short. */
struct roots *clf_roots_create(int64_t period);

static inline struct number multiply(struct number a, struct number b)
{
    return (struct number){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/* For 0 <= power < period. */
static inline struct number roots_at(const struct roots *roots, int64_t power)
{
    const int64_t fine = (int64_t)1 << roots->shift;
    return multiply(roots->stored[power & (fine - 1)],
                    roots->stored[fine + (power >> roots->shift)]);
}

#endif
