/* Runs a plan in the caller's own memory, on a device that passed the probe for that. */
#ifndef CLFFTW_HOST_WRAP_H
#define CLFFTW_HOST_WRAP_H

#include "cl/plan.h"
#include "host/failure.h"
#include "host/regions.h"
#include "host/workspace.h"

/* The buffers last for this call only, since the caller may free its arrays right after. Leaves
 * the workspace idle or stuck. */
bool clf_wrap_execute(struct plan *plan, const struct extents *extents, cl_context context,
                      struct workspace *workspace, void *const arrays[ARRAY_COUNT],
                      struct failure *failure);

#endif
