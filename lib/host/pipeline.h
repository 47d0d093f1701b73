/* Runs plans on copies of the caller's arrays, with copying, transfers and kernels overlapped. */
#ifndef CLFFTW_HOST_PIPELINE_H
#define CLFFTW_HOST_PIPELINE_H

#include "cl/plan.h"
#include "host/failure.h"
#include "host/staging.h"

/* The plans are those of the staging's halves. Leaves the workspace idle or stuck. */
bool clf_pipeline_execute(struct plan *const plans[2], const struct staging *staging,
                          struct workspace *workspace, void *const arrays[ARRAY_COUNT],
                          struct failure *failure);

#endif
