#include "placement.h"

static void *part_of(void *const arrays[ARRAY_COUNT], enum side side, int part)
{
    return (arrays + array_of(side))[part];
}

struct footprint clf_footprint(const struct problem *problem)
{
    const int64_t width = (int64_t)real_bytes(problem->precision);
    struct footprint footprint = {0};
    if (clf_problem_is_empty(problem))
        return footprint;
    for (enum side side = INPUT; side <= OUTPUT; side++) {
        const struct span reals = clf_problem_span(problem, side);
        footprint.parts[side] = clf_problem_parts(problem, side);
        footprint.bytes[side] = (struct span){reals.low * width, (reals.high + 1) * width - 1};
    }
    return footprint;
}

static bool starts_alike(const struct footprint *footprint, void *const arrays[ARRAY_COUNT])
{
    if (footprint->parts[INPUT] != footprint->parts[OUTPUT])
        return false;
    for (int part = 0; part < footprint->parts[INPUT]; part++)
        if (part_of(arrays, INPUT, part) != part_of(arrays, OUTPUT, part))
            return false;
    return true;
}

static bool spans_meet(const struct footprint *footprint, const void *in, const void *out)
{
    if (!in != !out) /* a planner's NULL stands for an array somewhere else */
        return false;
    const int64_t shift = (intptr_t)((uintptr_t)out - (uintptr_t)in);
    return shift <= footprint->bytes[INPUT].high - footprint->bytes[OUTPUT].low &&
           shift >= footprint->bytes[INPUT].low - footprint->bytes[OUTPUT].high;
}

/* Arrays that interleave without sharing an element count as overlapping, which is always safe. */
enum placement clf_placement(const struct footprint *footprint, void *const arrays[ARRAY_COUNT])
{
    if (starts_alike(footprint, arrays))
        return IN_PLACE;
    for (int in = 0; in < footprint->parts[INPUT]; in++)
        for (int out = 0; out < footprint->parts[OUTPUT]; out++)
            if (spans_meet(footprint, part_of(arrays, INPUT, in), part_of(arrays, OUTPUT, out)))
                return OVERLAPPING;
    return OUT_OF_PLACE;
}

bool clf_lacks_array(const struct footprint *footprint, void *const arrays[ARRAY_COUNT])
{
    for (enum side side = INPUT; side <= OUTPUT; side++)
        for (int part = 0; part < footprint->parts[side]; part++)
            if (!part_of(arrays, side, part))
                return true;
    return false;
}
