#include "host/host.h"

#include "cl/lifetime.h"
#include "host/crew.h"
#include "host/guard.h"
#include "host/manager.h"
#include "host/pins.h"
#include "host/pipeline.h"
#include "host/pool.h"
#include "host/settings.h"
#include "host/sweeps.h"
#include "host/wrap.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum way { NOTHING_TO_DO, WRAP, STAGE, SWEEP };

struct host_plan {
    enum way way;
    char recipe[MAX_RECIPE_BYTES];
    struct plan *halves[2]; /* only a split staging has an OUTER */
    struct device *device;
    struct reservation reservation;
    union {
        struct extents extents; /* WRAP */
        struct staging staging; /* STAGE */
        struct sweeps *sweeps;  /* SWEEP */
    };
};

struct device *clf_host_device(struct error *error)
{
    const struct manager *manager = clf_manager(error);
    return manager ? manager->device : NULL;
}

const struct device *clf_host_device_behind_bus(void)
{
    struct error ignored; /* planning reports it */
    struct settings settings;
    const struct manager *manager =
        clf_settings_read(&settings, &ignored) ? clf_manager(&ignored) : NULL;
    if (!manager)
        return NULL;
    return !manager->can_wrap || settings.always_stage ? manager->device : NULL;
}

struct commission {
    struct device *device;
    const struct problem *problem;
    struct effort effort;
    struct error *error;
    struct plan *plan;
};

static void carry_out(void *argument)
{
    struct commission *commission = argument;
    clf_pins_prune();
    commission->plan = clf_plan_create(commission->device, commission->problem, commission->effort,
                                       commission->error);
}

/* Most plans need no compiler, and are spared the guard's thread and system calls. */
static struct plan *plan_on_device(struct device *device, const struct problem *problem,
                                   struct effort effort, struct error *error)
{
    struct commission commission = {device, problem, effort, error,
                                    clf_plan_recall(device, problem, effort)};
    if (!commission.plan && clf_plan_may_compile(device, problem, effort))
        clf_guard_run(carry_out, &commission);
    else if (!commission.plan)
        carry_out(&commission);
    return commission.plan;
}

static void drop_halves(struct host_plan *plan)
{
    for (enum half half = OUTER; half <= INNER; half++) {
        clf_plan_destroy(plan->halves[half]);
        plan->halves[half] = NULL;
    }
}

/* Ends an attempt at a way that runs the plan's own halves. */
static bool settle_on(enum way way, struct host_plan *plan, struct error *error)
{
    if (!clf_pool_reserve(&plan->reservation, error)) {
        drop_halves(plan);
        return false;
    }
    plan->way = way;
    const char *inner = clf_plan_recipe(plan->halves[INNER]);
    if (plan->halves[OUTER])
        clf_join_recipes(clf_plan_recipe(plan->halves[OUTER]), inner, plan->recipe);
    else
        snprintf(plan->recipe, sizeof plan->recipe, "%s", inner);
    return true;
}

static bool try_wrapping(struct host_plan *plan, struct device *device,
                         const struct problem *problem, struct effort effort, struct error *error)
{
    if (clf_largest_region(problem) > (size_t)device->target.buffer_bytes)
        return false;
    struct problem seen = *problem;
    seen.aligned = false;
    plan->extents = clf_extents(problem);
    plan->halves[INNER] = plan_on_device(device, &seen, effort, error);
    if (!plan->halves[INNER])
        return false;
    plan->reservation.sizes =
        (struct sizes){{[STORE_SCRATCH] = clf_plan_scratch_bytes(plan->halves[INNER])}};
    return settle_on(WRAP, plan, error);
}

/* Gives up lanes until the slices fit. */
static bool fit_lanes(struct host_plan *plan, struct error *error)
{
    size_t scratch_bytes[2];
    for (enum half half = OUTER; half <= INNER; half++)
        scratch_bytes[half] = plan->halves[half] ? clf_plan_scratch_bytes(plan->halves[half]) : 0;
    for (;; plan->staging.lanes--) {
        plan->reservation.sizes = clf_staging_sizes(&plan->staging, scratch_bytes);
        if (clf_pool_check_sizes(plan->reservation.device, plan->reservation.sizes, error))
            return true;
        if (plan->staging.lanes == 1)
            return false;
    }
}

static bool try_slices(struct host_plan *plan, struct device *device,
                       const struct problem halves[2], struct effort effort, struct error *error)
{
    struct effort efforts[2] = {effort, effort};
    char outer_recipe[MAX_RECIPE_BYTES];
    const bool is_split = clf_staging_is_split(&plan->staging);
    if (is_split)
        clf_split_effort(effort, outer_recipe, efforts);

    bool ok = fit_lanes(plan, error); /* before any time goes into kernels and tables */
    for (enum half half = is_split ? OUTER : INNER; ok && half <= INNER; half++) {
        plan->halves[half] = plan_on_device(device, &halves[half], efforts[half], error);
        ok = plan->halves[half] != NULL;
    }
    if (ok && fit_lanes(plan, error))
        return settle_on(STAGE, plan, error);
    drop_halves(plan);
    return false;
}

/* A slice's scratch can be many times its size, so smaller ones are tried too, down to one line. */
static bool try_staging(struct host_plan *plan, struct device *device,
                        const struct problem *problem, struct effort effort, struct error *error)
{
    static const size_t shares[] = {1, 16, SIZE_MAX};
    for (size_t i = 0, tried = 0; i < sizeof shares / sizeof *shares; i++) {
        struct problem halves[2];
        clf_staging_lay_out(problem, &device->target, shares[i], &plan->staging, halves);
        if (plan->staging.slicing.count > tried && try_slices(plan, device, halves, effort, error))
            return true;
        tried = plan->staging.slicing.count;
    }
    return false;
}

/* No way can help these, and the last would find that out only after tuning its other half. */
static bool check_lines(const struct device *device, const struct problem *problem,
                        struct error *error)
{
    for (int i = 0; i < problem->dims.rank; i++) {
        const bool is_real = problem->kind == REAL_TO_REAL ||
                             (clf_problem_is_real(problem) && i == problem->dims.rank - 1);
        const int64_t n = problem->dims.dims[i].n;
        const int64_t bytes = n * (is_real ? 1 : 2) * (int64_t)real_bytes(problem->precision);
        if (bytes > device->target.buffer_bytes)
            return clf_fail(error,
                            "a line of %" PRId64 " points takes %" PRId64
                            " bytes, but the largest buffer on %s has %" PRId64,
                            n, bytes, device->name, device->target.buffer_bytes);
    }
    return true;
}

static bool try_sweeping(struct host_plan *plan, const struct problem *problem,
                         struct effort effort, struct error *error)
{
    if (!clf_sweeps_can_help(problem))
        return false;
    clf_log("taking two sweeps, because %s", error->text);
    plan->sweeps = clf_sweeps_create(problem, effort, plan->recipe, error);
    if (plan->sweeps)
        plan->way = SWEEP;
    return plan->sweeps != NULL;
}

static void log_plan(const struct host_plan *plan, const struct problem *problem, int threads)
{
    if (!clf_logging() || plan->way == SWEEP)
        return;
    clf_plan_log(plan->halves[INNER]);
    if (plan->halves[OUTER]) {
        clf_log("  and across the slices:");
        clf_plan_log(plan->halves[OUTER]);
    }
    char description[512];
    clf_problem_describe(problem, description, sizeof description);
    const struct reservation *needs = &plan->reservation;
    if (plan->way == WRAP)
        clf_log("%s: on %s, wrapped (device bytes %zu)", description, needs->device->name,
                clf_sizes_on_device(needs->sizes));
    else
        clf_log("%s: on %s, staged (slices %zu, device bytes %zu, pinned bytes %zu, copying "
                "threads %d)",
                description, needs->device->name, plan->staging.slicing.count,
                clf_sizes_on_device(needs->sizes), needs->sizes.bytes[STORE_RING], threads);
}

/* Each way is slower than the one before, and needs less of the device. */
static bool prepare(struct host_plan *plan, const struct problem *problem, struct effort effort,
                    struct error *error)
{
    struct settings settings;
    const struct manager *manager = clf_settings_read(&settings, error) ? clf_manager(error) : NULL;
    if (!manager || !clf_device_is_usable(manager->device, error))
        return false;
    struct device *device = manager->device;
    if (problem->precision == DOUBLE && !device->target.has_double)
        return clf_fail(error, "%s has no double precision (cl_khr_fp64)", device->name);

    if (!check_lines(device, problem, error))
        return false;

    plan->reservation.device = plan->device = device;
    const bool may_wrap = manager->can_wrap && !settings.always_stage;
    if (!(may_wrap && try_wrapping(plan, device, problem, effort, error)) &&
        !try_staging(plan, device, problem, effort, error) &&
        !try_sweeping(plan, problem, effort, error))
        return false;

    const bool uses_crew = plan->way == STAGE && clf_staging_uses_crew(&plan->staging);
    if (uses_crew)
        clf_crew_hire(settings.threads);
    log_plan(plan, problem, uses_crew ? settings.threads : 1);
    return true;
}

/* A thread that was cancelled in a wait would keep its locks and its workspace for ever. */
static int begin_using_device(void)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    clf_opencl_enter();
    return cancel_state;
}

static void end_using_device(int cancel_state)
{
    clf_opencl_leave();
    pthread_setcancelstate(cancel_state, &cancel_state);
}

/* A driver computes as it allocates, and so do the tables, which count on the default rounding. */
static bool prepare_in_peace(struct host_plan *plan, const struct problem *problem,
                             struct effort effort, struct error *error)
{
    fenv_t floating_point;
    fegetenv(&floating_point);
    fesetenv(FE_DFL_ENV);
    const int cancel_state = begin_using_device();
    const bool ok = prepare(plan, problem, effort, error);
    end_using_device(cancel_state);
    fesetenv(&floating_point);
    return ok;
}

struct host_plan *clf_host_plan_create(const struct problem *problem, struct effort effort,
                                       struct error *error)
{
    struct host_plan *plan = calloc(1, sizeof *plan);
    if (!plan) {
        clf_fail(error, "out of memory");
        return NULL;
    }
    if (clf_problem_is_empty(problem) || prepare_in_peace(plan, problem, effort, error))
        return plan;
    free(plan);
    return NULL;
}

const char *clf_host_plan_recipe(const struct host_plan *plan)
{
    return plan->recipe;
}

static bool execute_in_workspace(const struct host_plan *plan, void *const arrays[ARRAY_COUNT],
                                 struct failure *failure)
{
    struct device *device = plan->device;
    struct workspace *workspace = clf_pool_take(&plan->reservation);
    bool ok = !device->is_lost || clf_device_is_usable(device, &failure->error);
    if (ok && plan->way == WRAP)
        ok = clf_wrap_execute(plan->halves[INNER], &plan->extents, device->context, workspace,
                              arrays, failure);
    else if (ok)
        ok = clf_pipeline_execute(plan->halves, &plan->staging, workspace, arrays, failure);
    if (workspace->is_stuck)
        device->is_lost = true;
    clf_pool_give_back(workspace);
    return ok;
}

bool clf_host_plan_execute(struct host_plan *plan, void *const arrays[ARRAY_COUNT],
                           struct failure *failure)
{
    if (plan->way == NOTHING_TO_DO)
        return true;
    if (!clf_opencl_is_ours(&failure->error))
        return false;
    const int cancel_state = begin_using_device();
    const bool ok = plan->way == SWEEP ? clf_sweeps_execute(plan->sweeps, arrays, failure)
                                       : execute_in_workspace(plan, arrays, failure);
    end_using_device(cancel_state);
    return ok;
}

void clf_host_plan_destroy(struct host_plan *plan)
{
    if (plan && plan->way == SWEEP) {
        clf_sweeps_destroy(plan->sweeps);
    } else if (plan && plan->way != NOTHING_TO_DO && !clf_opencl_is_inherited()) {
        clf_pool_cancel(&plan->reservation);
        const int cancel_state = begin_using_device();
        if (clf_opencl_can_release())
            drop_halves(plan);
        end_using_device(cancel_state);
    }
    free(plan);
}

void clf_host_trim(void)
{
    if (!clf_opencl_can_release())
        return;
    const int cancel_state = begin_using_device();
    clf_pool_trim();
    end_using_device(cancel_state);
}
