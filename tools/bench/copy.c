/* The floor for a transform on the device: read the input once and write the output once. */
#include "cl/status.h"
#include "contender.h"
#include "opencl.h"
#include "timing.h"

#include <math.h>
#include <string.h>

enum { GROUP_SIZE = 256, TUNING_ROUNDS = 3, TUNING_EXECUTES = 8 };

/* A work-item issues all its loads before its stores. */
static const char source[] =
    "#define COPY(LOADS) \\\n"
    "kernel void copy##LOADS(global const uint4 *restrict in, global uint4 *restrict out, \\\n"
    "                        ulong count) { \\\n"
    "    const size_t step = get_local_size(0); \\\n"
    "    const size_t first = get_group_id(0) * step * LOADS + get_local_id(0); \\\n"
    "    uint4 v[LOADS]; \\\n"
    "    for (int i = 0; i < LOADS; i++) \\\n"
    "        if (first + i * step < count) v[i] = in[first + i * step]; \\\n"
    "    for (int i = 0; i < LOADS; i++) \\\n"
    "        if (first + i * step < count) out[first + i * step] = v[i]; \\\n"
    "}\n"
    "COPY(1) COPY(2) COPY(4)\n";

/* Devices differ in how many loads a work-item should have in flight, so each plan tries all. */
static struct shape {
    const char *name;
    size_t loads;
    cl_kernel kernel;
} shapes[] = {{"copy1", 1, NULL}, {"copy2", 2, NULL}, {"copy4", 4, NULL}};

enum { SHAPE_COUNT = sizeof shapes / sizeof *shapes };

struct state {
    const struct shape *shape;
    size_t vectors;
};

size_t copied_bytes(const struct job *job)
{
    return job_bytes(job, job->kind == JOB_C2R ? OUTPUT : INPUT);
}

static bool start(struct error *error)
{
    if (!opencl_start(error))
        return false;
    const char *text = source;
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(opencl.device->context, 1, &text, NULL, &status);
    if (!clf_cl_check(status, "creating the copy kernels", error))
        return false;
    status = clBuildProgram(program, 1, &opencl.device->id, "", NULL, NULL);
    for (int i = 0; status == CL_SUCCESS && i < SHAPE_COUNT; i++)
        shapes[i].kernel = clCreateKernel(program, shapes[i].name, &status);
    clReleaseProgram(program);
    return clf_cl_check(status, "building the copy kernels", error);
}

static bool execute(struct task *task, struct error *error)
{
    const struct state *state = task->state;
    const int limit = opencl.device->target.max_group_size;
    const size_t group = (size_t)(limit < GROUP_SIZE ? limit : GROUP_SIZE);
    const size_t tile = group * state->shape->loads;
    const size_t items = (state->vectors + tile - 1) / tile * group;
    return clf_cl_check(clEnqueueNDRangeKernel(opencl.queue, state->shape->kernel, 1, NULL, &items,
                                               &group, 0, NULL, NULL),
                        "launching the copy", error);
}

static bool set_arguments(cl_kernel kernel, const struct task *task, struct error *error)
{
    const cl_ulong count = vector_count(copied_bytes(task->job));
    cl_int status = clSetKernelArg(kernel, 2, sizeof count, &count);
    for (enum side side = INPUT; status == CL_SUCCESS && side <= OUTPUT; side++)
        status = clSetKernelArg(kernel, side, sizeof(cl_mem), &task->arrays[side]);
    return clf_cl_check(status, "setting the copy's arguments", error);
}

static bool plan(struct task *task, struct error *error)
{
    struct state *state = task->state;
    state->vectors = vector_count(copied_bytes(task->job));

    const struct shape *best = shapes;
    double best_seconds = HUGE_VAL;
    for (int i = 0; i < TUNING_ROUNDS * SHAPE_COUNT; i++) {
        double seconds = 0;
        state->shape = &shapes[i % SHAPE_COUNT];
        if (!set_arguments(state->shape->kernel, task, error) ||
            !time_executes(&copy_on_device, task, TUNING_EXECUTES, &seconds, error))
            return false;
        if (seconds < best_seconds) {
            best = state->shape;
            best_seconds = seconds;
        }
    }
    state->shape = best;
    return true;
}

bool is_a_copy(const struct job *job, const void *input, const void *output)
{
    return memcmp(input, output, copied_bytes(job)) == 0;
}

const struct contender copy_on_device = {
    .name = "copy",
    .mode = ON_DEVICE,
    .storage = &opencl_storage,
    .state_bytes = sizeof(struct state),
    .start = start,
    .plan = plan,
    .execute = execute,
    .is_right = is_a_copy,
};
