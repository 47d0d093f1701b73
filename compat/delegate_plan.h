/* Plans of the real FFTW. */
#ifndef CLFFTW_COMPAT_DELEGATE_PLAN_H
#define CLFFTW_COMPAT_DELEGATE_PLAN_H

#include "axes.h"
#include "delegate.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

struct delegate_plan {
    const struct fftw_core *fftw;
    void *handle; /* FFTW's own plan, or NULL for none */
    bool has_threads;
};

ALWAYS_INLINE bool delegate_plan_can_run(struct delegate_plan plan)
{
    return plan.handle && !(plan.has_threads && clf_fftw_threads_are_lost);
}

/* Loads FFTW and has it plan a transform, which overwrites the arrays if it measures. */
bool clf_delegate_plan_create(struct delegate_plan *plan, const struct axes *axes,
                              const struct call *call, unsigned flags, struct error *error);

void clf_delegate_plan_destroy(struct delegate_plan plan, enum precision precision);

/* In a public function the call's kind is a constant, so that one branch remains. */
ALWAYS_INLINE void delegate_plan_execute_on(struct delegate_plan plan, struct call call)
{
    const struct fftw_core *fftw = plan.fftw;
    void *in = call.arrays[ARRAY_IN], *in_imag = call.arrays[ARRAY_IN_IMAG];
    void *out = call.arrays[ARRAY_OUT], *out_imag = call.arrays[ARRAY_OUT_IMAG];
    if (call.kind == REAL_TO_REAL)
        fftw->execute_r2r(plan.handle, in, out);
    else if (call.kind == REAL_TO_COMPLEX && call.split)
        fftw->execute_split_dft_r2c(plan.handle, in, out, out_imag);
    else if (call.kind == REAL_TO_COMPLEX)
        fftw->execute_dft_r2c(plan.handle, in, out);
    else if (call.kind == COMPLEX_TO_REAL && call.split)
        fftw->execute_split_dft_c2r(plan.handle, in, in_imag, out);
    else if (call.kind == COMPLEX_TO_REAL)
        fftw->execute_dft_c2r(plan.handle, in, out);
    else if (call.split)
        fftw->execute_split_dft(plan.handle, in, in_imag, out, out_imag);
    else
        fftw->execute_dft(plan.handle, in, out);
}

#endif
