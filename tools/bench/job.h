/* One problem to time: a batch of contiguous row-major transforms, out of place. */
#ifndef CLFFTW_BENCH_JOB_H
#define CLFFTW_BENCH_JOB_H

#include "core/problem.h"

enum { JOB_MAX_RANK = 8 };

enum job_kind { JOB_C2C, JOB_R2C, JOB_C2R, JOB_DCT2, JOB_KIND_COUNT };

struct job {
    enum precision precision;
    enum job_kind kind;
    int rank;
    int64_t n[JOB_MAX_RANK], batch; /* each fits an int */
};

struct job_name {
    char text[16 * (JOB_MAX_RANK + 2)];
};

extern const char *const job_kind_names[JOB_KIND_COUNT];

/* As a user types it, such as "f c2c 512x512 1". */
struct job_name job_name(const struct job *job);

/* The sign of the exponent. */
int job_sign(const struct job *job);

/* The logical size of one transform. */
int64_t job_points(const struct job *job);

/* Whether a side holds only the first half of each row of a Hermitian array. */
bool job_is_halved(const struct job *job, enum side side);

/* The reals in one element: 1 or 2. */
int job_width(const struct job *job, enum side side);

/* The elements stored in one row. */
int64_t job_row_length(const struct job *job, enum side side);

/* The elements stored for one transform. */
int64_t job_elements(const struct job *job, enum side side);

/* The size of one side's array, for the whole batch. */
size_t job_bytes(const struct job *job, enum side side);

#endif
