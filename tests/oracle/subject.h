/* The library under test, called as a spec says. The calls are compiled against FFTW's own header,
 * as a relinked program's are. */
#ifndef CLFFTW_ORACLE_SUBJECT_H
#define CLFFTW_ORACLE_SUBJECT_H

#include "arena.h"

/* Plans with the spec's effort. Returns the fftw_plan or fftwf_plan, which may be NULL.
 * FFTW_ESTIMATE follows wisdom, so a process should keep to one effort for each problem. */
void *subject_plan(const struct arena *arena);

/* The same with other flags, and whatever time limit is set. */
void *subject_plan_with(const struct arena *arena, unsigned flags);

/* Runs on the arrays that the plan was made on. */
void subject_execute(const struct spec *spec, void *plan);

/* Runs by the new-array execute function. */
void subject_execute_on(const struct arena *arena, void *plan);

void subject_destroy(const struct spec *spec, void *plan);

#endif
