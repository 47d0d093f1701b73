#include "echo.h"

#include "parallel.h"
#include "probe.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { GRAIN = 1 << 16 };

bool echo_supports(const struct job *job)
{
    return (job->kind == JOB_C2C || job->kind == JOB_R2C) && job->rank <= MAX_FILTER_RANK;
}

static double real_at(const struct job *job, const void *array, int64_t at)
{
    return job->precision == DOUBLE ? ((const double *)array)[at] : ((const float *)array)[at];
}

static void set_real(const struct job *job, void *array, int64_t at, double value)
{
    if (job->precision == DOUBLE)
        ((double *)array)[at] = value;
    else
        ((float *)array)[at] = (float)value;
}

/* The phase of the step back, in turns. */
static double delay_at(const struct job *job, int64_t element)
{
    double turns = 0;
    for (int axis = job->rank - 1; axis >= 0; axis--) {
        const int64_t length = axis == job->rank - 1 ? job_row_length(job, OUTPUT) : job->n[axis];
        turns += (double)(element % length) / (double)job->n[axis];
        element /= length;
    }
    return turns;
}

void *echo_spectrum(const struct job *job, double scale, const struct storage *storage,
                    struct error *error)
{
    const size_t bytes = job_bytes(job, OUTPUT) / (size_t)job->batch;
    void *factors = malloc(bytes);
    if (!factors) {
        clf_fail(error, "out of host memory");
        return NULL;
    }
    for (int64_t k = 0; k < job_elements(job, OUTPUT); k++) {
        const double angle = -2 * M_PI * delay_at(job, k);
        set_real(job, factors, 2 * k, scale * (1 + cos(angle) / 2));
        set_real(job, factors, 2 * k + 1, scale * sin(angle) / 2);
    }
    void *array = storage->allocate(bytes, error);
    if (array && !storage->write(array, factors, bytes, error)) {
        storage->release(array);
        array = NULL;
    }
    free(factors);
    return array;
}

struct comparison {
    const struct job *job;
    const void *input, *output;
    atomic_bool *is_wrong;
};

static int64_t one_step_back(const struct job *job, int64_t element)
{
    int64_t back = element;
    for (int64_t axis = job->rank - 1, weight = 1; axis >= 0; weight *= job->n[axis--])
        back += element / weight % job->n[axis] == 0 ? (job->n[axis] - 1) * weight : -weight;
    return back;
}

/* The input's reals are of the order of 1. */
static void compare(const void *context, int64_t begin, int64_t end)
{
    const struct comparison *c = context;
    const int width = job_width(c->job, INPUT);
    for (int64_t element = begin; element < end; element++) {
        const int64_t back = one_step_back(c->job, element);
        for (int part = 0; part < width; part++) {
            const double exact = real_at(c->job, c->input, element * width + part) +
                                 real_at(c->job, c->input, back * width + part) / 2;
            const double got = real_at(c->job, c->output, element * width + part);
            if (!(fabs(got - exact) <= probe_tolerance(c->job->precision)))
                *c->is_wrong = true;
        }
    }
}

bool echo_is_right(const struct job *job, const void *input, const void *output)
{
    atomic_bool is_wrong = false;
    parallel_for(job_points(job) * job->batch, GRAIN, compare,
                 &(struct comparison){job, input, output, &is_wrong});
    return !is_wrong;
}
