/* The one way in which everything is timed. */
#ifndef CLFFTW_BENCH_TIMING_H
#define CLFFTW_BENCH_TIMING_H

#include "contender.h"
#include "core/system.h"

/* The wall time of `count` queued executes and one wait, divided by `count`. */
bool time_executes(const struct contender *contender, struct task *task, int count, double *seconds,
                   struct error *error);

/* Sorts the values. */
double median(double *values, int count);

#endif
