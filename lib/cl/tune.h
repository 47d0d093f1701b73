/* Finds the fastest of the planner's candidates by timing them on the device. */
#ifndef CLFFTW_CL_TUNE_H
#define CLFFTW_CL_TUNE_H

#include "cl/plan.h"

/* The first candidate, unless another beats it. NULL if there is no choice, time or memory.
 * It is neither checked nor remembered. */
struct plan *clf_tune(struct device *device, const struct problem *problem, struct effort effort);

#endif
