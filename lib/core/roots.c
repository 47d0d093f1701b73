#include "core/roots.h"

#include <math.h>
#include <stdlib.h>

struct number clf_root(int64_t power, int64_t period)
{
    /* Whole quarter turns are taken out in integers, which leaves a small, accurate angle. */
    power %= period;
    const int64_t quarters = (8 * power + period) / (2 * period);
    const long double angle = M_PI_2l * (long double)(4 * power - quarters * period) / period;
    struct number root = {cosl(angle), -sinl(angle)};
    for (int64_t i = 0; i < quarters; i++)
        root = (struct number){root.im, -root.re};
    return root;
}

int clf_roots_shift(int64_t period)
{
    int shift = 0;
    while ((int64_t)4 << (2 * shift) <= period)
        shift++;
    return shift;
}

int64_t clf_roots_count(int64_t period)
{
    const int shift = clf_roots_shift(period);
    return ((int64_t)1 << shift) + (period >> shift) + 1;
}

struct roots *clf_roots_create(int64_t period)
{
    const int64_t count = clf_roots_count(period);
    struct roots *roots = calloc(1, sizeof *roots + (size_t)count * sizeof *roots->stored);
    if (!roots)
        return NULL;
    roots->shift = clf_roots_shift(period);
    roots->count = count;
    const int64_t fine = (int64_t)1 << roots->shift;
    for (int64_t i = 0; i < count; i++)
        roots->stored[i] = clf_root(i < fine ? i : (i - fine) * fine, period);
    return roots;
}
