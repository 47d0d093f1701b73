#include "cl/first_plan.h"

#include "plan/planner.h"

#include <inttypes.h>

bool clf_is_general(const struct problem *problem, struct effort effort)
{
    return effort.rigour == ESTIMATE && !effort.recipe && !problem->callbacks && !problem->filters;
}

/* May lower the target's limit on a group. */
static struct plan *plan_for_target(struct device *device, struct target *target,
                                    const struct problem *problem, struct preference preference,
                                    struct error *error)
{
    struct schedule schedule;
    if (!clf_schedule(problem, target, preference, &schedule, error))
        return NULL;
    struct plan *plan = NULL;
    if (schedule.scratch_bytes <= device->target.buffer_bytes)
        plan = clf_plan_bind(device, &schedule, &target->max_group_size, error);
    else
        clf_fail(error,
                 "scratch of %" PRId64 " bytes exceeds the device's largest buffer of %" PRId64,
                 schedule.scratch_bytes, device->target.buffer_bytes);
    clf_schedule_free(&schedule);
    return plan;
}

/* A kernel can have a lower limit than its device, which shows only once it is built. */
struct plan *clf_first_plan(struct device *device, const struct problem *problem,
                            struct effort effort, struct error *error)
{
    const struct preference preference = {.general = clf_is_general(problem, effort),
                                          .recipe = effort.recipe};
    struct target target = device->target;
    if (preference.general && device->general_group_size[problem->precision])
        target.max_group_size = device->general_group_size[problem->precision];
    for (;;) {
        const int limit = target.max_group_size;
        struct plan *plan = plan_for_target(device, &target, problem, preference, error);
        if (plan || target.max_group_size == limit)
            return plan;
        clf_log("a kernel takes groups of at most %d", target.max_group_size);
    }
}
