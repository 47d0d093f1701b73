#include "api_plan.h"

#include "host/host.h"
#include "placement.h"
#include "wisdom.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <stdnoreturn.h>

struct api_plan {
    struct problem problem;
    struct call call;
    struct footprint footprint;
    /* By placement. FFTW's manual ties a plan to one, but programs get away with another, so
     * those are planned on first need. */
    struct host_plan *_Atomic variants[OVERLAPPING + 1];
    pthread_mutex_t planning;
};

static void report(const char *action, const struct problem *problem, const char *cause)
{
    char description[512] = "a transform";
    if (problem)
        clf_problem_describe(problem, description, sizeof description);
    fprintf(stderr, "clfftw: cannot %s %s: %s\n", action, description, cause);
}

static noreturn void abort_execute(const struct api_plan *plan, const char *cause)
{
    report("execute", plan ? &plan->problem : NULL, cause);
    abort();
}

static struct host_plan *variant(struct api_plan *plan, enum placement placement,
                                 struct error *error)
{
    if (!plan->variants[placement]) {
        struct problem problem = plan->problem;
        problem.placement = placement;
        pthread_mutex_lock(&plan->planning);
        if (!plan->variants[placement])
            plan->variants[placement] = clf_host_plan_create(&problem, error);
        pthread_mutex_unlock(&plan->planning);
    }
    return plan->variants[placement];
}

static bool prepare(struct api_plan *plan, const struct layout *layout, unsigned flags)
{
    struct problem *problem = &plan->problem;
    struct error error;
    if (!clf_layout_to_problem(layout, &plan->call, problem, &error)) {
        report("plan", NULL, error.text);
        return false;
    }
    plan->footprint = clf_footprint(problem);
    problem->placement = clf_placement(&plan->footprint, plan->call.arrays);

    if ((flags & FFTW_WISDOM_ONLY) && !clf_wisdom_covers(problem, flags))
        return false; /* the answer to a question, not a failure */
    if (!variant(plan, problem->placement, &error) || !clf_wisdom_record(problem, flags, &error)) {
        report("plan", problem, error.text);
        return false;
    }
    return true;
}

struct api_plan *clf_api_plan_create(struct layout layout, struct call call, unsigned flags)
{
    struct api_plan *plan = calloc(1, sizeof *plan);
    if (!plan) {
        report("plan", NULL, "out of memory");
        return NULL;
    }
    plan->call = call;
    pthread_mutex_init(&plan->planning, NULL);
    if (prepare(plan, &layout, flags))
        return plan;
    clf_api_plan_destroy(plan);
    return NULL;
}

static void run(struct api_plan *plan, void *const arrays[ARRAY_COUNT])
{
    if (clf_lacks_array(&plan->footprint, arrays))
        abort_execute(plan, "an array is NULL");
    struct error error;
    struct host_plan *host_plan = variant(plan, clf_placement(&plan->footprint, arrays), &error);
    if (!host_plan || !clf_host_plan_execute(host_plan, arrays, &error))
        abort_execute(plan, error.text);
}

void clf_api_plan_execute(struct api_plan *plan)
{
    if (!plan)
        abort_execute(plan, "the plan is NULL");
    run(plan, plan->call.arrays);
}

void clf_api_plan_execute_on(struct api_plan *plan, struct call call)
{
    if (!plan)
        abort_execute(plan, "the plan is NULL");
    const struct problem *problem = &plan->problem;
    if (call.precision != problem->precision)
        abort_execute(plan, "the execute function is for the other precision");
    if (call.kind != (problem->kind == BACKWARD ? FORWARD : problem->kind))
        abort_execute(plan, "the execute function is for another kind of transform");
    if (call.split != problem->split)
        abort_execute(plan, call.split ? "the execute function is for split arrays"
                                       : "the execute function is for interleaved arrays");
    run(plan, call.arrays);
}

void clf_api_plan_destroy(struct api_plan *plan)
{
    if (!plan)
        return;
    for (int placement = 0; placement <= OVERLAPPING; placement++)
        clf_host_plan_destroy(plan->variants[placement]);
    pthread_mutex_destroy(&plan->planning);
    free(plan);
}

void clf_api_cleanup(enum precision precision)
{
    clf_wisdom_forget(precision);
    clf_host_trim();
}
