/* VkFFT's OpenCL back end. It is one large header, which no other file includes. */
#include "contender.h"

#ifdef HAVE_VKFFT

#include "opencl.h"

#include <stdio.h>

#define VKFFT_BACKEND 3
/* It prints build logs, which must not land among the results. */
#define printf(...) fprintf(stderr, __VA_ARGS__)
#include <vkFFT.h>
#undef printf

enum { VKFFT_RANK = 3 };

/* VkFFT keeps pointers to the buffers and their sizes, which are by side. */
struct state {
    VkFFTApplication application;
    cl_mem buffers[2];
    uint64_t bytes[2];
};

static bool check(VkFFTResult result, const char *action, struct error *error)
{
    return result == VKFFT_SUCCESS || clf_fail(error, "%s: VkFFTResult %d", action, (int)result);
}

static bool supports(const struct job *job)
{
    return job->rank <= VKFFT_RANK &&
           (job->precision == SINGLE || opencl.device->target.has_double);
}

static bool plan(struct task *task, struct error *error)
{
    const struct job *job = task->job;
    struct state *state = task->state;
    for (enum side side = INPUT; side <= OUTPUT; side++) {
        state->buffers[side] = task->arrays[side];
        state->bytes[side] = job_bytes(job, side);
    }
    /* VkFFT's "input" is the signal and its "buffer" the spectrum, in either direction. */
    const bool inverse = job->kind == JOB_C2R;
    const enum side signal = inverse ? OUTPUT : INPUT;
    const enum side spectrum = inverse ? INPUT : OUTPUT;
    VkFFTConfiguration configuration = {
        .device = &opencl.device->id,
        .context = &opencl.device->context,
        .FFTdim = (uint64_t)job->rank,
        .numberBatches = (uint64_t)job->batch,
        .doublePrecision = job->precision == DOUBLE,
        .performR2C = job->kind == JOB_R2C || job->kind == JOB_C2R,
        .performDCT = job->kind == JOB_DCT2 ? 2 : 0,
        .makeForwardPlanOnly = !inverse,
        .makeInversePlanOnly = inverse,
        .isInputFormatted = true,
        .inverseReturnToInputBuffer = inverse,
        .inputBuffer = &state->buffers[signal],
        .inputBufferSize = &state->bytes[signal],
        .inputBufferStride = {(uint64_t)job_row_length(job, signal)},
        .buffer = &state->buffers[spectrum],
        .bufferSize = &state->bytes[spectrum],
    };
    for (int i = 0; i < job->rank; i++)
        configuration.size[i] = (uint64_t)job->n[job->rank - 1 - i];
    return check(initializeVkFFT(&state->application, configuration), "planning", error);
}

static bool execute(struct task *task, struct error *error)
{
    struct state *state = task->state;
    VkFFTLaunchParams launch = {.commandQueue = &opencl.queue};
    return check(VkFFTAppend(&state->application, job_sign(task->job), &launch), "executing",
                 error);
}

static void destroy(struct task *task)
{
    struct state *state = task->state;
    deleteVkFFT(&state->application);
}

const struct contender vkfft_on_device = {
    .name = "vkfft",
    .mode = ON_DEVICE,
    .storage = &opencl_storage,
    .state_bytes = sizeof(struct state),
    .c2r_destroys_input = true,
    .start = opencl_start,
    .supports = supports,
    .plan = plan,
    .execute = execute,
    .destroy = destroy,
};

#else

static bool start(struct error *error)
{
    return clf_fail(error, "clfftw-bench was built without vkFFT.h");
}

const struct contender vkfft_on_device = {.name = "vkfft", .mode = ON_DEVICE, .start = start};

#endif
