/* Runs a plan on copies of the caller's arrays, moved through rings of pinned slots. */
#ifndef CLFFTW_HOST_STAGE_H
#define CLFFTW_HOST_STAGE_H

#include "cl/plan.h"
#include "host/slicing.h"
#include "host/workspace.h"

struct staging {
    struct packing packings[2];
    struct slicing slicing;
    size_t chunk_bytes; /* the most that crosses the bus in one command */
};

/* Also gives the problem that the device sees: one slice, packed. */
void clf_stage_lay_out(const struct problem *problem, struct staging *staging,
                       struct problem *slice);

/* What a workspace must have, given the scratch that one slice needs. */
struct sizes clf_stage_sizes(const struct staging *staging, size_t scratch_bytes);

/* Whether a side is large enough to be copied by the crew. */
bool clf_stage_uses_crew(const struct staging *staging);

/* The plan is for the slice. Leaves the queues idle, after a failure too. */
bool clf_stage_execute(struct plan *plan, const struct staging *staging,
                       const struct workspace *workspace, void *const arrays[ARRAY_COUNT],
                       struct error *error);

#endif
