#include "plan/planner.h"

#include "plan/builder.h"

#include <math.h>

static struct builder builder_for(const struct problem *problem, const struct target *target,
                                  struct preference preference)
{
    return (struct builder){.problem = problem,
                            .target = target,
                            .preference = preference,
                            .scale = clf_problem_factor(problem)};
}

int clf_rank_groupings(const struct problem *problem, const struct target *target, double slack,
                       struct grouping *ranked, int capacity)
{
    const struct builder builder =
        builder_for(problem, target, (struct preference){.slack = slack});
    ranked[0] = (struct grouping){0};
    return clf_has_groupings(&builder) ? clf_list_groupings(&builder, ranked, capacity) : 1;
}

static struct grouping choose_grouping(struct builder *builder)
{
    struct grouping grouping = builder->preference.grouping;
    if (grouping.digit > 0 || !clf_has_groupings(builder))
        return grouping;
    const struct word wanted = clf_recipe_take(&builder->preference.recipe);
    if (!clf_find_grouping(builder, &wanted, &grouping)) {
        builder->preference.recipe = NULL; /* what follows is for other passes */
        clf_list_groupings(builder, &grouping, 1);
    }
    return grouping;
}

bool clf_schedule(const struct problem *problem, const struct target *target,
                  struct preference preference, struct schedule *schedule, struct error *error)
{
    if (problem->precision == DOUBLE && !target->has_double)
        return clf_fail(error, "the device has no double precision (cl_khr_fp64)");
    struct builder builder = builder_for(problem, target, preference);
    builder.schedule.grouping = choose_grouping(&builder);
    (problem->filters ? clf_add_filter : clf_add_transform)(&builder);

    *schedule = builder.schedule;
    if (!builder.out_of_memory && !isinf(builder.cost))
        return true;
    clf_schedule_free(schedule);
    return clf_fail(error, builder.out_of_memory
                               ? "out of memory while planning"
                               : "no kernel fits the device's local memory and work-group limit");
}
