#include "core/spectra.h"

#include "core/factor.h"

#include <stdlib.h>

struct number *clf_chirp(int64_t n)
{
    struct roots *roots = clf_roots_create(2 * n);
    struct number *chirp = roots ? calloc((size_t)n, sizeof *chirp) : NULL;
    /* The square is kept modulo the period, where it cannot overflow. */
    for (int64_t k = 0, square = 0; chirp && k < n; k++) {
        chirp[k] = roots_at(roots, square);
        square = (square + 2 * k + 1) % (2 * n);
    }
    free(roots);
    return chirp;
}

struct number *clf_bluestein_taps(int64_t n, int64_t padded)
{
    struct number *chirp = clf_chirp(n);
    struct number *taps = chirp ? calloc((size_t)padded, sizeof *taps) : NULL;
    for (int64_t k = 0; taps && k < n; k++)
        taps[k] = taps[(padded - k) % padded] = (struct number){chirp[k].re, -chirp[k].im};
    free(chirp);
    return taps;
}

struct number *clf_rader_taps(int64_t prime)
{
    const int64_t count = prime - 1, generator = clf_primitive_root(prime);
    struct number *taps = calloc((size_t)count, sizeof *taps);
    for (int64_t k = 0, power = 1; taps && k < count; k++, power = power * generator % prime)
        taps[(count - k) % count] = clf_root(power, prime);
    return taps;
}

struct transform {
    int64_t count;
    const struct roots *roots;
    struct receiver receiver;
};

static struct number plus(struct number a, struct number b)
{
    return (struct number){a.re + b.re, a.im + b.im};
}

static struct number minus(struct number a, struct number b)
{
    return (struct number){a.re - b.re, a.im - b.im};
}

static void butterfly_of_four(struct number *x, int64_t apart)
{
    const struct number sums[] = {plus(x[0], x[2 * apart]), plus(x[apart], x[3 * apart])};
    const struct number even = minus(x[0], x[2 * apart]);
    const struct number odd = {x[apart].im - x[3 * apart].im, x[3 * apart].re - x[apart].re};
    x[0] = plus(sums[0], sums[1]);
    x[apart] = plus(even, odd);
    x[2 * apart] = minus(sums[0], sums[1]);
    x[3 * apart] = minus(even, odd);
}

static void butterfly_by_sums(struct number *x, int64_t apart, int radix,
                              const struct number *turns)
{
    struct number terms[MAX_PRIME_RADIX];
    for (int i = 0; i < radix; i++)
        terms[i] = x[i * apart];
    for (int j = 0; j < radix; j++) {
        struct number sum = terms[0];
        for (int i = 1; i < radix; i++)
            sum = plus(sum, multiply(terms[i], turns[i * j % radix]));
        x[j * apart] = sum;
    }
}

/* Leaves `radix` parts, whose transforms interleave to give that of the n points. */
static void decimate(const struct transform *transform, struct number *x, int64_t n, int radix)
{
    const int64_t part = n / radix, step = transform->count / n;
    struct number turns[MAX_PRIME_RADIX];
    for (int i = 0; radix != 4 && i < radix; i++)
        turns[i] = roots_at(transform->roots, i * part * step);
    for (int64_t k = 0; k < part; k++) {
        if (radix == 4)
            butterfly_of_four(x + k, part);
        else
            butterfly_by_sums(x + k, part, radix, turns);
        for (int i = 1; k > 0 && i < radix; i++)
            x[i * part + k] = multiply(x[i * part + k], roots_at(transform->roots, i * k * step));
    }
}

/* The results of the n points are those that lie evenly spaced from `first`. */
static void hand_over(const struct transform *transform, struct number *x, int64_t n, int64_t first)
{
    if (n == 1) {
        const struct number value = {x->re / transform->count, x->im / transform->count};
        transform->receiver.take(transform->receiver.context, first, value);
        return;
    }
    const int radix = n % 4 == 0 ? 4 : (int)clf_smallest_prime(n);
    decimate(transform, x, n, radix);
    for (int i = 0; i < radix; i++)
        hand_over(transform, x + i * (n / radix), n / radix, first + i * (transform->count / n));
}

bool clf_transform_taps(struct number *taps, int64_t count, struct receiver receiver)
{
    struct roots *roots = clf_roots_create(count);
    if (!roots)
        return false;
    hand_over(&(struct transform){count, roots, receiver}, taps, count, 0);
    free(roots);
    return true;
}
