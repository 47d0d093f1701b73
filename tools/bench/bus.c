/* The floor for pinned arrays: their bare transfers, each in one command. A batch goes both ways at
 * once, and a lone transform up and then down. */
#include "cl/status.h"
#include "contender.h"
#include "opencl.h"

#include <clfftw.h>

struct state {
    cl_command_queue down;
    cl_mem buffers[2];
    int turn;
};

bool pin_arrays(const struct task *task, struct error *error)
{
    for (enum side side = INPUT; side <= OUTPUT; side++) {
        if (clfftw_pin(task->arrays[side], job_bytes(task->job, side)) != CLFFTW_SUCCESS) {
            clf_fail(error, "%s", clfftw_last_error());
            unpin_arrays(task);
            return false;
        }
    }
    return true;
}

void unpin_arrays(const struct task *task)
{
    clfftw_unpin(task->arrays[INPUT]);
    clfftw_unpin(task->arrays[OUTPUT]);
}

static void destroy(struct task *task)
{
    const struct state *state = task->state;
    unpin_arrays(task);
    for (int i = 0; i < 2; i++)
        if (state->buffers[i])
            opencl_storage.release(state->buffers[i]);
    clReleaseCommandQueue(state->down);
}

static bool plan(struct task *task, struct error *error)
{
    struct state *state = task->state;
    cl_int status;
    state->down = clCreateCommandQueue(opencl.device->context, opencl.device->id, 0, &status);
    if (!clf_cl_check(status, "creating a queue", error))
        return false;
    bool ok = pin_arrays(task, error);
    for (int i = 0; ok && i < 2; i++) {
        state->buffers[i] = opencl_storage.allocate(copied_bytes(task->job), error);
        ok = state->buffers[i] != NULL;
    }
    if (!ok)
        destroy(task);
    return ok;
}

/* A batch brings down what the execute before it sent up. */
static bool execute(struct task *task, struct error *error)
{
    struct state *state = task->state;
    const size_t bytes = copied_bytes(task->job);
    const bool at_once = task->job->batch > 1;
    cl_int status = clEnqueueWriteBuffer(opencl.queue, state->buffers[state->turn], CL_FALSE, 0,
                                         bytes, task->arrays[INPUT], 0, NULL, NULL);
    state->turn ^= at_once;
    if (status == CL_SUCCESS)
        status = clFlush(opencl.queue);
    if (status == CL_SUCCESS)
        status =
            clEnqueueReadBuffer(at_once ? state->down : opencl.queue, state->buffers[state->turn],
                                CL_TRUE, 0, bytes, task->arrays[OUTPUT], 0, NULL, NULL);
    return opencl_storage.finish(error) && clf_cl_check(status, "crossing the bus", error);
}

const struct contender bus_on_host = {
    .name = "bus",
    .mode = HOST_TO_HOST,
    .storage = &host_storage,
    .state_bytes = sizeof(struct state),
    .only_if_named = true,
    .start = opencl_start,
    .plan = plan,
    .execute = execute,
    .destroy = destroy,
    .is_right = is_a_copy,
};
