#include "tuning.h"

#include "delegate.h"
#include "host/manager.h"
#include "wisdom.h"

enum rigour clf_rigour(unsigned flags)
{
    if (flags & FFTW_ESTIMATE)
        return ESTIMATE;
    if (flags & FFTW_EXHAUSTIVE)
        return EXHAUSTIVE;
    return flags & FFTW_PATIENT ? PATIENT : MEASURE;
}

const char *clf_tuning_device(const struct problem *problem)
{
    struct error ignored; /* planning reports it */
    const struct description *device =
        clf_problem_is_empty(problem) ? NULL : clf_host_description(&ignored);
    return device ? device->name : NULL;
}

/* A plan that may not search is content with what any search found. */
static struct effort effort_asked_for(enum precision precision, unsigned flags)
{
    if (flags & (FFTW_ESTIMATE | FFTW_WISDOM_ONLY))
        return GENERAL_KERNELS;
    return (struct effort){.rigour = clf_rigour(flags),
                           .seconds = clf_delegate_time_limit(precision)};
}

struct device_plan *clf_plan_with_wisdom(const struct problem *problem, unsigned flags,
                                         struct error *error)
{
    struct effort effort = effort_asked_for(problem->precision, flags);
    const char *device = clf_tuning_device(problem);
    char recipe[MAX_RECIPE_BYTES];
    struct device_plan *plan = NULL;
    if (device && clf_wisdom_recall(problem, device, effort, recipe))
        plan = clf_device_plan_create(problem, (struct effort){.recipe = recipe}, error);
    if (plan)
        return plan;

    plan = clf_device_plan_create(problem, effort, error);
    if (!plan)
        return NULL;
    const bool searched = clf_effort_searches(effort);
    effort.recipe = clf_device_plan_recipe(plan);
    if (clf_wisdom_record(problem, searched ? device : NULL, effort, error))
        return plan;
    clf_device_plan_destroy(plan);
    return NULL;
}
