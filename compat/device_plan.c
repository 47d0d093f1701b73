#include "device_plan.h"

#include "cl/lifetime.h"
#include "host/host.h"
#include "placement.h"

#include <pthread.h>
#include <stdlib.h>

struct device_plan {
    struct problem problem;
    struct footprint footprint;
    /* By placement. FFTW's manual ties a plan to one, but programs get away with another, so
     * those are planned on first need, with kernels that take no time to get. */
    struct host_plan *_Atomic variants[OVERLAPPING + 1];
    pthread_mutex_t planning;
};

static struct host_plan *variant(struct device_plan *plan, enum placement placement,
                                 struct error *error)
{
    if (!plan->variants[placement] && clf_opencl_is_ours(error)) {
        struct problem problem = plan->problem;
        problem.placement = placement;
        pthread_mutex_lock(&plan->planning);
        if (!plan->variants[placement])
            plan->variants[placement] = clf_host_plan_create(&problem, GENERAL_KERNELS, error);
        pthread_mutex_unlock(&plan->planning);
    }
    return plan->variants[placement];
}

struct device_plan *clf_device_plan_create(const struct problem *problem, struct effort effort,
                                           struct error *error)
{
    struct device_plan *plan = calloc(1, sizeof *plan);
    if (!plan) {
        clf_fail(error, "out of memory");
        return NULL;
    }
    plan->problem = *problem;
    plan->footprint = clf_footprint(problem);
    pthread_mutex_init(&plan->planning, NULL);
    plan->variants[problem->placement] = clf_host_plan_create(problem, effort, error);
    if (plan->variants[problem->placement])
        return plan;
    clf_device_plan_destroy(plan);
    return NULL;
}

const char *clf_device_plan_recipe(const struct device_plan *plan)
{
    return clf_host_plan_recipe(plan->variants[plan->problem.placement]);
}

bool clf_device_plan_execute(struct device_plan *plan, void *const arrays[ARRAY_COUNT],
                             struct failure *failure)
{
    struct host_plan *host_plan =
        variant(plan, clf_placement(&plan->footprint, arrays), &failure->error);
    return host_plan && clf_host_plan_execute(host_plan, arrays, failure);
}

void clf_device_plan_destroy(struct device_plan *plan)
{
    if (!plan)
        return;
    for (int placement = 0; placement <= OVERLAPPING; placement++)
        clf_host_plan_destroy(plan->variants[placement]);
    pthread_mutex_destroy(&plan->planning);
    free(plan);
}
