/* A job as the engine takes it. */
#ifndef CLFFTW_BENCH_JOB_PROBLEM_H
#define CLFFTW_BENCH_JOB_PROBLEM_H

#include "job.h"

bool job_problem(const struct job *job, struct problem *problem, struct error *error);

#endif
