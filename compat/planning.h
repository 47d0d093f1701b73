/* What every planner function comes to. */
#ifndef CLFFTW_COMPAT_PLANNING_H
#define CLFFTW_COMPAT_PLANNING_H

#include "call.h"
#include "layout.h"

/* Returns a plan's handle, or prints the cause and returns NULL. `caller` is the address that the
 * public function returns to. */
void *clf_make_plan(struct layout layout, struct call call, unsigned flags, const void *caller);

/* Forgets one precision's wisdom and settings, and frees pooled memory. Live plans keep working. */
void clf_cleanup(enum precision precision);

#endif
