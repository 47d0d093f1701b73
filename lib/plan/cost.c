#include "plan/cost.h"

#include "core/factor.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_RESIDENT = 32, MAX_RESIDENT_ITEMS = 2048, RESERVED_LOCAL_BYTES = 1024 };

struct demands clf_demands(const struct kernel *kernel)
{
    struct stage stages[MAX_STAGES];
    const int count = clf_kernel_stages(kernel, stages);
    struct demands demands = {0, 0};
    for (int i = 0; i < count; i++)
        if (!stages[i].folds)
            demands.points = (int)max64(
                demands.points, stages[i].radix * clf_stage_rounds(&stages[i], &kernel->shape));
    if (count > 1)
        demands.local_bytes =
            (int64_t)kernel->length * kernel->shape.tile * complex_bytes(kernel->precision);
    return demands;
}

int64_t clf_local_share(const struct target *target, int resident)
{
    return (target->local_bytes + RESERVED_LOCAL_BYTES) / resident - RESERVED_LOCAL_BYTES;
}

static double butterfly_operations(int radix)
{
    double operations = 0;
    while (radix > 1) {
        const int prime = (int)clf_smallest_prime(radix);
        operations += prime == 2 ? 2.5 : prime + 2;
        radix /= prime;
    }
    return operations;
}

static double run_bytes(const struct pass *pass, enum side side, const struct stage *stage)
{
    const struct kernel *kernel = &pass->kernel;
    const int64_t columns = min64(kernel->shape.tile, pass->geometry.loops[0].n);
    int64_t run = stage->butterflies;
    if (kernel->maps[side].by_column || kernel->length == 1)
        run = columns;
    else if (stage->radix == 1)
        run = kernel->length * kernel->shape.tile;
    return (double)run * complex_bytes(kernel->precision);
}

double clf_estimate(struct pass *pass, const struct target *target)
{
    struct kernel *kernel = &pass->kernel;
    struct shape *shape = &kernel->shape;
    struct stage stages[MAX_STAGES];
    const int count = clf_kernel_stages(kernel, stages);
    const struct demands demands = clf_demands(kernel);
    const int bytes = complex_bytes(kernel->precision);
    const int registers = demands.points * bytes / 4 * 5 / 4 + 24;
    int64_t resident = min64(MAX_RESIDENT, MAX_RESIDENT_ITEMS / shape->group_size);
    resident = min64(resident, target->registers / (registers * shape->group_size));
    if (resident == 0)
        return INFINITY;
    while (resident > 1 && clf_local_share(target, (int)resident) < demands.local_bytes * 17 / 16)
        resident--;
    shape->resident = (int)resident;
    shape->register_limit =
        (int)min64(255, target->registers / (resident * shape->group_size) / 8 * 8);

    const double points = (double)kernel->length * shape->tile;
    double memory = 0;
    for (enum side side = INPUT; side <= OUTPUT; side++) {
        const double run = run_bytes(pass, side, &stages[side == INPUT ? 0 : count - 1]);
        const double share = kernel->maps[side].chirped ? 0.5 : 1;
        memory += share * points * bytes / 13 * (1 + 600 / (run * run));
    }
    double serial = 0;
    for (int i = 0; i < count; i++) {
        const double per_point =
            (butterfly_operations(stages[i].radix) * (stages[i].turns ? 2 : 1) + 8) * bytes / 8;
        serial += clf_stage_rounds(&stages[i], shape) * (stages[i].radix * per_point + 20);
    }
    const double compute = (serial + 60) * shape->group_size / 128;
    const double groups = (double)ceil_div(pass->geometry.lines, shape->tile);
    const double each = ceil(groups / target->compute_units);
    const double together = fmin((double)resident, each);
    const double alone = 1200 + memory + fmax(compute, 2 * serial) + 60 * count;
    const double wave =
        cbrt(pow(together * memory, 3) + pow(together * compute, 3) + pow(alone, 3) * (1 - 0.0));
    return 4000 + each / together * wave;
}
