/* Straight-line transforms of any small length. A value is the number of a variable t<number>. */
#include "core/factor.h"
#include "core/roots.h"
#include "gen/emit.h"

#include <math.h>

/* The type of the points, and the functions that multiply one by a cplx and divide one by i. */
struct names {
    const char *type, *mul, *over_i;
};

struct emitter {
    struct text *text;
    enum precision precision;
    struct names names;
    int variables;
};

struct literal {
    char text[32];
};

/* For magnitudes below 1. Printed as an integer, which no locale changes. */
static struct literal literal(const struct emitter *e, long double value)
{
    struct literal literal;
    snprintf(literal.text, sizeof literal.text, "%s0.%018lld%s", value < 0 ? "-" : "",
             llroundl(fabsl(value) * 1e18L), e->precision == DOUBLE ? "" : "f");
    return literal;
}

#define DEFINE(e, format, ...)                                                                     \
    (clf_emit((e)->text, "const %s t%d = " format ";", (e)->names.type, (e)->variables,            \
              __VA_ARGS__),                                                                        \
     (e)->variables++)

/* x times exp(-2 pi i power / period). Multiples of an eighth of a turn are cheaper. */
static int rotate(struct emitter *e, int x, int power, int period)
{
    if (8 * power % period != 0) {
        const struct number root = clf_root(power, period);
        return DEFINE(e, "%s(t%d, (cplx)(%s, %s))", e->names.mul, x, literal(e, root.re).text,
                      literal(e, root.im).text);
    }
    const int eighths = 8 * power / period;
    for (int i = 0; i < eighths / 2; i++)
        x = DEFINE(e, "%s(t%d)", e->names.over_i, x);
    if (eighths % 2 == 1)
        x = DEFINE(e, "(t%d + %s(t%d)) * %s", x, e->names.over_i, x, literal(e, M_SQRT1_2l).text);
    return x;
}

static void sum_and_difference(struct emitter *e, int *a, int *b)
{
    const int sum = DEFINE(e, "t%d + t%d", *a, *b);
    *b = DEFINE(e, "t%d - t%d", *a, *b);
    *a = sum;
}

/* Points j and n - j share their cosines and sines, and so do the results k and n - k. */
static void odd_prime(struct emitter *e, int n, int *x)
{
    int y[MAX_RADIX] = {x[0]};
    for (int j = 1; 2 * j < n; j++) {
        sum_and_difference(e, &x[j], &x[n - j]);
        y[0] = DEFINE(e, "t%d + t%d", y[0], x[j]);
    }
    for (int k = 1; 2 * k < n; k++) {
        int even = x[0];
        int odd = DEFINE(e, "t%d * %s", x[n - 1], literal(e, -clf_root(k, n).im).text);
        for (int j = 1; 2 * j < n; j++) {
            const struct number root = clf_root(j * k, n);
            even = DEFINE(e, "t%d + t%d * %s", even, x[j], literal(e, root.re).text);
            if (j > 1)
                odd = DEFINE(e, "t%d + t%d * %s", odd, x[n - j], literal(e, -root.im).text);
        }
        y[k] = even;
        y[n - k] = DEFINE(e, "%s(t%d)", e->names.over_i, odd);
        sum_and_difference(e, &y[k], &y[n - k]);
    }
    for (int k = 0; k < n; k++)
        x[k] = y[k];
}

static void transform(struct emitter *e, int n, int *x);

/* Transforms of length a, then of length b. Where those are coprime, indexing the points by
 * their remainders does away with the rotations in between. */
static void composite(struct emitter *e, int a, int b, bool coprime, int *x)
{
    const int n = a * b;
    int grid[MAX_RADIX] = {0};
    int line[MAX_RADIX] = {0};
    for (int j = 0; j < b; j++) {
        for (int i = 0; i < a; i++)
            line[i] = x[(i * b + j * (coprime ? a : 1)) % n];
        transform(e, a, line);
        for (int i = 0; i < a; i++)
            grid[i * b + j] = coprime ? line[i] : rotate(e, line[i], i * j, n);
    }
    for (int i = 0; i < a; i++)
        transform(e, b, &grid[i * b]);
    for (int k = 0; k < n; k++)
        x[k] = grid[k % a * b + (coprime ? k % b : k / a)];
}

static void transform(struct emitter *e, int n, int *x)
{
    if (n == 1)
        return;
    const int prime = (int)clf_smallest_prime(n);
    int power = prime;
    while (n % (power * prime) == 0)
        power *= prime;

    if (n == 2)
        sum_and_difference(e, &x[0], &x[1]);
    else if (n == prime)
        odd_prime(e, n, x);
    else if (power < n)
        composite(e, power, n / power, true, x);
    else if (n % 16 == 0)
        composite(e, 4, n / 4, false, x);
    else
        composite(e, prime, n / prime, false, x);
}

void clf_emit_butterfly(struct text *text, const struct kernel *kernel, int radix)
{
    static const struct names names[] = {{"cplx", "mul", "over_i"},
                                         {"bunch", "turn", "bunch_over_i"}};
    struct emitter e = {text, kernel->precision, names[kernel->in_lanes], 0};
    int x[MAX_RADIX] = {0};
    clf_emit(text, "INLINE void dft%d(%s *x) {", radix, e.names.type);
    for (int i = 0; i < radix; i++)
        x[i] = DEFINE(&e, "x[%d]", i);
    transform(&e, radix, x);
    for (int i = 0; i < radix; i++)
        clf_emit(text, "x[%d] = t%d;", i, x[i]);
    clf_emit(text, "}\n");
}
