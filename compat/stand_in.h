/* Runs a transform on the real FFTW when its own plan cannot: after the device has failed, in a
 * forked child, during exit, or for a layout that FFTW gets wrong. Thread-safe. */
#ifndef CLFFTW_COMPAT_STAND_IN_H
#define CLFFTW_COMPAT_STAND_IN_H

#include "api_plan.h"

/* Plans on first need, which touches no array. After a failure the arrays are as they were. */
bool clf_stand_in_execute(struct api_plan *plan, const struct call *call, struct error *error);

void clf_stand_ins_destroy(struct api_plan *plan);

#endif
