/* Results as a table or as CSV. Each row is written at once, so a run cut short keeps its rows. */
#ifndef CLFFTW_BENCH_REPORT_H
#define CLFFTW_BENCH_REPORT_H

#include "trial.h"

#include <stdio.h>

/* The contenders of one mode. Ours come first. */
struct lineup {
    const struct contender *contenders[MAX_CONTENDERS];
    int count;
};

/* The caller sets `file` and `csv`, and zeroes the rest. */
struct report {
    FILE *file;
    bool csv;
    const struct lineup *lineup;
    int name_width;
    struct {
        double log_sum;
        int count;
    } ratios[MAX_CONTENDERS];
};

/* Starts the section of one mode. */
void report_begin(struct report *report, const struct lineup *lineup, int longest_name);

/* There is one result for each contender. */
void report_row(struct report *report, const struct job *job, const struct result results[]);

/* Ends the section with the geometric means. */
void report_end(struct report *report);

#endif
