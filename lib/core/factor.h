/* Small facts about integers. */
#ifndef CLFFTW_CORE_FACTOR_H
#define CLFFTW_CORE_FACTOR_H

#include <stdbool.h>
#include <stdint.h>

/* A length with no larger factor is smooth: it needs no convolution. */
enum { MAX_PRIME_RADIX = 31 };

/* The smallest prime that divides n, for n > 1. Takes time in proportion to the answer. */
int64_t clf_smallest_prime(int64_t n);

/* Whether n has no prime factor above `largest`. */
bool clf_is_smooth(int64_t n, int largest);

/* The least number whose powers give every remainder but 0, for an odd prime below 2^31. Takes time
 * in proportion to the prime. */
int64_t clf_primitive_root(int64_t prime);

/* Lengths to pad to are these times a power of two. More odd factors would be slower. */
enum { ODD_PART_COUNT = 7 };
extern const int clf_odd_parts[ODD_PART_COUNT];

/* The first doubling of `length` that is at least `least`. */
int64_t clf_double_up_to(int64_t length, int64_t least);

int64_t clf_product(const int *factors, int count);

static inline int64_t ceil_div(int64_t a, int64_t b)
{
    return (a + b - 1) / b;
}

static inline int64_t min64(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t max64(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

#endif
