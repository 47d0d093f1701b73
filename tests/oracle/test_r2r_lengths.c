/* Sweeps of lengths for each r2r kind, in plain layouts. */
#include "random.h"
#include "settings.h"
#include "suites.h"

#include <math.h>

/* Types I and IV have cheap reductions whose error grows with the length. The others show
 * that each kind's pre- and post-processing survives being split over passes. */
static const char *const long_samples[] = {
    "f dct1 131073 - in", "d dst1 59048 - out", "f dct4 131072 - out", "d dst4 59049 - in",
    "f dst1 65536 - out", "d dct2 131072 - in", "f dst3 59049 - out",  "f r2hc 131072 - out",
    "d hc2r 59049 - in",  "f dht 65537 - out",  "d dct3 65537 - out",  "f dst2 131072 - out",
};

static const int notable[] = {
    /* powers of two, and smooth */
    64, 256, 1024, 4096, 16384, 131072, 1048576, 360, 1000, 44100,
    /* odd */
    243, 1001, 59049,
    /* primes, and twice a prime */
    101, 1009, 4099, 65537, 2 * 101, 2 * 10007};

/* Type I is also tried one longer and one shorter, since it rests on a transform of n - 1 or
 * n + 1. These variants follow the kinds themselves. */
static const struct {
    fftw_r2r_kind kind;
    int change;
} neighbours[] = {{FFTW_REDFT00, 1}, {FFTW_REDFT00, -1}, {FFTW_RODFT00, 1}, {FFTW_RODFT00, -1}};

enum {
    VARIANTS = R2R_KINDS + COUNT(neighbours),
    EVEN = 8,
    ODD = 15,
    SWEEP_PER_DEPTH = 16,
    RANDOM_PER_DEPTH = 2 * R2R_KINDS,
};

/* Enough rows that a short length fills several work-groups unevenly. The seed decides the rest. */
static struct spec some_rows(int kind, int n)
{
    struct random random = random_stream(settings.seed, R2R_KINDS * n + kind);
    const int batch = 1 + random_below(&random, 3 + 8192 / n);
    const char precision = one_in(&random, 2) ? 'd' : 'f';
    const char *place = one_in(&random, 2) ? "in" : "out";
    return spec_parse("%c %s %d %d %s", precision, spec_r2r_names[kind], n, batch, place);
}

static struct spec even_or_odd(int index)
{
    return some_rows(index / 2, index % 2 ? ODD : EVEN);
}

static struct spec consecutive(int index)
{
    return some_rows(index % R2R_KINDS, 2 + index / R2R_KINDS);
}

static struct spec long_sample(int index)
{
    return spec_parse("%s", long_samples[index]);
}

static struct spec notable_length(int index)
{
    const int n = notable[index / VARIANTS], variant = index % VARIANTS;
    if (variant < R2R_KINDS)
        return some_rows(variant, n);
    const int neighbour = variant - R2R_KINDS;
    return some_rows((int)neighbours[neighbour].kind, n + neighbours[neighbour].change);
}

static struct spec random_length(int index)
{
    struct random random = random_stream(settings.seed, index);
    return some_rows(index % R2R_KINDS, (int)exp2l(12 + 6.5L * random_real(&random)));
}

void add_r2r_lengths(Suite *suite)
{
    add_problems(suite, "kinds", even_or_odd, 2 * R2R_KINDS, R2R_KINDS);
    add_problems(suite, "long", long_sample, COUNT(long_samples), 2);
    if (settings.depth > 1) {
        const int lengths = SWEEP_PER_DEPTH * settings.depth - 1;
        add_problems(suite, "kinds", consecutive, lengths * R2R_KINDS, R2R_KINDS);
        add_problems(suite, "long", notable_length, COUNT(notable) * VARIANTS, 5);
        add_problems(suite, "long", random_length, RANDOM_PER_DEPTH * settings.depth, 4);
    }
}
