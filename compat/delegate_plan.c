#include "delegate_plan.h"

#include "delegate.h"

#include <stdlib.h>

/* A problem in the terms of FFTW's guru64 interface. */
struct guru {
    int rank, loop_rank;
    fftw_iodim64 *dims, *loops;
    fftw_r2r_kind *kinds;
};

/* FFTW counts the strides of an interleaved array in complex numbers. */
static void write_dims(const struct problem *problem, const struct tensor *tensor,
                       fftw_iodim64 *dims)
{
    int64_t width[2];
    for (enum side side = INPUT; side <= OUTPUT; side++)
        width[side] = clf_problem_side_is_complex(problem, side) && !problem->split ? 2 : 1;
    for (int i = 0; i < tensor->rank; i++) {
        const struct dim dim = tensor->dims[i];
        dims[i] = (fftw_iodim64){dim.n, dim.stride[INPUT] / width[INPUT],
                                 dim.stride[OUTPUT] / width[OUTPUT]};
    }
}

/* The gain returns as axes of length 1, where a DCT-II gives 2 and a DCT-IV the root of 2. */
static void write_kinds(const struct problem *problem, struct guru *guru)
{
    for (int i = 0; i < problem->dims.rank; i++)
        guru->kinds[i] = (fftw_r2r_kind)problem->r2r[i];
    for (int i = problem->dims.rank, gain = problem->gain; i < guru->rank; i++, gain -= 2) {
        guru->dims[i] = (fftw_iodim64){.n = 1};
        guru->kinds[i] = gain > 1 ? FFTW_REDFT10 : FFTW_REDFT11;
    }
}

static bool translate(const struct problem *problem, struct guru *guru)
{
    guru->rank = problem->dims.rank + (problem->gain + 1) / 2;
    guru->loop_rank = problem->loops.rank;
    guru->dims = calloc((size_t)guru->rank + (size_t)guru->loop_rank + 1, sizeof *guru->dims);
    guru->kinds = calloc((size_t)guru->rank + 1, sizeof *guru->kinds);
    if (!guru->dims || !guru->kinds)
        return false;
    guru->loops = guru->dims + guru->rank;
    write_dims(problem, &problem->dims, guru->dims);
    write_dims(problem, &problem->loops, guru->loops);
    write_kinds(problem, guru);
    return true;
}

static void *call_planner(const struct fftw_core *fftw, const struct problem *problem,
                          const struct guru *guru, void *const arrays[ARRAY_COUNT], unsigned flags)
{
#define AXES guru->rank, guru->dims, guru->loop_rank, guru->loops
    void *in = arrays[ARRAY_IN], *in_imag = arrays[ARRAY_IN_IMAG];
    void *out = arrays[ARRAY_OUT], *out_imag = arrays[ARRAY_OUT_IMAG];
    const int sign = problem->kind == FORWARD ? FFTW_FORWARD : FFTW_BACKWARD;
    switch (problem->kind) {
    case REAL_TO_REAL:
        return fftw->plan_guru64_r2r(AXES, in, out, guru->kinds, flags);
    case REAL_TO_COMPLEX:
        return problem->split ? fftw->plan_guru64_split_dft_r2c(AXES, in, out, out_imag, flags)
                              : fftw->plan_guru64_dft_r2c(AXES, in, out, flags);
    case COMPLEX_TO_REAL:
        return problem->split ? fftw->plan_guru64_split_dft_c2r(AXES, in, in_imag, out, flags)
                              : fftw->plan_guru64_dft_c2r(AXES, in, out, flags);
    default:
        return problem->split ? fftw->plan_guru64_split_dft(AXES, in, in_imag, out, out_imag, flags)
                              : fftw->plan_guru64_dft(AXES, in, out, sign, flags);
    }
#undef AXES
}

bool clf_delegate_plan_create(struct delegate_plan *plan, const struct problem *problem,
                              void *const arrays[ARRAY_COUNT], unsigned flags, struct error *error)
{
    *plan = (struct delegate_plan){.fftw = clf_delegate(problem->precision, LOAD, error)};
    if (!plan->fftw)
        return false;
    struct guru guru;
    const bool translated = translate(problem, &guru);
    if (translated) {
        clf_delegate_lock(problem->precision);
        plan->handle = call_planner(plan->fftw, problem, &guru, arrays, flags);
        clf_delegate_unlock(problem->precision);
    }
    free(guru.dims);
    free(guru.kinds);
    return plan->handle || clf_fail(error, translated ? "FFTW cannot plan it" : "out of memory");
}

void clf_delegate_plan_execute_on(struct delegate_plan plan, const struct call *call)
{
    const struct fftw_core *fftw = plan.fftw;
    void *in = call->arrays[ARRAY_IN], *in_imag = call->arrays[ARRAY_IN_IMAG];
    void *out = call->arrays[ARRAY_OUT], *out_imag = call->arrays[ARRAY_OUT_IMAG];
    if (call->kind == REAL_TO_REAL)
        fftw->execute_r2r(plan.handle, in, out);
    else if (call->kind == REAL_TO_COMPLEX && call->split)
        fftw->execute_split_dft_r2c(plan.handle, in, out, out_imag);
    else if (call->kind == REAL_TO_COMPLEX)
        fftw->execute_dft_r2c(plan.handle, in, out);
    else if (call->kind == COMPLEX_TO_REAL && call->split)
        fftw->execute_split_dft_c2r(plan.handle, in, in_imag, out);
    else if (call->kind == COMPLEX_TO_REAL)
        fftw->execute_dft_c2r(plan.handle, in, out);
    else if (call->split)
        fftw->execute_split_dft(plan.handle, in, in_imag, out, out_imag);
    else
        fftw->execute_dft(plan.handle, in, out);
}

void clf_delegate_plan_destroy(struct delegate_plan plan, enum precision precision)
{
    if (!plan.handle)
        return;
    clf_delegate_lock(precision);
    plan.fftw->destroy_plan(plan.handle);
    clf_delegate_unlock(precision);
}
