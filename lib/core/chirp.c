#include "core/chirp.h"

#include "core/factor.h"

#include <stdlib.h>

enum { LARGEST_PRIME = 7 };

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

struct filter {
    int64_t n, padded;
    const struct number *chirp;
    const struct roots *roots;
};

static struct number tap(const struct filter *filter, int64_t at)
{
    const int64_t distance = min64(at, filter->padded - at);
    if (distance >= filter->n)
        return (struct number){0, 0};
    const struct number chirp = filter->chirp[distance];
    return (struct number){chirp.re / filter->padded, -chirp.im / filter->padded};
}

/* Joins `radix` transforms of `part` points each, which lie one after another. */
static void join(const struct filter *filter, struct number *out, int64_t radix, int64_t part)
{
    const int64_t step = filter->padded / (radix * part);
    struct number turns[LARGEST_PRIME];
    struct number terms[LARGEST_PRIME];
    for (int64_t i = 0; i < radix; i++)
        turns[i] = roots_at(filter->roots, i * part * step);
    for (int64_t k = 0; k < part; k++) {
        const struct number first = out[k];
        for (int64_t i = 1; i < radix; i++)
            terms[i] = multiply(out[i * part + k], roots_at(filter->roots, i * k * step));
        for (int64_t j = 0; j < radix; j++) {
            struct number sum = first;
            for (int64_t i = 1; i < radix; i++) {
                const struct number term = multiply(terms[i], turns[i * j % radix]);
                sum = (struct number){sum.re + term.re, sum.im + term.im};
            }
            out[j * part + k] = sum;
        }
    }
}

/* Transforms the n taps that lie evenly spaced from `first`. This runs on the host, in long
 * double, so that the spectrum adds no error of its own and needs no further kernel. */
static void transform(const struct filter *filter, struct number *out, int64_t n, int64_t first)
{
    if (n == 1) {
        *out = tap(filter, first);
        return;
    }
    const int64_t radix = clf_smallest_prime(n);
    const int64_t part = n / radix;
    for (int64_t i = 0; i < radix; i++)
        transform(filter, out + i * part, part, first + i * (filter->padded / n));
    join(filter, out, radix, part);
}

struct number *clf_chirp_spectrum(int64_t n, int64_t padded)
{
    struct number *chirp = clf_chirp(n);
    struct roots *roots = clf_roots_create(padded);
    struct number *spectrum = chirp && roots ? calloc((size_t)padded, sizeof *spectrum) : NULL;
    if (spectrum)
        transform(&(struct filter){n, padded, chirp, roots}, spectrum, padded, 0);
    free(roots);
    free(chirp);
    return spectrum;
}
