/* Times are in clock cycles. Memory and arithmetic add up, since a core does one after the other.
 */
#include "plan/lanes.h"

#include <math.h>
#include <stdlib.h>

enum {
    MOST_LOCAL_BYTES = 2 << 20,
    PAGE_BYTES = 4096,
    REMEMBERED_PAGES = 2048, /* about as many as a core keeps the addresses of */
    LARGEST_BUTTERFLY = 9,
    LAUNCH_CYCLES = 40000,
};

/* For one bunch, unless they say otherwise. */
static const struct {
    double memory;    /* to or from memory, in a row */
    double column;    /* more in a column, which is not asked for during the stages */
    double new_page;  /* more again, for each run of a column that starts a page */
    double lane;      /* one lane through a map */
    double stage;     /* to and from the nearest cache */
    double level;     /* of radix 2 */
    double term;      /* of a butterfly by sums */
    double twiddles;  /* between passes */
    double across;    /* the lanes, with the twiddles after that */
    double lane_root; /* for each of about twice the square root of the length */
    double crowding;  /* as the tile comes to fill the core's own cache */
    double line;      /* for finding one line */
    double group;
} model = {
    .memory = 16,
    .column = 8,
    .new_page = 30,
    .lane = 5,
    .stage = 2,
    .level = 1.2,
    .term = 0.7,
    .twiddles = 6,
    .across = 11,
    .lane_root = 8,
    .crowding = 20,
    .line = 12,
    .group = 300,
};

/* OpenCL gives a CPU about as much local memory as a core has cache of its own. */
static int64_t room(const struct target *target)
{
    return min64(target->local_bytes, MOST_LOCAL_BYTES) / BUNCH_BYTES;
}

int64_t clf_longest_lane_line(const struct target *target)
{
    return room(target) - 1;
}

/* A line has a spare slot after each block, and one for a fold. An odd pitch spreads a column over
 * the cache's sets. */
static int pitch_of(const struct kernel *kernel)
{
    const int blocks = kernel->shape.radix_count > 1 ? kernel->shape.radices[0] : 0;
    return (kernel->length + blocks + 1) | 1;
}

/* The bunches that hold a side's rows as they are stored. 0 unless it has rows of single reals. */
static int64_t row_bunches(const struct pass *pass, enum side side)
{
    const struct map *map = &pass->kernel.maps[side];
    const struct geometry *geometry = &pass->geometry;
    if (map->partial || llabs(geometry->stride[side]) != 1)
        return 0;
    if (map->view == DIRECT)
        return map->storage == REAL ? ceil_div(geometry->length[side], 2) : 0;
    return ceil_div(geometry->reals, 2);
}

/* Such rows pass through what room the tile leaves, or else are gathered. */
static int spare_bunches(const struct pass *pass, const struct target *target)
{
    const struct kernel *kernel = &pass->kernel;
    const int64_t tile = (int64_t)kernel->shape.tile / clf_lanes(kernel->precision);
    const int64_t wanted = max64(row_bunches(pass, INPUT), row_bunches(pass, OUTPUT));
    return tile * pitch_of(kernel) + wanted <= room(target) ? (int)wanted : 0;
}

/* Odd radices come first, and then powers of two up to `even`. 16 is better as 4 times 4. */
static int next_radix(int length, int even)
{
    int odd_part = length;
    while (odd_part % 2 == 0)
        odd_part /= 2;
    if (odd_part > 1)
        return odd_part % 9 == 0 ? 9 : (int)clf_smallest_prime(odd_part);
    return length < even || length == 16 ? (int)min64(length, 4) : even;
}

/* False if that takes too many stages. */
static bool choose_radices(struct kernel *kernel, int even)
{
    struct shape *shape = &kernel->shape;
    *shape = (struct shape){.group_size = 1};
    int left = kernel->copies ? 1 : kernel->length;
    for (; left > 1 && shape->radix_count < MAX_RADICES;
         left /= shape->radices[shape->radix_count++])
        shape->radices[shape->radix_count] = next_radix(left, even);
    return left == 1;
}

/* A new page costs little while a core remembers all of them. */
static double forgotten_share(const struct pass *pass)
{
    const double bytes =
        (double)pass->geometry.lines * pass->kernel.length * complex_bytes(pass->kernel.precision);
    return fmin(1, bytes / PAGE_BYTES / REMEMBERED_PAGES);
}

static double side_cycles(const struct pass *pass, enum side side, int bunches)
{
    const struct map *map = &pass->kernel.maps[side];
    const int lanes = clf_lanes(pass->kernel.precision);
    const bool is_dense =
        (!map->partial || map->packing == PLAIN) && map->view == DIRECT && map->storage != REAL;
    const double apart =
        (double)llabs(clf_pass_point_step(pass, side)) * (double)real_bytes(pass->kernel.precision);
    const double new_pages = fmin(1, apart / PAGE_BYTES) / bunches * forgotten_share(pass);
    const double column = map->by_column ? model.column + model.new_page * new_pages : 0;
    return (model.memory + column) * (map->chirped ? 0.5 : 1) + (is_dense ? 0 : model.lane * lanes);
}

static double stage_cycles(const struct kernel *kernel)
{
    double cycles = 0;
    for (int i = 0; i < kernel->shape.radix_count; i++) {
        const int radix = kernel->shape.radices[i];
        const bool by_sums = radix > LARGEST_BUTTERFLY && clf_smallest_prime(radix) == radix;
        cycles += model.stage + (by_sums ? model.term * radix : model.level * log2(radix));
    }
    return cycles * (1 + kernel->convolves);
}

static double estimate(const struct pass *pass, const struct target *target)
{
    const struct kernel *kernel = &pass->kernel;
    const int lanes = clf_lanes(kernel->precision), bunches = kernel->shape.tile / lanes;
    const double filled = (double)(bunches * pitch_of(kernel)) / (double)room(target);
    const double twiddles = kernel->crosses_lanes
                                ? model.across
                                : kernel->twiddled * (model.twiddles + 2 * model.lane_root * lanes /
                                                                           sqrt(kernel->length));
    const double each = side_cycles(pass, INPUT, bunches) + side_cycles(pass, OUTPUT, bunches) +
                        stage_cycles(kernel) + twiddles + model.crowding * filled;
    const double group = model.group + bunches * (model.line * lanes + each * kernel->length);
    const int64_t groups = ceil_div(pass->geometry.lines, kernel->shape.tile);
    /* At worst, one core starts the last group as the others run out of work. */
    return LAUNCH_CYCLES + ((double)(groups - 1) / target->compute_units + 1) * group;
}

int clf_list_lane_shapes(const struct pass *pass, const struct target *target,
                         struct candidate candidates[MAX_LANE_SHAPES])
{
    struct pass shaped = *pass;
    struct kernel *kernel = &shaped.kernel;
    const int lanes = clf_lanes(kernel->precision);
    int count = 0;
    if (kernel->crosses_lanes && pass->geometry.loops[0].step[DIGIT] == 0)
        return 0; /* other lines lie closer together */
    const int least_even = kernel->length % 8 == 0 && !kernel->copies ? 4 : 8;
    for (int even = 8; even >= least_even && choose_radices(kernel, even); even /= 2) {
        const int64_t most = min64(min64(MAX_BUNCHES, room(target) / pitch_of(kernel)),
                                   2 * ceil_div(pass->geometry.lines, lanes) - 1);
        for (int bunches = 1; bunches <= most; bunches *= 2) {
            kernel->shape.tile = bunches * lanes;
            candidates[count++] = (struct candidate){kernel->shape, estimate(&shaped, target)};
        }
    }
    return count;
}

void clf_apply_lane_shape(struct pass *pass, const struct shape *shape, const struct target *target)
{
    struct kernel *kernel = &pass->kernel;
    kernel->in_lanes = true;
    for (enum side side = INPUT; side <= OUTPUT;
         side++) { /* the kernel sees for itself what is dense */
        struct map *map = &kernel->maps[side];
        map->contiguous &= map->storage != INTERLEAVED;
        map->storage = map->storage == INTERLEAVED ? PLANAR : map->storage;
    }
    kernel->shape = *shape;
    kernel->shape.pitches[INPUT] = pitch_of(kernel);
    kernel->shape.spare_bunches = spare_bunches(pass, target);
    kernel->shape.exchange_points =
        pitch_of(kernel) * shape->tile + kernel->shape.spare_bunches * clf_lanes(kernel->precision);
    struct table table = {.n = kernel->length, .factor_count = shape->radix_count};
    for (int i = 0; i < shape->radix_count; i++)
        table.factors[i] = shape->radices[i];
    pass->tables[SLOT_TWIDDLES] = pass->tables[SLOT_ORDER] = table;
    pass->tables[SLOT_TWIDDLES].kind = shape->radix_count > 0 ? LANE_ROOTS : NO_TABLE;
    pass->tables[SLOT_ORDER].kind = LANE_SLOTS;
    if (kernel->crosses_lanes)
        pass->tables[SLOT_DIGIT_ROOTS] =
            (struct table){.kind = PRODUCT_ROOTS,
                           .factor_count = 2,
                           .factors = {kernel->length, clf_lanes(kernel->precision)}};
    kernel->slots = ~(1U << SLOT_MIRROR_TWIDDLES);
}
