/* Passes on the general kernel, which has one shape for each target and precision. */
#ifndef CLFFTW_PLAN_GENERAL_H
#define CLFFTW_PLAN_GENERAL_H

#include "core/pass.h"
#include "core/target.h"

int64_t clf_longest_general_line(const struct target *target, enum precision precision);

/* Gives a pass that shape, a tile and its table. Returns its rough time in clock cycles, which is
 * infinite if a line does not fit. */
double clf_make_general(struct pass *pass, const struct target *target);

#endif
