/* Which known answers a device must give before a plan on it is used. */
#ifndef CLFFTW_CL_TRUST_H
#define CLFFTW_CL_TRUST_H

#include "cl/plan.h"

/* Returns the plan, which may be NULL, or else destroys it. A wrong answer retires the device. */
struct plan *clf_keep_if_trusted(struct device *device, const struct problem *problem,
                                 struct effort effort, struct plan *plan, struct error *error);

#endif
