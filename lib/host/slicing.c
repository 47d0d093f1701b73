#include "host/slicing.h"

#include "core/factor.h"
#include "host/stream.h"

/* Shorter runs of a caller's array are copied well below the speed of memory. */
enum { WANTED_RUN_BYTES = 4096 };

/* A smaller array is still in the cache when it is next read. */
enum { MIN_STREAMED_BYTES = 1 << 20 };

/* The shortest block of a loop that leaves long runs on both sides. */
static int64_t block_for_long_runs(const struct problem *problem, int loop)
{
    struct problem packed;
    struct packing packings[2];
    clf_pack_problem(problem, &packed, packings);
    const int64_t run = WANTED_RUN_BYTES / (int64_t)real_bytes(problem->precision);
    int64_t block = 1;
    for (enum side side = INPUT; side <= OUTPUT; side++)
        if (packed.loops.dims[loop].stride[side] > 0)
            block = max64(block, ceil_div(run, packed.loops.dims[loop].stride[side]));
    return block;
}

/* Blocks are as even as they can be. */
static int64_t choose_block(const struct problem *problem, int loop, struct slice_limits limits)
{
    struct problem one = *problem;
    one.loops.dims[loop].n = 1;
    const int64_t each = (int64_t)clf_packed_bytes(&one), n = problem->loops.dims[loop].n;
    const int64_t for_runs =
        min64(block_for_long_runs(problem, loop), (int64_t)limits.most_bytes / each);
    const int64_t block = max64(1, max64((int64_t)limits.wanted_bytes / each, for_runs));
    return ceil_div(n, ceil_div(n, block));
}

/* Cuts loops from the outermost on, and returns the one that is left in blocks, or -1. */
static int cut_loops(struct problem *problem, struct slice_limits limits, struct tensor *steps)
{
    for (int i = problem->loops.rank - 1; i >= 0; i--) {
        if (clf_packed_bytes(problem) <= limits.wanted_bytes)
            break;
        struct dim *loop = &problem->loops.dims[i];
        const int64_t block = choose_block(problem, i, limits);
        const struct dim step = {ceil_div(loop->n, block),
                                 {block * loop->stride[INPUT], block * loop->stride[OUTPUT]}};
        loop->n = block;
        clf_tensor_append(steps, step);
        steps->dims[steps->rank - 1] = steps->dims[0];
        steps->dims[0] = step;
        if (block > 1)
            return i;
    }
    return -1;
}

static struct holes find_holes(const struct dim *block, int64_t whole_n,
                               const struct packing *packing)
{
    const size_t each = (size_t)block->stride[packing->side] * packing->real_bytes;
    if (each == 0) /* repeated input */
        return (struct holes){packing->bytes, packing->bytes};
    return (struct holes){(size_t)block->n * each, (size_t)((whole_n - 1) % block->n + 1) * each};
}

bool clf_can_slice(const struct problem *problem)
{
    return problem->placement == OUT_OF_PLACE || clf_problem_keeps_lines_apart(problem);
}

void clf_slice(const struct problem *problem, struct slice_limits limits, struct slicing *slicing,
               struct problem *slice)
{
    struct problem part = *problem;
    slicing->steps.rank = 0;
    const int cut = clf_can_slice(problem) ? cut_loops(&part, limits, &slicing->steps) : -1;
    slicing->count = (size_t)clf_tensor_size(&slicing->steps);
    clf_pack_problem(&part, slice, slicing->packings);
    for (enum side side = INPUT; side <= OUTPUT; side++) {
        struct packing *packing = &slicing->packings[side];
        packing->streams = packing->bytes * slicing->count >= MIN_STREAMED_BYTES;
        slicing->holes[side] =
            cut < 0 ? (struct holes){packing->bytes, packing->bytes}
                    : find_holes(&slice->loops.dims[cut], problem->loops.dims[cut].n, packing);
    }
    clf_tensor_merge(&slice->loops, OUTPUT);
}

static struct holes holes_of(const struct slicing *slicing, enum side side, size_t slice)
{
    const size_t bytes = slicing->packings[side].bytes;
    const bool is_last_block =
        slicing->steps.rank > 0 && (int64_t)(slice + 1) % slicing->steps.dims[0].n == 0;
    return is_last_block ? slicing->holes[side] : (struct holes){bytes, bytes};
}

size_t clf_slice_bytes(const struct slicing *slicing, enum side side, size_t slice)
{
    const struct holes holes = holes_of(slicing, side, slice);
    return slicing->packings[side].bytes - (holes.period - holes.filled);
}

ptrdiff_t clf_slice_offset(const struct slicing *slicing, enum side side, size_t slice)
{
    return clf_tensor_offset(&slicing->steps, side, (int64_t)slice) *
           (ptrdiff_t)slicing->packings[side].real_bytes;
}

void clf_slice_copy(const struct slicing *slicing, enum side side, size_t slice,
                    void *const arrays[ARRAY_COUNT], char *window, size_t start, size_t bytes)
{
    const struct packing *packing = &slicing->packings[side];
    const size_t first = array_of(side);
    void *moved[ARRAY_COUNT] = {NULL};
    for (size_t array = first; array < first + packing->parts; array++)
        moved[array] = (char *)arrays[array] + clf_slice_offset(slicing, side, slice);

    const struct holes holes = holes_of(slicing, side, slice);
    for (size_t at = start, end = start + bytes; at < end; at += holes.period - at % holes.period) {
        const size_t stop = least(end, at - at % holes.period + holes.filled);
        if (at < stop)
            clf_packing_copy(packing, moved, window + (at - start), at, stop - at);
    }
    clf_stream_fence();
}
