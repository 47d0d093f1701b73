#include "stand_in_packed.h"

#include "allocate.h"
#include "delegate_plan.h"

#include <math.h>
#include <stdlib.h>

/* Elements are packed in the order of clf_tensor_offset, with the first dim fastest. */
static void describe_packed(const struct problem *problem, struct axes *axes)
{
    const struct tensor elements[] = {clf_problem_elements(problem, INPUT),
                                      clf_problem_elements(problem, OUTPUT)};
    ptrdiff_t strides[2] = {1, 1};
    for (int i = 0; i < elements[INPUT].rank; i++) {
        const int64_t n = i < axes->rank ? problem->dims.dims[i].n : elements[INPUT].dims[i].n;
        axes->dims[i] = (fftw_iodim64){n, strides[INPUT], strides[OUTPUT]};
        for (enum side side = INPUT; side <= OUTPUT; side++)
            strides[side] *= elements[side].dims[i].n;
    }
    for (int i = 0; i < axes->rank; i++)
        axes->kinds[i] = (fftw_r2r_kind)problem->r2r[i];
}

static void move_real(enum precision precision, void *to, const void *from, double factor)
{
    if (precision == DOUBLE)
        *(double *)to = *(const double *)from * factor;
    else
        *(float *)to = (float)(*(const float *)from * factor);
}

/* Gathers the input, or scatters the output with the gain of the dims that were dropped. */
static void move_side(const struct problem *problem, enum side side,
                      void *const arrays[ARRAY_COUNT], char *packed)
{
    const struct tensor elements = clf_problem_elements(problem, side);
    const int64_t count = clf_tensor_size(&elements);
    const int64_t bytes = (int64_t)real_bytes(problem->precision);
    const int width = clf_problem_width(problem, side);
    const double gain = clf_problem_factor(problem);
    void *const *own = arrays + array_of(side);
    char *const real = own[0], *const imag = problem->split ? own[1] : real + bytes;
    for (int64_t i = 0; i < count; i++) {
        const int64_t offset = clf_tensor_offset(&elements, side, i) * bytes;
        for (int part = 0; part < width; part++, packed += bytes)
            if (side == INPUT)
                move_real(problem->precision, packed, (part ? imag : real) + offset, 1);
            else
                move_real(problem->precision, (part ? imag : real) + offset, packed, gain);
    }
}

static void *allocate_side(const struct problem *problem, enum side side)
{
    const struct tensor elements = clf_problem_elements(problem, side);
    return clf_allocate_aligned((size_t)clf_tensor_size(&elements),
                                (size_t)clf_problem_width(problem, side) *
                                    real_bytes(problem->precision));
}

static bool execute_through(const struct problem *problem, void *const arrays[ARRAY_COUNT],
                            const struct call *packed, struct error *error)
{
    fftw_iodim64 dims[MAX_RANK];
    fftw_r2r_kind kinds[MAX_RANK];
    struct axes axes = {problem->dims.rank, problem->loops.rank, dims, dims + problem->dims.rank,
                        kinds};
    describe_packed(problem, &axes);
    struct delegate_plan plan;
    if (!clf_delegate_plan_create(&plan, &axes, packed, FFTW_ESTIMATE, error))
        return false;
    move_side(problem, INPUT, arrays, packed->arrays[ARRAY_IN]);
    delegate_plan_execute_on(plan, *packed);
    move_side(problem, OUTPUT, arrays, packed->arrays[ARRAY_OUT]);
    clf_delegate_plan_destroy(plan, problem->precision);
    return true;
}

bool clf_execute_packed(const struct problem *problem, void *const arrays[ARRAY_COUNT],
                        struct error *error)
{
    void *in = allocate_side(problem, INPUT), *out = allocate_side(problem, OUTPUT);
    const struct call packed = {
        problem->precision, problem->kind, false, {[ARRAY_IN] = in, [ARRAY_OUT] = out}};
    const bool ok = in && out ? execute_through(problem, arrays, &packed, error)
                              : clf_fail(error, "there is no memory for copies of the arrays");
    free(in);
    free(out);
    return ok;
}
