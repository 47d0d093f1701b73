/* Loops over all cores, so that making and checking data takes little of a run. */
#ifndef CLFFTW_BENCH_PARALLEL_H
#define CLFFTW_BENCH_PARALLEL_H

#include <stdint.h>

typedef void parallel_body(const void *context, int64_t begin, int64_t end);

/* The cores that the process may run on. */
int parallel_cores(void);

/* Calls `body` on ranges that cover [0, count), giving no thread less than `grain`. */
void parallel_for(int64_t count, int64_t grain, parallel_body *body, const void *context);

#endif
