/* Refuses a transform of host arrays that this process could never hold. FFTW's planner would
 * abort on some of those, and take hours or all of the memory for others. */
#ifndef CLFFTW_COMPAT_CAPACITY_H
#define CLFFTW_COMPAT_CAPACITY_H

#include "core/problem.h"

/* An output that is mapped already may have any size, since a file can stand behind it. */
bool clf_check_capacity(const struct problem *problem, void *const arrays[ARRAY_COUNT],
                        struct error *error);

#endif
