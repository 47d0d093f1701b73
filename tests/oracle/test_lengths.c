/* Sweeps of lengths, in plain layouts. */
#include "random.h"
#include "settings.h"
#include "suites.h"

#include <math.h>

/* Each radix and each algorithm once, beyond what the reported cases have. */
static const char *const samples[] = {
    "f fwd 2310 3 out", "d bwd 1001 2 in",   "f bwd 17 40 in",     "d r2c 45 7 in",
    "f c2r 45 7 out",   "d c2r 74 3 out",    "f r2c 101 5 out",    "d c2r 101 2 in",
    "d fwd 65536 - in", "f r2c 131072 - in", "d c2r 131072 - out", "f fwd 65537 - out",
};

static const int notable[] = {
    /* powers of one radix */
    729, 6561, 531441, 625, 15625, 390625, 343, 2401, 117649, 1331, 14641, 169, 2197, 28561,
    /* smooth */
    360, 1000, 1080, 1920, 3000, 5040, 10000, 30030, 44100, 48000, 100000, 720720, 1000000,
    /* primes, on both sides of powers of two */
    251, 257, 509, 1021, 1031, 2053, 4093, 4099, 8191, 16381, 16411, 65537, 131071, 1000003,
    /* large primes with cofactors */
    289, 2 * 4099, 17 * 1024, 19 * 23 * 29, 257 * 257, 1009 * 1000};

static const char *const kinds[] = {"fwd", "bwd", "r2c", "c2r"};

enum { SWEEP_PER_DEPTH = 64, LARGEST_POWER = 22, RANDOM_PER_DEPTH = 20 };

/* Rows of length n, enough of them that a short length fills several work-groups unevenly. */
static struct spec rows(int n, bool is_double, enum spec_kind kind, struct random *random)
{
    const int batch = 1 + random_below(random, 3 + 8192 / n);
    const char *place = one_in(random, 2) ? "in" : "out";
    return spec_parse("%c %s %d %d %s", is_double ? 'd' : 'f', kinds[kind], n, batch, place);
}

/* Complex for an even index and real for an odd one. The seed decides the rest. */
static struct spec some_rows(int n, int index)
{
    struct random random = random_stream(settings.seed, 2 * n + index % 2);
    const enum spec_kind kind = (index % 2 ? R2C : FWD) + (unsigned)random_below(&random, 2);
    const bool is_double = one_in(&random, 2);
    return rows(n, is_double, kind, &random);
}

static struct spec sample(int index)
{
    return spec_parse("%s", samples[index]);
}

static struct spec consecutive(int index)
{
    return some_rows(1 + index / 2, index);
}

/* Every kind of power of two in both precisions, with the complex sign alternating. */
static struct spec power_of_two(int index)
{
    const int power = 1 + index / 6;
    const enum spec_kind choices[] = {power % 2 ? FWD : BWD, R2C, C2R};
    struct random random = random_stream(settings.seed, index);
    return rows(1 << power, index % 2, choices[index / 2 % 3], &random);
}

static struct spec notable_length(int index)
{
    return some_rows(notable[index / 2], index);
}

static struct spec random_length(int index)
{
    struct random random = random_stream(settings.seed, index);
    return some_rows((int)exp2l(13.5L + 6.5L * random_real(&random)), index);
}

Suite *lengths_suite(void)
{
    Suite *suite = suite_create("lengths");
    add_problems(suite, "samples", sample, COUNT(samples), 3);
    if (settings.depth > 1) {
        add_problems(suite, "consecutive", consecutive, 2 * SWEEP_PER_DEPTH * settings.depth, 16);
        add_problems(suite, "powers", power_of_two, 6 * LARGEST_POWER, 6);
        add_problems(suite, "notable", notable_length, 2 * COUNT(notable), 6);
        add_problems(suite, "random", random_length, RANDOM_PER_DEPTH * settings.depth, 4);
    }
    return suite;
}
