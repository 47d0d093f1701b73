/* A model of the time that a pass takes on a GPU. */
#ifndef CLFFTW_PLAN_COST_H
#define CLFFTW_PLAN_COST_H

#include "core/pass.h"
#include "core/target.h"

/* What a kernel's shape asks of the hardware. */
struct demands {
    int points;          /* the most that a work-item holds at once */
    int64_t local_bytes; /* before padding */
};

struct demands clf_demands(const struct kernel *kernel);

/* The local memory that each of `resident` groups on a compute unit can have. */
int64_t clf_local_share(const struct target *target, int resident);

/* The most registers that a work-item can have without making its group's neighbours fewer. */
int clf_register_limit(const struct shape *shape, const struct target *target);

/* The pass's time in clock cycles. Sets how many groups of its shape are resident. */
double clf_estimate(struct pass *pass, const struct target *target);

#endif
