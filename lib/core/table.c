#include "core/table.h"

#include "core/factor.h"
#include "core/kernel.h"
#include "core/spectra.h"

#include <stdlib.h>
#include <string.h>

struct entries {
    enum precision precision;
    void *data;
};

bool clf_table_equal(const struct table *a, const struct table *b)
{
    return a->kind == b->kind && a->n == b->n && a->count == b->count &&
           a->factor_count == b->factor_count &&
           memcmp(a->factors, b->factors, (size_t)a->factor_count * sizeof *a->factors) == 0;
}

static int64_t entry_count(const struct table *table)
{
    switch (table->kind) {
    case LANE_ROOTS:
        return table->n + table->factor_count * MAX_RADIX;
    case LANE_SLOTS:
        return 2 * (table->n + 1);
    case ROOT_SERIES:
        return table->count;
    case TWO_LEVEL_ROOTS:
        return clf_roots_count(table->n);
    case CHIRP:
    case GENERATOR_POWERS:
        return table->n;
    default:
        return clf_product(table->factors, table->factor_count);
    }
}

size_t clf_table_bytes(const struct table *table, enum precision precision)
{
    const size_t each = table->kind == GENERATOR_POWERS || table->kind == LANE_SLOTS
                            ? sizeof(uint16_t)
                            : 2 * real_bytes(precision);
    return (size_t)entry_count(table) * each;
}

static void put(struct entries entries, int64_t at, struct number value)
{
    if (entries.precision == DOUBLE) {
        ((double *)entries.data)[2 * at] = (double)value.re;
        ((double *)entries.data)[2 * at + 1] = (double)value.im;
    } else {
        ((float *)entries.data)[2 * at] = (float)value.re;
        ((float *)entries.data)[2 * at + 1] = (float)value.im;
    }
}

/* Sets entry i * columns + j to w(period)^(i j), for first_row <= i < rows. */
static bool put_products(struct entries entries, int64_t period, int64_t first_row, int64_t rows,
                         int64_t columns)
{
    struct roots *roots = clf_roots_create(period);
    if (!roots)
        return false;
    for (int64_t i = first_row; i < rows; i++)
        for (int64_t j = 0; j < columns; j++)
            put(entries, i * columns + j, roots_at(roots, i * j));
    free(roots);
    return true;
}

static bool fill_stage_roots(struct entries entries, const struct table *table)
{
    int64_t done = 1;
    for (int stage = 0; stage < table->factor_count; stage++) {
        const int radix = table->factors[stage];
        if (!put_products(entries, done * radix, 1, radix, done))
            return false;
        done *= radix;
    }
    return true;
}

static bool fill_root_series(struct entries entries, const struct table *table)
{
    struct roots *roots = clf_roots_create(table->n);
    if (!roots)
        return false;
    for (int64_t k = 0; k < table->count; k++)
        put(entries, k, roots_at(roots, table->factors[0] + k * table->factors[1]));
    free(roots);
    return true;
}

static bool fill_two_level_roots(struct entries entries, int64_t n)
{
    struct roots *roots = clf_roots_create(n);
    if (!roots)
        return false;
    for (int64_t i = 0; i < roots->count; i++) {
        if (i >> roots->shift == 0)
            roots->stored[i].re -= 1;
        put(entries, i, roots->stored[i]);
    }
    free(roots);
    return true;
}

static bool fill_chirp(struct entries entries, int64_t n)
{
    struct number *chirp = clf_chirp(n);
    if (!chirp)
        return false;
    for (int64_t k = 0; k < n; k++)
        put(entries, k, chirp[k]);
    free(chirp);
    return true;
}

static int64_t reverse_digits(int64_t index, const struct table *table)
{
    int64_t reversed = 0;
    for (int i = 0; i < table->factor_count; i++) {
        reversed = reversed * table->factors[i] + index % table->factors[i];
        index /= table->factors[i];
    }
    return reversed;
}

struct spectrum {
    struct entries entries;
    const struct table *table;
};

static void put_factor(const void *context, int64_t k, struct number value)
{
    const struct spectrum *spectrum = context;
    put(spectrum->entries, reverse_digits(k, spectrum->table), value);
}

static bool fill_spectrum(struct entries entries, const struct table *table)
{
    const int64_t count = entry_count(table);
    struct number *taps = table->kind == RADER_SPECTRUM ? clf_rader_taps(table->n)
                                                        : clf_bluestein_taps(table->n, count);
    const struct spectrum spectrum = {entries, table};
    const bool ok =
        taps && clf_transform_taps(taps, count, (struct receiver){put_factor, &spectrum});
    free(taps);
    return ok;
}

static void fill_generator_powers(uint16_t *powers, int64_t prime)
{
    const int64_t generator = clf_primitive_root(prime);
    for (int64_t k = 0, power = 1; k < prime; k++, power = power * generator % prime)
        powers[k] = (uint16_t)power;
}

static bool fill_lane_roots(struct entries entries, const struct table *table)
{
    struct roots *roots = clf_roots_create(table->n);
    if (!roots)
        return false;
    int64_t at = 0, done = table->n;
    for (const int *radix = table->factors; done > 1; radix++) {
        const int64_t step = table->n / done;
        done /= *radix;
        for (int i = 0; i < *radix; i++)
            put(entries, at++, roots_at(roots, i * done * step));
        for (int64_t j = 0; j < done; j++)
            for (int i = 1; i < *radix; i++)
                put(entries, at++, roots_at(roots, i * j * step));
    }
    free(roots);
    return true;
}

/* A line of several stages has an unused slot after each block that the first one leaves. */
static void fill_lane_slots(uint16_t *slots, const struct table *table)
{
    const int64_t n = table->n, block = table->factor_count > 1 ? n / table->factors[0] : n + 1;
    for (int64_t k = 0; k <= n; k++)
        slots[k] = (uint16_t)(k + k / block);
    for (int64_t k = 0; k <= n; k++)
        slots[n + 1 + k] = slots[k < n ? reverse_digits(k, table) : n];
}

static bool fill(struct entries entries, const struct table *table)
{
    switch (table->kind) {
    case STAGE_ROOTS:
        return fill_stage_roots(entries, table);
    case ROOT_SERIES:
        return fill_root_series(entries, table);
    case TWO_LEVEL_ROOTS:
        return fill_two_level_roots(entries, table->n);
    case PRODUCT_ROOTS:
        return put_products(entries, entry_count(table), 0, table->factors[0], table->factors[1]);
    case CHIRP:
        return fill_chirp(entries, table->n);
    case CHIRP_SPECTRUM:
    case RADER_SPECTRUM:
        return fill_spectrum(entries, table);
    case GENERATOR_POWERS:
        fill_generator_powers(entries.data, table->n);
        break;
    case LANE_ROOTS:
        return fill_lane_roots(entries, table);
    case LANE_SLOTS:
        fill_lane_slots(entries.data, table);
        break;
    case NO_TABLE:
        break;
    }
    return true;
}

void *clf_table_compute(const struct table *table, enum precision precision)
{
    const struct entries entries = {precision, calloc(1, clf_table_bytes(table, precision))};
    if (entries.data && fill(entries, table))
        return entries.data;
    free(entries.data);
    return NULL;
}
