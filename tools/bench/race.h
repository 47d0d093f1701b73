/* Runs a list of jobs against the contenders of one mode, with progress on stderr. */
#ifndef CLFFTW_BENCH_RACE_H
#define CLFFTW_BENCH_RACE_H

#include "parse.h"
#include "report.h"

/* False if ours failed or was wrong, or if a job's data did not fit in memory. */
bool race(const struct lineup *lineup, const struct job_list *list, const struct settings *settings,
          struct report *report);

#endif
