/* What must hold for any schedule. */
#ifndef CLFFTW_TESTS_FUZZ_PASSES_H
#define CLFFTW_TESTS_FUZZ_PASSES_H

#include "core/pass.h"
#include "core/target.h"

/* Aborts unless each pass fits the target, stays in its arrays and has a source. */
void check_passes(const struct schedule *schedule, const struct problem *problem,
                  const struct target *target);

#endif
