/* The constant arrays that kernels read. Below, w(p) is exp(-2 pi i / p). */
#ifndef CLFFTW_CORE_TABLE_H
#define CLFFTW_CORE_TABLE_H

#include "core/problem.h"

enum { MAX_FACTORS = 16 };

enum table_kind {
    NO_TABLE,
    /* The factors are a kernel's radices. For a radix r after others whose product is `done`,
     * entry i * done + j is w(done * r)^(i j), where 0 < i < r and j < done. */
    STAGE_ROOTS,
    /* With factors a and b, entry k is w(n)^(a + b k), for k < count. */
    ROOT_SERIES,
    /* All powers of w(n) in two levels, as in struct roots. The first level is stored less 1,
     * which keeps its rounding out of the product. */
    TWO_LEVEL_ROOTS,
    /* With factors a and b, entry i * b + j is w(a b)^(i j). */
    PRODUCT_ROOTS,
    /* Entry k is w(2 n)^(k k), for k < n. */
    CHIRP,
    /* What Bluestein's algorithm multiplies by: the transform of the conjugate chirp, padded to
     * the product of the factors and divided by that. The digits of its index are reversed, as
     * passes that work in place leave them. */
    CHIRP_SPECTRUM,
    /* What Rader's algorithm multiplies by, for the prime n. Its one factor is n - 1. */
    RADER_SPECTRUM,
    /* Entry k is g^k modulo the prime n, for k < n. These are uint16_t. */
    GENERATOR_POWERS,
    /* The factors are a CPU kernel's radices. For a radix r before others whose product is `done`,
     * the powers of w(r), and then for each j < done, w(done * r)^(i j) for 0 < i < r. */
    LANE_ROOTS,
    /* Where such a kernel keeps points 0 to n, and then where its stages leave them. Also uint16_t.
     */
    LANE_SLOTS,
};

/* Describes a table's contents completely. */
struct table {
    enum table_kind kind;
    int64_t n;
    int factor_count;
    int factors[MAX_FACTORS];
    int64_t count;
};

static inline struct table root_series(int64_t period, int first, int step, int64_t count)
{
    return (struct table){ROOT_SERIES, period, 2, {first, step}, count};
}

bool clf_table_equal(const struct table *a, const struct table *b);

size_t clf_table_bytes(const struct table *table, enum precision precision);

/* Complex entries are interleaved. Release with free. NULL if memory is short. */
void *clf_table_compute(const struct table *table, enum precision precision);

#endif
