/* Shapes the general kernel of a GPU. A CPU comes here only with CLFFTW_KERNELS=gpu, which is all
 * that the cases of is_cpu serve. */
#include "plan/general.h"

#include "core/factor.h"

#include <math.h>

enum {
    MAX_GROUP = 256,
    MAX_LINE = 4096,
    /* For both arrays. Holds the longest line of floats, and leaves a GPU several groups. */
    MAX_LOCAL_BYTES = 72 << 10,
    WANTED_RUN_BYTES = 64,
    LARGEST_BUTTERFLY = 8,
    LAUNCH_CYCLES = 10000,
};

/* Cycles for a point. Only their proportions matter: they choose how a length is split. */
static const double MAPS = 1.5, LEVEL = 0.1, TERM = 0.08, NARROW_RUN = 0.5;

/* The points of one of the two arrays. */
static int room(const struct target *target, enum precision precision)
{
    const int64_t most = MAX_LOCAL_BYTES * (target->is_cpu && precision == DOUBLE ? 2 : 1);
    return (int)(min64(target->local_bytes, most) / 2 / complex_bytes(precision));
}

int64_t clf_longest_general_line(const struct target *target, enum precision precision)
{
    return min64(MAX_LINE, room(target, precision) - 1);
}

/* A CPU runs a group on one core, where a loop does better than work-items and barriers. */
static int group_size(const struct target *target)
{
    int size = 1;
    while (!target->is_cpu && 2 * size <= min64(MAX_GROUP, target->max_group_size))
        size *= 2;
    return size;
}

/* As many lines as fit, but past a good width of columns only while every unit gets groups. */
static int tile_of(const struct pass *pass, const struct target *target)
{
    const struct kernel *kernel = &pass->kernel;
    const bool by_column = kernel->maps[INPUT].by_column || kernel->maps[OUTPUT].by_column;
    const int64_t width = by_column ? WANTED_RUN_BYTES / complex_bytes(kernel->precision) : 1;
    const int64_t wanted = max64(width, pass->geometry.lines / (2 * target->compute_units));
    const int64_t most = min64(wanted, room(target, kernel->precision) / (kernel->length | 1));
    int tile = 1;
    while (2 * tile <= most)
        tile *= 2;
    return tile;
}

static double transform_cycles(int64_t length)
{
    double cycles = 0;
    while (length > 1) {
        const int64_t prime = clf_smallest_prime(length);
        cycles += prime <= LARGEST_BUTTERFLY
                      ? LEVEL * (double)(prime + 1) / 3 * (prime > 2 ? 1.5 : 1)
                      : TERM * (double)prime;
        length /= prime;
    }
    return cycles;
}

static double point_cycles(const struct kernel *kernel)
{
    double cycles = MAPS + transform_cycles(kernel->length) * (1 + kernel->convolves);
    for (enum side side = INPUT; side <= OUTPUT; side++) {
        const struct map *map = &kernel->maps[side];
        const int run =
            kernel->shape.tile * complex_bytes(kernel->precision) / (map->storage == REAL ? 2 : 1);
        if (map->by_column)
            cycles += NARROW_RUN * fmax(0, (double)WANTED_RUN_BYTES / run - 1);
    }
    return cycles;
}

double clf_make_general(struct pass *pass, const struct target *target)
{
    struct kernel *kernel = &pass->kernel;
    if (kernel->length > clf_longest_general_line(target, kernel->precision))
        return INFINITY;
    kernel->shape = (struct shape){.tile = tile_of(pass, target),
                                   .group_size = group_size(target),
                                   .exchange_points = 2 * room(target, kernel->precision)};
    kernel->slots = (1U << SLOT_MIRROR_TWIDDLES) - 1;
    pass->tables[SLOT_TWIDDLES] = root_series(kernel->length, 0, 1, kernel->length);
    const int64_t groups = ceil_div(pass->geometry.lines, kernel->shape.tile);
    const int64_t points = ceil_div(groups, target->compute_units) *
                           min64(kernel->shape.tile, pass->geometry.lines) * kernel->length;
    return LAUNCH_CYCLES + (double)points * point_cycles(kernel);
}
