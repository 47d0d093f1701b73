/* The engine, on device buffers and on host arrays. */
#include "cl/plan.h"
#include "cl/planning.h"
#include "contender.h"
#include "host/host.h"
#include "job_problem.h"
#include "opencl.h"

struct device_state {
    struct plan *plan;
    struct place arrays[ARRAY_COUNT];
};

struct host_state {
    struct host_plan *plan;
};

static bool supports(const struct job *job)
{
    return job->precision == SINGLE || opencl.device->target.has_double;
}

static struct effort effort_of(const struct task *task)
{
    struct effort effort = task->contender->effort;
    effort.seconds = task->time_limit;
    return effort;
}

static bool plan_on_device(struct task *task, struct error *error)
{
    struct device_state *state = task->state;
    struct problem problem;
    if (!job_problem(task->job, &problem, error))
        return false;
    state->plan = clf_plan_create(opencl.device, &problem, effort_of(task), error);
    if (!state->plan)
        return false;
    state->arrays[ARRAY_IN].buffer = task->arrays[INPUT];
    state->arrays[ARRAY_OUT].buffer = task->arrays[OUTPUT];

    const size_t scratch_bytes = clf_plan_scratch_bytes(state->plan);
    if (scratch_bytes == 0)
        return true;
    state->arrays[ARRAY_SCRATCH].buffer = opencl_storage.allocate(scratch_bytes, error);
    if (state->arrays[ARRAY_SCRATCH].buffer)
        return true;
    clf_plan_destroy(state->plan);
    return false;
}

static bool execute_on_device(struct task *task, struct error *error)
{
    const struct device_state *state = task->state;
    return clf_plan_enqueue(state->plan, opencl.queue, state->arrays, error);
}

static void destroy_on_device(struct task *task)
{
    const struct device_state *state = task->state;
    if (state->arrays[ARRAY_SCRATCH].buffer)
        opencl_storage.release(state->arrays[ARRAY_SCRATCH].buffer);
    clf_plan_destroy(state->plan);
}

static bool plan_on_host(struct task *task, struct error *error)
{
    struct host_state *state = task->state;
    struct problem problem;
    if (job_problem(task->job, &problem, error))
        state->plan = clf_host_plan_create(&problem, effort_of(task), error);
    return state->plan != NULL;
}

static bool execute_on_host(struct task *task, struct error *error)
{
    const struct host_state *state = task->state;
    void *const arrays[ARRAY_COUNT] = {
        [ARRAY_IN] = task->arrays[INPUT], [ARRAY_OUT] = task->arrays[OUTPUT]};
    struct failure failure;
    failure.damage = UNTOUCHED; /* its error is too large to clear on each call */
    return clf_host_plan_execute(state->plan, arrays, &failure) ||
           clf_fail(error, "%s", failure.error.text);
}

static void destroy_on_host(struct task *task)
{
    const struct host_state *state = task->state;
    clf_host_plan_destroy(state->plan);
}

static bool plan_on_pinned(struct task *task, struct error *error)
{
    if (!plan_on_host(task, error))
        return false;
    if (pin_arrays(task, error))
        return true;
    destroy_on_host(task);
    return false;
}

static void destroy_on_pinned(struct task *task)
{
    unpin_arrays(task);
    destroy_on_host(task);
}

const struct contender pinned_on_host = {
    .name = "pinned",
    .mode = HOST_TO_HOST,
    .storage = &host_storage,
    .state_bytes = sizeof(struct host_state),
    .effort.rigour = MEASURE,
    .is_ours = true,
    .only_if_named = true,
    .start = opencl_start,
    .supports = supports,
    .plan = plan_on_pinned,
    .execute = execute_on_host,
    .destroy = destroy_on_pinned,
};

#define ENGINE(where, NAME, ...)                                                                   \
    {                                                                                              \
        .name = (NAME), .state_bytes = sizeof(struct where##_state), .is_ours = true,              \
        .start = opencl_start, .supports = supports, .plan = plan_on_##where,                      \
        .execute = execute_on_##where, .destroy = destroy_on_##where, __VA_ARGS__                  \
    }
#define DEVICE(...) ENGINE(device, __VA_ARGS__, .mode = ON_DEVICE, .storage = &opencl_storage)
#define HOST(...) ENGINE(host, __VA_ARGS__, .mode = HOST_TO_HOST, .storage = &host_storage)

const struct contender clfftw_on_device[EFFORT_COUNT] = {
    DEVICE("clfftw", .effort.rigour = MEASURE),
    DEVICE("estimate", .effort.rigour = ESTIMATE, .only_if_named = true),
    DEVICE("first", .effort.recipe = "", .only_if_named = true),
    DEVICE("patient", .effort.rigour = PATIENT, .only_if_named = true),
    DEVICE("exhaustive", .effort.rigour = EXHAUSTIVE, .only_if_named = true),
};

const struct contender clfftw_on_host[EFFORT_COUNT] = {
    HOST("clfftw", .effort.rigour = MEASURE),
    HOST("estimate", .effort.rigour = ESTIMATE),
    HOST("first", .effort.recipe = "", .only_if_named = true),
    HOST("patient", .effort.rigour = PATIENT, .only_if_named = true),
    HOST("exhaustive", .effort.rigour = EXHAUSTIVE, .only_if_named = true),
};
