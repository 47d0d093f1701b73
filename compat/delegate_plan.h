/* Plans of the real FFTW. */
#ifndef CLFFTW_COMPAT_DELEGATE_PLAN_H
#define CLFFTW_COMPAT_DELEGATE_PLAN_H

#include "axes.h"
#include "fftw_library.h"

struct delegate_plan {
    const struct fftw_core *fftw;
    void *handle; /* FFTW's own plan, or NULL for none */
};

/* Loads FFTW and has it plan a transform, which overwrites the arrays if it measures. */
bool clf_delegate_plan_create(struct delegate_plan *plan, const struct axes *axes,
                              const struct call *call, unsigned flags, struct error *error);

void clf_delegate_plan_execute_on(struct delegate_plan plan, const struct call *call);

void clf_delegate_plan_destroy(struct delegate_plan plan, enum precision precision);

#endif
