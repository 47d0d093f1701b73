#include "job.h"

#include <inttypes.h>
#include <stdio.h>

const char *const job_kind_names[JOB_KIND_COUNT] = {"c2c", "r2c", "c2r", "dct2"};

struct job_name job_name(const struct job *job)
{
    struct job_name name;
    const size_t size = sizeof name.text;
    size_t used = (size_t)snprintf(name.text, size, "%c %s", job->precision == DOUBLE ? 'd' : 'f',
                                   job_kind_names[job->kind]);
    for (int i = 0; i < job->rank; i++)
        used +=
            (size_t)snprintf(name.text + used, size - used, "%c%" PRId64, i ? 'x' : ' ', job->n[i]);
    snprintf(name.text + used, size - used, " %" PRId64, job->batch);
    return name;
}

int job_sign(const struct job *job)
{
    return job->kind == JOB_C2R ? 1 : -1;
}

int64_t job_points(const struct job *job)
{
    int64_t points = 1;
    for (int i = 0; i < job->rank; i++)
        points *= job->n[i];
    return points;
}

bool job_is_halved(const struct job *job, enum side side)
{
    return job->kind == (side == INPUT ? JOB_C2R : JOB_R2C);
}

int job_width(const struct job *job, enum side side)
{
    return job->kind == JOB_C2C || job_is_halved(job, side) ? 2 : 1;
}

int64_t job_row_length(const struct job *job, enum side side)
{
    const int64_t n = job->n[job->rank - 1];
    return job_is_halved(job, side) ? n / 2 + 1 : n;
}

int64_t job_elements(const struct job *job, enum side side)
{
    return job_points(job) / job->n[job->rank - 1] * job_row_length(job, side);
}

size_t job_bytes(const struct job *job, enum side side)
{
    const int64_t reals = job->batch * job_elements(job, side) * job_width(job, side);
    return (size_t)reals * real_bytes(job->precision);
}
