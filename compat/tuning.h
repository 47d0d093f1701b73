/* Decides from the planner's flags and from wisdom how much the engine searches. */
#ifndef CLFFTW_COMPAT_TUNING_H
#define CLFFTW_COMPAT_TUNING_H

#include "device_plan.h"

/* `flags` are FFTW's planner flags, here and below. */
enum rigour clf_rigour(unsigned flags);

/* The name of the device that would tune a problem. NULL if none is needed, or there is none. */
const char *clf_tuning_device(const struct problem *problem);

/* Follows what wisdom knows, and otherwise adds to it. */
struct device_plan *clf_plan_with_wisdom(const struct problem *problem, unsigned flags,
                                         struct error *error);

#endif
