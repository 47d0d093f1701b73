/* The functions of clfftw.h: a transform, a fused convolution, and the bare launches that are the
 * floor for a small transform. */
#include "cl/program.h"
#include "cl/status.h"
#include "contender.h"
#include "core/factor.h"
#include "echo.h"
#include "extension/plan.h"
#include "opencl.h"

#include <math.h>

struct state {
    clfftw_plan plan;
    cl_mem spectrum;
    cl_kernel empty;
};

static bool check(clfftw_status status, struct error *error)
{
    return status == CLFFTW_SUCCESS || clf_fail(error, "%s", clfftw_last_error());
}

static clfftw_options options_of(const struct task *task)
{
    return *CLFFTW_OPTIONS(.rigour = task->time_limit == 0 ? CLFFTW_UNTIMED : CLFFTW_MEASURE,
                           .time_limit = fmax(task->time_limit, 0));
}

static clfftw_precision describe(const struct job *job, size_t n[JOB_MAX_RANK])
{
    for (int i = 0; i < job->rank; i++)
        n[i] = (size_t)job->n[i];
    return job->precision == DOUBLE ? CLFFTW_DOUBLE : CLFFTW_SINGLE;
}

static void destroy(struct task *task)
{
    const struct state *state = task->state;
    clfftw_destroy(state->plan);
    if (state->spectrum)
        opencl_storage.release(state->spectrum);
    if (state->empty)
        clReleaseKernel(state->empty);
}

static bool plan_transform(struct task *task, struct error *error)
{
    static const clfftw_kind kinds[JOB_KIND_COUNT] = {[JOB_C2C] = CLFFTW_FORWARD,
                                                      [JOB_R2C] = CLFFTW_R2C,
                                                      [JOB_C2R] = CLFFTW_C2R,
                                                      [JOB_DCT2] = CLFFTW_DCT2};
    const struct job *job = task->job;
    const clfftw_options options = options_of(task);
    struct state *state = task->state;
    size_t n[JOB_MAX_RANK];
    return check(clfftw_plan_contiguous(&state->plan, opencl.device->context, opencl.device->id,
                                        describe(job, n), kinds[job->kind], job->rank, n,
                                        (size_t)job->batch, &options),
                 error);
}

static bool execute(struct task *task, struct error *error)
{
    const struct state *state = task->state;
    return check(clfftw_enqueue_arrays(state->plan, opencl.queue,
                                       CLFFTW_ARRAYS(.in = {task->arrays[INPUT], 0},
                                                     .out = {task->arrays[OUTPUT], 0},
                                                     .spectrum = {state->spectrum, 0}),
                                       0, NULL, NULL),
                 error);
}

/* At other lengths, the spectrum would be a longer one than the peer's. */
static bool convolves(const struct job *job)
{
    return echo_supports(job) && clf_is_smooth(job_points(job), MAX_PRIME_RADIX);
}

static bool plan_convolution(struct task *task, struct error *error)
{
    const struct job *job = task->job;
    const clfftw_options options = options_of(task);
    struct state *state = task->state;
    size_t n[JOB_MAX_RANK];
    if (check(clfftw_plan_convolution(
                  &state->plan, opencl.device->context, opencl.device->id, describe(job, n),
                  job->kind == JOB_R2C ? CLFFTW_REAL : CLFFTW_COMPLEX, CLFFTW_CIRCULAR, job->rank,
                  n, n, (size_t)job->batch, &options),
              error) &&
        (state->spectrum = echo_spectrum(job, 1, &opencl_storage, error)))
        return true;
    destroy(task);
    return false;
}

/* No kernel can do with less than its input and its output, and a driver charges for each. */
static bool plan_launches(struct task *task, struct error *error)
{
    static const char source[] = "kernel void empty(global const float *in, global float *out) {}";
    struct state *state = task->state;
    bool ok = plan_transform(task, error) &&
              (state->empty = clf_build_kernel(opencl.device, source, "", "empty", error));
    for (enum side side = INPUT; ok && side <= OUTPUT; side++)
        ok = clf_cl_check(clSetKernelArg(state->empty, side, sizeof(cl_mem), &task->arrays[side]),
                          "passing an array to an empty kernel", error);
    if (!ok)
        destroy(task);
    return ok;
}

static bool launch(struct task *task, struct error *error)
{
    const struct state *state = task->state;
    const size_t one = 1;
    cl_int status = CL_SUCCESS;
    for (int i = 0; status == CL_SUCCESS && i < clf_plan_pass_count(state->plan->transform.passes);
         i++)
        status =
            clEnqueueNDRangeKernel(opencl.queue, state->empty, 1, NULL, &one, &one, 0, NULL, NULL);
    return clf_cl_check(status, "launching an empty kernel", error);
}

static bool is_untouched(const struct job *job, const void *input, const void *output)
{
    (void)job, (void)input;
    return *(const unsigned char *)output == POISON;
}

#define THROUGH_API(NAME, ...)                                                                     \
    {                                                                                              \
        .name = (NAME), .mode = ON_DEVICE, .storage = &opencl_storage, .only_if_named = true,      \
        .state_bytes = sizeof(struct state), .start = opencl_start, .destroy = destroy,            \
        __VA_ARGS__                                                                                \
    }

const struct contender api_on_device =
    THROUGH_API("api", .is_ours = true, .plan = plan_transform, .execute = execute);

const struct contender launches_on_device =
    THROUGH_API("launches", .plan = plan_launches, .execute = launch, .is_right = is_untouched);

const struct contender fused_on_device =
    THROUGH_API("fused", .is_ours = true, .supports = convolves, .plan = plan_convolution,
                .execute = execute, .is_right = echo_is_right);
