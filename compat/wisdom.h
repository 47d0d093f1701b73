/* Which problems this process has planned, and with what rigour. Thread-safe. */
#ifndef CLFFTW_COMPAT_WISDOM_H
#define CLFFTW_COMPAT_WISDOM_H

#include "core/problem.h"

/* `flags` are FFTW's planner flags. */
bool clf_wisdom_record(const struct problem *problem, unsigned flags, struct error *error);

/* Whether the problem was planned with at least the rigour that the flags ask for. */
bool clf_wisdom_covers(const struct problem *problem, unsigned flags);

void clf_wisdom_forget(enum precision precision);

#endif
