#include "host/host.h"

#include "host/crew.h"
#include "host/guard.h"
#include "host/manager.h"
#include "host/pool.h"
#include "host/settings.h"
#include "host/stage.h"
#include "host/wrap.h"

#include <pthread.h>
#include <stdlib.h>

enum way { NOTHING_TO_DO, WRAP, STAGE };

struct host_plan {
    enum way way;
    struct plan *on_device;
    struct reservation reservation;
    union {
        struct extents extents; /* WRAP */
        struct staging staging; /* STAGE */
    };
};

struct device *clf_host_device(struct error *error)
{
    const struct manager *manager = clf_manager(error);
    return manager ? manager->device : NULL;
}

/* A sparse layout can reach further than a buffer, and still be small once it is packed. */
static enum way choose_way(const struct manager *manager, const struct settings *settings,
                           const struct problem *problem)
{
    const bool fits = clf_largest_region(problem) <= (size_t)manager->device->target.buffer_bytes;
    return manager->can_wrap && fits && !settings->always_stage ? WRAP : STAGE;
}

/* Prepares the plan's way, and gives the problem that the device sees. */
static void lay_out(struct host_plan *plan, const struct problem *problem, struct problem *seen)
{
    if (plan->way == WRAP) {
        *seen = *problem;
        seen->aligned = false;
        plan->extents = clf_extents(problem);
    } else {
        clf_stage_lay_out(problem, &plan->staging, seen);
        plan->reservation.sizes = clf_stage_sizes(&plan->staging, 0);
    }
}

/* A plan that is remembered saves the guard's system calls too. */
static struct plan *plan_on_device(struct device *device, const struct problem *problem,
                                   struct effort effort, struct error *error)
{
    struct plan *plan = clf_plan_recall(device, problem, effort);
    if (plan)
        return plan;
    struct guard guard;
    clf_guard_enter(&guard);
    plan = clf_plan_create(device, problem, effort, error);
    clf_guard_leave(&guard);
    return plan;
}

static bool build(struct host_plan *plan, const struct manager *manager,
                  const struct problem *problem, struct effort effort, struct error *error)
{
    struct problem seen;
    lay_out(plan, problem, &seen);
    plan->reservation.device = manager->device;
    if (!clf_pool_check_sizes(manager->device, plan->reservation.sizes, error))
        return false; /* before any time goes into kernels and tables */
    plan->on_device = plan_on_device(manager->device, &seen, effort, error);
    if (!plan->on_device)
        return false;
    const size_t scratch_bytes = clf_plan_scratch_bytes(plan->on_device);
    plan->reservation.sizes = plan->way == STAGE
                                  ? clf_stage_sizes(&plan->staging, scratch_bytes)
                                  : (struct sizes){{[STORE_SCRATCH] = scratch_bytes}};
    return clf_pool_reserve(&plan->reservation, error);
}

static void log_plan(const struct host_plan *plan, const struct problem *problem, int threads)
{
    if (!clf_logging())
        return;
    clf_plan_log(plan->on_device);
    char description[512];
    clf_problem_describe(problem, description, sizeof description);
    const struct reservation *needs = &plan->reservation;
    if (plan->way == WRAP)
        clf_log("%s: on %s, wrapped (device bytes %zu)", description, needs->device->name,
                clf_sizes_on_device(needs->sizes));
    else
        clf_log("%s: on %s, staged (device bytes %zu, pinned bytes %zu, copying threads %d)",
                description, needs->device->name, clf_sizes_on_device(needs->sizes),
                needs->sizes.bytes[STORE_RING], threads);
}

static bool prepare(struct host_plan *plan, const struct problem *problem, struct effort effort,
                    struct error *error)
{
    struct settings settings;
    const struct manager *manager = clf_settings_read(&settings, error) ? clf_manager(error) : NULL;
    if (!manager)
        return false;
    if (problem->precision == DOUBLE && !manager->device->target.has_double)
        return clf_fail(error, "%s has no double precision (cl_khr_fp64)", manager->device->name);
    plan->way = choose_way(manager, &settings, problem);

    if (!build(plan, manager, problem, effort, error))
        return false;

    const bool uses_crew = plan->way == STAGE && clf_stage_uses_crew(&plan->staging);
    if (uses_crew)
        clf_crew_hire(settings.threads);
    log_plan(plan, problem, uses_crew ? settings.threads : 1);
    return true;
}

struct host_plan *clf_host_plan_create(const struct problem *problem, struct effort effort,
                                       struct error *error)
{
    struct host_plan *plan = calloc(1, sizeof *plan);
    if (!plan) {
        clf_fail(error, "out of memory");
        return NULL;
    }
    if (clf_problem_is_empty(problem) || prepare(plan, problem, effort, error))
        return plan;
    clf_plan_destroy(plan->on_device);
    free(plan);
    return NULL;
}

const char *clf_host_plan_recipe(const struct host_plan *plan)
{
    return plan->way == NOTHING_TO_DO ? "" : clf_plan_recipe(plan->on_device);
}

bool clf_host_plan_execute(struct host_plan *plan, void *const arrays[ARRAY_COUNT],
                           struct error *error)
{
    if (plan->way == NOTHING_TO_DO)
        return true;
    /* A thread cancelled in one of the waits below would keep its workspace for ever. */
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    struct workspace *workspace = clf_pool_take(&plan->reservation);
    const bool ok =
        plan->way == WRAP
            ? clf_wrap_execute(plan->on_device, &plan->extents, plan->reservation.device->context,
                               workspace, arrays, error)
            : clf_stage_execute(plan->on_device, &plan->staging, workspace, arrays, error);
    clf_pool_give_back(workspace);
    pthread_setcancelstate(cancel_state, &cancel_state);
    return ok;
}

void clf_host_plan_destroy(struct host_plan *plan)
{
    if (plan && plan->way != NOTHING_TO_DO) {
        clf_pool_cancel(&plan->reservation);
        clf_plan_destroy(plan->on_device);
    }
    free(plan);
}

void clf_host_trim(void)
{
    clf_pool_trim();
}
