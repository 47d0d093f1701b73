/* How far ahead a GPU's work-groups ask the cache for input; see gen/ahead.cl. */
#ifndef CLFFTW_PLAN_AHEAD_H
#define CLFFTW_PLAN_AHEAD_H

#include "core/pass.h"
#include "core/target.h"

/* Whether a pass has so much input, and of such a kind, that it could help. */
bool clf_can_look_ahead(const struct pass *pass, const struct target *target);

/* For a pass that has its shape. */
void clf_set_distance_ahead(struct pass *pass, const struct target *target);

#endif
