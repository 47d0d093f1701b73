/* Problems from text: PRECISION KIND SIZE [BATCH], any number of times. */
#ifndef CLFFTW_BENCH_PARSE_H
#define CLFFTW_BENCH_PARSE_H

#include "job.h"

/* Starts zeroed. The owner frees `jobs`. */
struct job_list {
    struct job *jobs;
    int count;
};

/* Appends the problems in one line, where # starts a comment. */
bool parse_line(struct job_list *list, const char *line, struct error *error);

/* Appends the problems in a file; "-" is standard input. */
bool parse_file(struct job_list *list, const char *path, struct error *error);

/* Appends the built-in suite. */
bool parse_suite(struct job_list *list, struct error *error);

/* Appends problems that the seed determines. */
bool parse_random(struct job_list *list, int count, uint64_t seed, struct error *error);

/* Appends the problems of --routing. */
bool parse_routing_suite(struct job_list *list, struct error *error);

/* Appends the problems of --planning. */
bool parse_planning_suite(struct job_list *list, struct error *error);

#endif
