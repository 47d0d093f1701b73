#include "cl/plan.h"

#include "cl/launch.h"
#include "cl/status.h"
#include "plan/planner.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

struct plan {
    struct device *device;
    size_t scratch_bytes;
    pthread_mutex_t lock; /* over the kernels' arguments */
    char recipe[MAX_RECIPE_BYTES];
    int launch_count;
    struct launch launches[];
};

static cl_mem upload(const struct device *device, const struct table *table,
                     enum precision precision, struct error *error)
{
    const size_t bytes = clf_table_bytes(table, precision);
    if (bytes > (size_t)device->target.buffer_bytes) {
        clf_fail(error, "a table of %zu bytes exceeds the device's largest buffer of %" PRId64,
                 bytes, device->target.buffer_bytes);
        return NULL;
    }
    void *entries = clf_table_compute(table, precision);
    if (!entries) {
        clf_fail(error, "out of memory while computing a table of %zu bytes", bytes);
        return NULL;
    }
    cl_int status;
    cl_mem buffer = clCreateBuffer(device->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, bytes,
                                   entries, &status);
    free(entries);
    return clf_cl_check(status, "cannot upload a table", error) ? buffer : NULL;
}

/* A new reference to the same table in one of the plan's passes, or NULL. */
static cl_mem share_table(const struct plan *plan, const struct table *table)
{
    for (int i = 0; i < plan->launch_count; i++) {
        const struct launch *launch = &plan->launches[i];
        for (int slot = 0; slot < SLOT_COUNT; slot++) {
            if (launch->tables[slot] && clf_table_equal(&launch->pass.tables[slot], table)) {
                clRetainMemObject(launch->tables[slot]);
                return launch->tables[slot];
            }
        }
    }
    return NULL;
}

static bool add_launch(struct plan *plan, const struct pass *pass, struct error *error)
{
    char description[256];
    clf_pass_describe(pass, description, sizeof description);
    clf_log("  pass %d: %s", plan->launch_count + 1, description);

    struct launch *launch = &plan->launches[plan->launch_count++];
    launch->pass = *pass;
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        const struct table *table = &pass->tables[slot];
        if (table->kind == NO_TABLE)
            continue;
        cl_mem shared = share_table(plan, table);
        launch->tables[slot] =
            shared ? shared : upload(plan->device, table, pass->kernel.precision, error);
        if (!launch->tables[slot])
            return false;
    }
    return clf_launch_build(launch, plan->device, error);
}

struct plan *clf_plan_bind(struct device *device, const struct schedule *schedule,
                           struct error *error)
{
    struct plan *plan =
        calloc(1, sizeof *plan + (size_t)schedule->pass_count * sizeof *plan->launches);
    if (!plan) {
        clf_fail(error, "out of memory while planning");
        return NULL;
    }
    plan->device = device;
    plan->scratch_bytes = (size_t)schedule->scratch_bytes;
    pthread_mutex_init(&plan->lock, NULL);
    for (int i = 0; i < schedule->pass_count; i++) {
        if (!add_launch(plan, &schedule->passes[i], error)) {
            clf_plan_destroy(plan);
            return NULL;
        }
    }
    return plan;
}

struct plan *clf_plan_create(struct device *device, const struct problem *problem,
                             struct effort effort, struct error *error)
{
    (void)effort;
    struct schedule schedule;
    if (!clf_schedule(problem, &device->target, &schedule, error))
        return NULL;
    struct plan *plan = NULL;
    if (schedule.scratch_bytes <= device->target.buffer_bytes)
        plan = clf_plan_bind(device, &schedule, error);
    else
        clf_fail(error,
                 "scratch of %" PRId64 " bytes exceeds the device's largest buffer of %" PRId64,
                 schedule.scratch_bytes, device->target.buffer_bytes);
    clf_schedule_free(&schedule);
    return plan;
}

void clf_plan_destroy(struct plan *plan)
{
    if (!plan)
        return;
    for (int i = 0; i < plan->launch_count; i++)
        clf_launch_release(&plan->launches[i]);
    pthread_mutex_destroy(&plan->lock);
    free(plan);
}

size_t clf_plan_scratch_bytes(const struct plan *plan)
{
    return plan->scratch_bytes;
}

const char *clf_plan_recipe(const struct plan *plan)
{
    return plan->recipe;
}

int clf_plan_pass_count(const struct plan *plan)
{
    return plan->launch_count;
}

static bool run_dry(struct plan *plan, const struct launch *launch, cl_command_queue queue,
                    struct error *error)
{
    cl_int status;
    cl_mem readable = clCreateBuffer(plan->device->context, CL_MEM_READ_WRITE,
                                     clf_launch_dry_bytes(launch), NULL, &status);
    if (!clf_cl_check(status, "cannot allocate a buffer", error))
        return false;
    pthread_mutex_lock(&plan->lock);
    const bool enqueued = clf_launch_dry(launch, queue, readable, error);
    pthread_mutex_unlock(&plan->lock);
    const bool ran = enqueued && clf_cl_check(clFinish(queue), "cannot run a kernel", error);
    clReleaseMemObject(readable);
    return ran;
}

bool clf_plan_warm_up(struct plan *plan, cl_command_queue queue, struct error *error)
{
    for (int i = 0; i < plan->launch_count; i++)
        if (!run_dry(plan, &plan->launches[i], queue, error))
            return false;
    return true;
}

bool clf_plan_enqueue(struct plan *plan, cl_command_queue queue,
                      const struct place arrays[ARRAY_COUNT], struct error *error)
{
    bool enqueued = true;
    pthread_mutex_lock(&plan->lock);
    for (int i = 0; enqueued && i < plan->launch_count; i++)
        enqueued = clf_launch_enqueue(&plan->launches[i], queue, arrays, error);
    pthread_mutex_unlock(&plan->lock);
    return enqueued;
}
