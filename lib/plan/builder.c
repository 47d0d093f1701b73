#include "plan/builder.h"

#include "core/factor.h"
#include "plan/general.h"
#include "plan/shape.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* Reals; starts each array in scratch on a cache line. */
enum { SCRATCH_ALIGNMENT = 64 };

struct region clf_builder_scratch(struct builder *builder, struct tensor *elements, enum side side,
                                  bool is_real)
{
    const int64_t start = builder->scratch_floor;
    const int64_t end = start + clf_tensor_pack(elements, side, is_real ? 1 : 2);
    const int64_t bytes = end * (int64_t)real_bytes(builder->problem->precision);
    builder->scratch_floor = ceil_div(end, SCRATCH_ALIGNMENT) * SCRATCH_ALIGNMENT;
    builder->schedule.scratch_bytes = max64(builder->schedule.scratch_bytes, bytes);
    return (struct region){{ARRAY_SCRATCH, ARRAY_SCRATCH}, {start, start + 1}, is_real, false};
}

struct region clf_region_of_side(const struct problem *problem, enum side side)
{
    const enum array real = array_of(side);
    const enum array imag = real + 1;
    const bool called = problem->called[side];
    if (!clf_problem_side_is_complex(problem, side))
        return (struct region){{real, real}, {0, 0}, true, called};
    if (problem->split)
        return (struct region){{real, imag}, {0, 0}, false, called};
    return (struct region){{real, real}, {0, 1}, false, called};
}

struct pass clf_pass_between(struct region from, struct region to, int length)
{
    struct pass pass = {.kernel.length = length, .geometry = {.sign = {1, 1}, .mirror_period = 1}};
    const struct region regions[] = {from, to};
    for (enum side side = INPUT; side <= OUTPUT; side++) {
        pass.kernel.maps[side].storage = regions[side].is_real ? REAL : PLANAR;
        for (enum part part = REAL_PART; part <= IMAG_PART; part++) {
            pass.arrays[side][part] = regions[side].arrays[part];
            pass.geometry.start[side][part] = regions[side].start[part];
        }
    }
    return pass;
}

void clf_pass_add_loop(struct pass *pass, struct loop loop)
{
    assert(pass->loop_count < MAX_LOOPS);
    if (loop.n > 1)
        pass->geometry.loops[pass->loop_count++] = loop;
}

/* A step of 0 rereads one place, which gives a tile nothing to gain. */
static int64_t distance(int64_t step)
{
    return step == 0 ? INT64_MAX : llabs(step);
}

static int64_t line_distance(const struct pass *pass, enum side side, const struct loop *loop)
{
    return distance(clf_pass_line_step(pass, side, loop));
}

static void sort_loops(struct pass *pass, enum side side)
{
    struct loop *loops = pass->geometry.loops;
    for (int i = 1; i < pass->loop_count; i++) {
        const struct loop loop = loops[i];
        int at = i;
        for (;
             at > 0 && line_distance(pass, side, &loops[at - 1]) > line_distance(pass, side, &loop);
             at--)
            loops[at] = loops[at - 1];
        loops[at] = loop;
    }
}

static bool continues(const struct loop *inner, const struct loop *outer)
{
    for (int i = 0; i < COORDINATE_COUNT; i++)
        if (outer->step[i] != inner->n * inner->step[i])
            return false;
    return true;
}

static void merge_loops(struct pass *pass)
{
    struct loop *loops = pass->geometry.loops;
    int kept = 0;
    for (int i = 0; i < pass->loop_count; i++) {
        if (kept > 0 && continues(&loops[kept - 1], &loops[i]))
            loops[kept - 1].n *= loops[i].n;
        else
            loops[kept++] = loops[i];
    }
    if (kept == 0)
        loops[kept++] = (struct loop){.n = 1};
    pass->loop_count = kept;
}

static bool prefers_columns(const struct pass *pass, enum side side)
{
    return pass->loop_count > 0 && line_distance(pass, side, &pass->geometry.loops[0]) <
                                       distance(clf_pass_point_step(pass, side));
}

/* A tile takes neighbouring values of the first loop, so that loop is the tightest of a side
 * that is read or written by column. */
static void arrange_loops(struct pass *pass)
{
    sort_loops(pass, INPUT);
    if (!prefers_columns(pass, INPUT) || pass->kernel.length == 1)
        sort_loops(pass, OUTPUT);
    merge_loops(pass);
    pass->kernel.loop_count = (int)min64(pass->loop_count, MAX_KERNEL_LOOPS);
    pass->geometry.lines = 1;
    for (int i = 0; i < pass->kernel.loop_count; i++)
        pass->geometry.lines *= pass->geometry.loops[i].n;
}

static bool is_interleaved(const struct pass *pass, enum side side, bool aligned)
{
    const enum array *arrays = pass->arrays[side];
    const int64_t *start = pass->geometry.start[side];
    int64_t offsets =
        start[REAL_PART] | pass->geometry.stride[side] | pass->geometry.sheaf_step[side];
    for (int i = 0; i < pass->loop_count; i++)
        offsets |= pass->geometry.loops[i].step[side];
    return (aligned || arrays[REAL_PART] == ARRAY_SCRATCH) && offsets % 2 == 0 &&
           arrays[IMAG_PART] == arrays[REAL_PART] && start[IMAG_PART] == start[REAL_PART] + 1;
}

static void choose_access(struct pass *pass, enum side side, const struct problem *problem)
{
    struct map *map = &pass->kernel.maps[side];
    if (problem->callbacks && problem->called[side] &&
        pass->arrays[side][REAL_PART] == array_of(side)) {
        map->callee =
            clf_problem_side_is_complex(problem, side) ? CALLS_WITH_COMPLEX : CALLS_WITH_REALS;
        pass->kernel.callbacks = problem->callbacks;
    } else if (map->storage == PLANAR && is_interleaved(pass, side, problem->aligned)) {
        map->storage = INTERLEAVED;
    }
    map->contiguous = pass->geometry.stride[side] == (map->storage == INTERLEAVED ? 2 : 1);
    map->by_column = prefers_columns(pass, side);
    /* Columns can be taken in any order, so only a sheaf is a reason to park them. */
    if (map->by_column && !(pass->kernel.sheaf.lines > 0 && pass->kernel.sheaf.side == side))
        map->parked = 0;
}

/* Bounds every index that the kernel forms, with room for a tile's spare lines. */
static bool needs_wide_indices(const struct pass *pass)
{
    const struct geometry *geometry = &pass->geometry;
    int64_t largest = max64(geometry->lines, 2 * pass->tables[SLOT_ROOTS].n);
    for (enum side side = INPUT; side <= OUTPUT; side++) {
        int64_t reach = (pass->kernel.length + 1) * llabs(clf_pass_point_step(pass, side)) +
                        pass->kernel.sheaf.lines * llabs(geometry->sheaf_step[side]);
        for (int i = 0; i < pass->loop_count; i++) {
            const struct loop *loop = &geometry->loops[i];
            reach += (loop->n - 1) * llabs(clf_pass_line_step(pass, side, loop));
        }
        const int64_t length = max64(geometry->length[side], geometry->reals);
        largest = max64(largest, max64(reach + length * llabs(geometry->stride[side]), 4 * length));
    }
    return largest > INT32_MAX - (1 << 20);
}

static void take_scale(struct builder *builder, struct pass *pass)
{
    pass->kernel.scaled = builder->scale != 1;
    if (pass->kernel.precision == DOUBLE)
        pass->geometry.scale.as_double = builder->scale;
    else
        pass->geometry.scale.as_float = (float)builder->scale;
    builder->scale = 1;
}

/* Returns the cost. */
static double specialise(struct builder *builder, struct pass *pass)
{
    const struct word wanted = clf_recipe_take(&builder->preference.recipe);
    struct candidate best;
    if (!clf_find_shape(pass, builder->target, &wanted, &best) &&
        clf_rank_shapes(pass, builder->target, &best, 1) == 0)
        return INFINITY;
    if (!builder->trial)
        clf_apply_shape(pass, &best.shape, builder->target);
    return best.cost;
}

void clf_builder_add(struct builder *builder, struct pass *pass)
{
    if (isinf(builder->cost))
        return;
    pass->kernel.precision = builder->problem->precision;
    take_scale(builder, pass);
    arrange_loops(pass);
    choose_access(pass, INPUT, builder->problem);
    choose_access(pass, OUTPUT, builder->problem);
    pass->kernel.wide =
        needs_wide_indices(pass) ||
        (pass->kernel.filters && clf_spectrum_size(builder->problem) > INT32_MAX / 4);

    pass->job = builder->job;
    pass->route = builder->route;
    pass->kernel.general = builder->preference.general;
    builder->cost += clf_plans_for_general_gpu_kernel(builder)
                         ? clf_make_general(pass, builder->target)
                         : specialise(builder, pass);
    if (!builder->trial)
        builder->out_of_memory |= !clf_schedule_append(&builder->schedule, pass);
}
