/* Runs a plan on copies of the caller's arrays, moved through a ring of pinned slots. */
#ifndef CLFFTW_HOST_STAGE_H
#define CLFFTW_HOST_STAGE_H

#include "cl/plan.h"
#include "host/packing.h"
#include "host/workspace.h"

/* What a workspace must have, apart from the plan's scratch. */
struct sizes clf_stage_sizes(const struct packing packings[2]);

/* Whether a side is large enough to be copied by the crew. */
bool clf_stage_uses_crew(const struct packing packings[2]);

/* The plan is for the packed problem. Leaves the queue idle, after a failure too. */
bool clf_stage_execute(struct plan *plan, const struct packing packings[2],
                       const struct workspace *workspace, void *const arrays[ARRAY_COUNT],
                       struct error *error);

#endif
