#include "host/slicing.h"

#include "core/factor.h"

static size_t step_bytes(const struct dim *loop, const struct packing *packing)
{
    return (size_t)loop->stride[packing->side] * packing->real_bytes;
}

static bool is_outermost(const struct dim *loop, const struct packing *packing)
{
    return (size_t)loop->n * step_bytes(loop, packing) == packing->bytes;
}

struct slicing clf_slice(const struct problem *problem, struct problem *packed,
                         const struct packing packings[2], size_t wanted_bytes)
{
    const struct slicing whole = {1, {packings[INPUT].bytes, packings[OUTPUT].bytes}};
    if (packed->loops.rank == 0 ||
        (problem->placement != OUT_OF_PLACE && !clf_problem_keeps_lines_apart(problem)))
        return whole;
    struct dim *loop = &packed->loops.dims[packed->loops.rank - 1];
    if (!is_outermost(loop, &packings[INPUT]) || !is_outermost(loop, &packings[OUTPUT]))
        return whole;

    const size_t steps[] = {step_bytes(loop, &packings[INPUT]),
                            step_bytes(loop, &packings[OUTPUT])};
    const int64_t step = max64((int64_t)steps[INPUT], (int64_t)steps[OUTPUT]);
    const int64_t count = ceil_div(loop->n, max64(1, (int64_t)wanted_bytes / step));
    loop->n = ceil_div(loop->n, count);
    const size_t each = (size_t)loop->n;
    clf_tensor_merge(&packed->loops, OUTPUT);
    return (struct slicing){(size_t)count, {each * steps[INPUT], each * steps[OUTPUT]}};
}
