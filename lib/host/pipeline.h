/* Runs plans on copies of the caller's arrays, with copying, transfers and kernels overlapped. */
#ifndef CLFFTW_HOST_PIPELINE_H
#define CLFFTW_HOST_PIPELINE_H

#include "cl/plan.h"
#include "host/staging.h"

/* The plans are those of the staging's halves. Leaves the queues idle, after a failure too. */
bool clf_pipeline_execute(struct plan *const plans[2], const struct staging *staging,
                          const struct workspace *workspace, void *const arrays[ARRAY_COUNT],
                          struct error *error);

#endif
