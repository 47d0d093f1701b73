/* Planning times as tables or as CSV, on standard output. */
#ifndef CLFFTW_BENCH_PLANNING_REPORT_H
#define CLFFTW_BENCH_PLANNING_REPORT_H

#include "planning_trial.h"

/* The caller sets `csv`, and zeroes the rest. */
struct planning_report {
    bool csv, has_problems, has_unseen;
    int bounded, within; /* the times that have a bound, and those that meet it */
};

void planning_report_problem(struct planning_report *report, const struct planner *planner,
                             const struct job *job, const struct timings *timings);

void planning_report_unseen(struct planning_report *report, const struct planner *planner,
                            const struct timings *timings);

void planning_report_end(const struct planning_report *report);

#endif
