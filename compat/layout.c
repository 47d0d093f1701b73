#include "layout.h"

#include <stdlib.h>

/* An overflow saturates, so that the problem's limit on strides refuses it. */
static int64_t multiply(int64_t a, int64_t b)
{
    int64_t product = 0;
    return __builtin_mul_overflow(a, b, &product) ? INT64_MAX : product;
}

/* The length of the last axis in memory, where the caller gave no enclosing array. */
static int64_t default_row(const struct problem *problem, enum side side, int64_t n, bool in_place)
{
    if (!clf_problem_is_real(problem))
        return n;
    if (clf_problem_side_is_complex(problem, side))
        return n / 2 + 1;
    return in_place ? 2 * (n / 2 + 1) : n;
}

static void read_many(const struct layout *layout, const struct problem *problem, bool in_place,
                      struct dim *dims, struct dim *loop)
{
    const int *n = layout->many.n;
    const int last = layout->rank - 1;
    loop->n = layout->many.howmany;
    for (enum side side = INPUT; side <= OUTPUT; side++) {
        const struct embedding embedding = layout->many.sides[side];
        int64_t stride = embedding.stride;
        for (int i = last; i >= 0; i--) {
            dims[i].n = n[i];
            dims[i].stride[side] = stride;
            const int64_t plain = i == last ? default_row(problem, side, n[i], in_place) : n[i];
            stride = multiply(stride, embedding.lengths ? embedding.lengths[i] : plain);
        }
        loop->stride[side] = embedding.distance;
    }
}

static void read_guru(const fftw_iodim *given, int rank, struct dim *dims)
{
    for (int i = 0; i < rank; i++)
        dims[i] = (struct dim){given[i].n, {given[i].is, given[i].os}};
}

static void read_guru64(const fftw_iodim64 *given, int rank, struct dim *dims)
{
    for (int i = 0; i < rank; i++)
        dims[i] = (struct dim){given[i].n, {given[i].is, given[i].os}};
}

/* FFTW counts the strides of an interleaved array in complex numbers. */
static void count_in_reals(const struct problem *problem, struct dim *dims, size_t count)
{
    for (enum side side = INPUT; side <= OUTPUT; side++)
        if (clf_problem_side_is_complex(problem, side) && !problem->split)
            for (size_t i = 0; i < count; i++)
                dims[i].stride[side] = multiply(dims[i].stride[side], 2);
}

static bool set_r2r_layout(const struct layout *layout, const struct dim *dims,
                           struct problem *problem, struct error *error)
{
    enum r2r_kind *kinds = calloc((size_t)layout->rank + 1, sizeof *kinds);
    if (!kinds)
        return clf_fail(error, "out of memory");
    for (int i = 0; i < layout->rank; i++)
        kinds[i] = (enum r2r_kind)layout->kinds[i];
    const bool valid = clf_problem_set_r2r_layout(problem, dims, kinds, layout->rank,
                                                  dims + layout->rank, layout->loop_rank, error);
    free(kinds);
    return valid;
}

bool clf_layout_to_problem(const struct layout *layout, const struct call *call,
                           struct problem *problem, struct error *error)
{
    *problem =
        (struct problem){.precision = call->precision, .kind = call->kind, .split = call->split};
    if (layout->rank < 0 || layout->loop_rank < 0)
        return clf_fail(error, "a rank must not be negative");

    /* Any rank is legal, as long as most lengths are 1. */
    const size_t count = (size_t)layout->rank + (size_t)layout->loop_rank;
    struct dim *dims = calloc(count + 1, sizeof *dims);
    if (!dims)
        return clf_fail(error, "out of memory");
    struct dim *loops = dims + layout->rank;

    switch (layout->form) {
    case LAYOUT_MANY:
        read_many(layout, problem, call->arrays[ARRAY_IN] == call->arrays[ARRAY_OUT], dims, loops);
        break;
    case LAYOUT_GURU:
        read_guru(layout->guru.dims, layout->rank, dims);
        read_guru(layout->guru.loops, layout->loop_rank, loops);
        break;
    case LAYOUT_GURU64:
        read_guru64(layout->guru64.dims, layout->rank, dims);
        read_guru64(layout->guru64.loops, layout->loop_rank, loops);
        break;
    }
    count_in_reals(problem, dims, count);
    const bool valid =
        call->kind == REAL_TO_REAL
            ? set_r2r_layout(layout, dims, problem, error)
            : clf_problem_set_layout(problem, dims, layout->rank, loops, layout->loop_rank, error);
    free(dims);
    return valid;
}
