/* What the planners know, in each precision: ours and the real FFTW's. docs/wisdom.md has the
 * format. Thread-safe. */
#ifndef CLFFTW_COMPAT_WISDOM_H
#define CLFFTW_COMPAT_WISDOM_H

#include "core/problem.h"
#include "wisdom_block.h"

/* Notes that the engine has planned a problem. `flags` are FFTW's planner flags. */
bool clf_wisdom_record(const struct problem *problem, unsigned flags, struct error *error);

/* Whether the engine has planned it with at least the rigour that the flags ask for. */
bool clf_wisdom_covers(const struct problem *problem, unsigned flags);

/* Adds to what is known. Text that is not valid changes nothing. */
bool clf_wisdom_import(enum precision precision, struct reader reader, struct error *error);

/* Release the result with free. NULL if memory runs out. */
char *clf_wisdom_export(enum precision precision);

/* Forgets all but what the real FFTW holds. */
void clf_wisdom_forget(enum precision precision);

#endif
