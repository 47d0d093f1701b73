/* The entries of our wisdom. Files hold them, so their words must never change. */
#ifndef CLFFTW_COMPAT_WISDOM_ENTRY_H
#define CLFFTW_COMPAT_WISDOM_ENTRY_H

#include "core/effort.h"
#include "core/problem.h"
#include "wisdom_block.h"

/* From FFTW's planner flags. */
enum rigour clf_rigour(unsigned flags);

/* The entry which says that a problem was planned with this rigour. */
void clf_planned_entry(const struct problem *problem, enum rigour rigour,
                       char entry[MAX_ENTRY_BYTES]);

#endif
