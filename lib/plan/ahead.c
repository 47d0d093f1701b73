#include "plan/ahead.h"

#include "core/factor.h"

enum {
    BYTES_AHEAD = 32 << 10, /* for each compute unit: enough to hide a load, and to stay cached */
    UNCACHED_DISTANCES = 4, /* a smaller input is often in the cache already */
};

/* A bound on geometry.elements that the kernel's source determines; 0 if it cannot look ahead. */
static int elements_ahead(const struct pass *pass, const struct target *target)
{
    const struct kernel *kernel = &pass->kernel;
    const struct map *in = &kernel->maps[INPUT];
    if (!target->prefetches || pass->geometry.elements == 0 || in->callee != UNCALLED ||
        (in->partial && in->view != DIRECT))
        return 0;
    const int points = in->chirped ? (kernel->length + 1) / 2 : kernel->length;
    return in->view != DIRECT ? 2 * points : points;
}

static int64_t line_bytes(const struct pass *pass)
{
    const struct kernel *kernel = &pass->kernel;
    const struct map *in = &kernel->maps[INPUT];
    const int64_t elements =
        in->partial ? kernel->length / (in->chirped ? 2 : 1) : pass->geometry.elements;
    return max64(elements, 1) * clf_sheaf_lines(kernel) * (int64_t)real_bytes(kernel->precision) *
           (in->storage == REAL ? 1 : 2);
}

static int64_t lines_ahead(const struct pass *pass, const struct target *target)
{
    return ceil_div((int64_t)BYTES_AHEAD * target->compute_units, line_bytes(pass));
}

bool clf_can_look_ahead(const struct pass *pass, const struct target *target)
{
    return elements_ahead(pass, target) > 0 &&
           pass->geometry.lines > UNCACHED_DISTANCES * lines_ahead(pass, target);
}

void clf_set_distance_ahead(struct pass *pass, const struct target *target)
{
    struct kernel *kernel = &pass->kernel;
    kernel->elements_ahead = elements_ahead(pass, target);
    pass->geometry.groups_ahead =
        kernel->shape.looks_ahead ? ceil_div(lines_ahead(pass, target), clf_kernel_width(kernel))
                                  : 0;
}
