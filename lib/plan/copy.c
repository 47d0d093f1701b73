/* Copies between any two layouts, by tiles where they are transposed. */
#include "core/factor.h"
#include "plan/builder.h"

#include <stdlib.h>

/* Points in a transposed tile's line: whole cache lines in either precision. */
enum { TILE_LENGTH = 32 };

static struct loop loop_over(struct dim dim)
{
    return (struct loop){dim.n, {dim.stride[INPUT], dim.stride[OUTPUT]}};
}

/* Whether the output's tightest dim is not the input's. */
static bool is_transposed(const struct tensor *by_output)
{
    for (int i = 1; i < by_output->rank; i++) {
        const int64_t stride = llabs(by_output->dims[i].stride[INPUT]);
        if (stride != 0 && stride < llabs(by_output->dims[0].stride[INPUT]))
            return true;
    }
    return false;
}

/* Cuts a dim into lines, of which the last may overhang. */
static void cut_into_lines(struct pass *pass, struct dim dim)
{
    int length = 2;
    while (length < dim.n && length < TILE_LENGTH)
        length *= 2;
    pass->kernel.length = length;
    pass->geometry.position_step = 1;
    for (enum side side = INPUT; side <= OUTPUT; side++) {
        pass->kernel.maps[side].partial = pass->kernel.maps[side].bounded = true;
        pass->geometry.stride[side] = dim.stride[side];
        pass->geometry.length[side] = dim.n;
    }
    clf_pass_add_loop(pass, (struct loop){ceil_div(dim.n, length), {[POSITION] = length}});
}

void clf_add_copy(struct builder *builder, struct region from, struct region to,
                  const struct tensor *elements)
{
    struct tensor merged = *elements;
    clf_tensor_merge(&merged, OUTPUT);
    struct pass pass = clf_pass_between(from, to, 1);
    pass.kernel.copies = true;
    const bool transposed = is_transposed(&merged);
    if (transposed)
        cut_into_lines(&pass, merged.dims[0]);
    for (int i = transposed ? 1 : 0; i < merged.rank; i++)
        clf_pass_add_loop(&pass, loop_over(merged.dims[i]));
    clf_builder_add(builder, &pass);
}
