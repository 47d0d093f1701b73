/* Sweeps that only the general kernels can afford, since those compile nothing for a problem. */
#include "draw.h"
#include "random.h"
#include "settings.h"
#include "suites.h"

static const char *const dft_kinds[] = {"fwd", "bwd", "r2c", "c2r"};

enum { KINDS = COUNT(dft_kinds) + R2R_KINDS, LENGTHS_PER_DEPTH = 1024 };

/* Every radix, and lengths that have none. */
static const int short_lengths[] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11,  12, 13,
                                    15, 16, 17, 19, 26, 32, 34, 49, 60, 97, 128, 360};

/* Primes and their multiples, and lengths too long for one pass. */
static const int long_lengths[] = {2, 3, 1031, 2018, 4096, 4099, 8192, 10007, 19683, 30030, 65536};

static const struct palette short_ones = {
    7 << 20, short_lengths, COUNT(short_lengths), 4, 3, 12, 1 << 12, false, NULL};
static const struct palette long_ones = {
    8 << 20, long_lengths, COUNT(long_lengths), 2, 2, 5, 1 << 17, false, NULL};

enum { SHORT_PER_DEPTH = 4000, LONG_PER_DEPTH = 400 };

/* The seed decides the precision, rows and placement. DCT-I has no length 1, so is one longer. */
static struct spec kind_and_length(int index)
{
    const int kind = index % KINDS, r2r = kind - COUNT(dft_kinds);
    const int n = 1 + index / KINDS + (r2r == FFTW_REDFT00);
    struct random random = random_stream(settings.seed, index);
    const char precision = one_in(&random, 2) ? 'd' : 'f';
    const int rows = 1 + random_below(&random, 2 + 256 / n);
    const char *place = one_in(&random, 2) ? "in" : "out";
    return spec_parse("%c %s %d %d %s", precision, r2r < 0 ? dft_kinds[kind] : spec_r2r_names[r2r],
                      n, rows, place);
}

/* Every third is r2r. */
static struct spec layout_from(struct palette palette, int index)
{
    palette.is_r2r = index % 3 == 0;
    return draw_problem(&palette, index);
}

static struct spec of_short_lengths(int index)
{
    return layout_from(short_ones, index);
}

static struct spec of_long_lengths(int index)
{
    return layout_from(long_ones, index);
}

Suite *sweeps_suite(void)
{
    Suite *suite = suite_create("sweeps");
    const int depth = settings.depth;
    add_problems_as_given(suite, "lengths", kind_and_length, KINDS * LENGTHS_PER_DEPTH * depth,
                          KINDS * 64);
    add_problems_as_given(suite, "layouts", of_short_lengths, SHORT_PER_DEPTH * depth, 500);
    add_problems_as_given(suite, "long", of_long_lengths, LONG_PER_DEPTH * depth, 100);
    return suite;
}
