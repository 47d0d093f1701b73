/* Lays out local memory so that neighbouring work-items use different banks. */
#ifndef CLFFTW_PLAN_EXCHANGE_H
#define CLFFTW_PLAN_EXCHANGE_H

#include "core/kernel.h"
#include "core/target.h"

/* Sets the exchanges of a kernel's shape, and their size. */
void clf_lay_out_exchanges(struct kernel *kernel, const struct target *target);

#endif
