#include "delegate_plan.h"

static void *call_planner(const struct fftw_core *fftw, const struct axes *axes,
                          const struct call *call, unsigned flags)
{
#define AXES axes->rank, axes->dims, axes->loop_rank, axes->loops
    void *in = call->arrays[ARRAY_IN], *in_imag = call->arrays[ARRAY_IN_IMAG];
    void *out = call->arrays[ARRAY_OUT], *out_imag = call->arrays[ARRAY_OUT_IMAG];
    const int sign = call->kind == FORWARD ? FFTW_FORWARD : FFTW_BACKWARD;
    switch (call->kind) {
    case REAL_TO_REAL:
        return fftw->plan_guru64_r2r(AXES, in, out, axes->kinds, flags);
    case REAL_TO_COMPLEX:
        return call->split ? fftw->plan_guru64_split_dft_r2c(AXES, in, out, out_imag, flags)
                           : fftw->plan_guru64_dft_r2c(AXES, in, out, flags);
    case COMPLEX_TO_REAL:
        return call->split ? fftw->plan_guru64_split_dft_c2r(AXES, in, in_imag, out, flags)
                           : fftw->plan_guru64_dft_c2r(AXES, in, out, flags);
    default:
        return call->split ? fftw->plan_guru64_split_dft(AXES, in, in_imag, out, out_imag, flags)
                           : fftw->plan_guru64_dft(AXES, in, out, sign, flags);
    }
#undef AXES
}

bool clf_delegate_plan_create(struct delegate_plan *plan, const struct axes *axes,
                              const struct call *call, unsigned flags, struct error *error)
{
    *plan = (struct delegate_plan){.fftw = clf_delegate(call->precision, LOAD, error)};
    if (!plan->fftw)
        return false;
    clf_delegate_lock(call->precision);
    plan->has_threads = clf_delegate_ready_threads(call->precision);
    plan->handle = call_planner(plan->fftw, axes, call, flags);
    clf_delegate_unlock(call->precision);
    return plan->handle || clf_fail(error, "FFTW cannot plan it");
}

void clf_delegate_plan_destroy(struct delegate_plan plan, enum precision precision)
{
    if (!plan.handle)
        return;
    clf_delegate_lock(precision);
    plan.fftw->destroy_plan(plan.handle);
    clf_delegate_unlock(precision);
}
