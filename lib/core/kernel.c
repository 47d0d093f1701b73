#include "core/kernel.h"

#include "core/factor.h"

enum { FEWEST_NEIGHBOURS = 16 };

static struct stage radix_stage(const struct kernel *kernel, int radix, int done)
{
    return (struct stage){.radix = radix,
                          .butterflies = kernel->length / radix,
                          .done = done,
                          .spacing = done,
                          .by_column = kernel->maps[INPUT].by_column};
}

/* The last butterflies of a transform leave in each work-item just the points that a first
 * butterfly of that radix needs, so the second transform starts with no exchange. */
static int append_mirror(const struct kernel *kernel, struct stage *stages, int count)
{
    struct stage *turn = &stages[count - 1];
    turn->turns = true;
    turn->spacing = 1;
    int done = turn->radix;
    for (int i = kernel->shape.radix_count - 2; i >= 0; i--) {
        stages[count] = radix_stage(kernel, kernel->shape.radices[i], done);
        stages[count++].mirrored = true;
        done *= kernel->shape.radices[i];
    }
    return count;
}

static struct stage fold_stage(const struct kernel *kernel)
{
    const int points = kernel->maps[OUTPUT].chirped ? (kernel->length + 1) / 2 : kernel->length;
    return (struct stage){.radix = 2, .butterflies = points / 2 + 1, .folds = true};
}

int clf_kernel_stages(const struct kernel *kernel, struct stage stages[MAX_STAGES])
{
    int count = 0;
    for (int done = 1; count < kernel->shape.radix_count; count++) {
        stages[count] = radix_stage(kernel, kernel->shape.radices[count], done);
        done *= kernel->shape.radices[count];
    }
    if (kernel->convolves)
        count = append_mirror(kernel, stages, count);
    if (kernel->maps[OUTPUT].packing == FOLDED && !kernel->maps[OUTPUT].partial)
        stages[count++] = fold_stage(kernel);
    /* Taking the last stage in the store's order is all that a transposition costs. */
    if (count > 1)
        stages[count - 1].by_column = kernel->maps[OUTPUT].by_column;
    return count;
}

int clf_sheaf_radix(const struct kernel *kernel, int step)
{
    const int first = kernel->sheaf.lines > 0 ? kernel->shape.sheaf_radix : 1;
    return step == 0 ? first : clf_sheaf_lines(kernel) / first;
}

int clf_parked_stages(const struct kernel *kernel, enum side side, struct stage stages[2])
{
    const struct map *map = &kernel->maps[side];
    const bool crosses = kernel->sheaf.lines > 0 && kernel->sheaf.side == side;
    const int first = crosses ? kernel->shape.sheaf_radix : 1;
    const int radices[] = {first, crosses ? kernel->sheaf.lines / first : 1};
    const int count = map->parked == 0 ? 0 : radices[1] > 1 ? 2 : 1;
    for (int i = 0; i < count; i++)
        stages[i] = (struct stage){.radix = radices[i],
                                   .butterflies = (int)ceil_div(map->parked, radices[i]),
                                   .done = 1,
                                   .by_column = map->by_column};
    return count;
}

/* Not if that would leave too few neighbours on a row. */
bool clf_stays_with_a_sheaf(const struct kernel *kernel, enum side side)
{
    const int width = clf_kernel_width(kernel), items = kernel->shape.group_size;
    return kernel->maps[side].parked && !kernel->maps[side].by_column && items % width == 0 &&
           items / width >= FEWEST_NEIGHBOURS;
}

int clf_stage_rounds(const struct stage *stage, const struct shape *shape)
{
    return (int)ceil_div((int64_t)stage->butterflies * shape->tile, shape->group_size);
}
