/* Holds CLFFTW_ROUTE=auto to its promise: an execute is never much slower than FFTW's. */
#ifndef CLFFTW_BENCH_ROUTING_H
#define CLFFTW_BENCH_ROUTING_H

#include "parse.h"
#include "trial.h"

/* Prints a row for each job with one thread, and again with all. False if an output was wrong or
 * something failed, but not for a time over the bound. */
bool routing_compare(const struct job_list *list, struct settings settings, bool csv);

#endif
