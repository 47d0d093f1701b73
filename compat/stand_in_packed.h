/* Runs any problem on the real FFTW, through packed copies of its arrays. It is slow. */
#ifndef CLFFTW_COMPAT_STAND_IN_PACKED_H
#define CLFFTW_COMPAT_STAND_IN_PACKED_H

#include "core/problem.h"

/* For a problem that is not empty. After a failure the arrays are as they were. */
bool clf_execute_packed(const struct problem *problem, void *const arrays[ARRAY_COUNT],
                        struct error *error);

#endif
