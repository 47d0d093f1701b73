#include "planning.h"

#include "api_plan.h"
#include "delegate.h"
#include "host/host.h"
#include "routing.h"
#include "wisdom.h"
#include "wisdom_entry.h"

#include <stdlib.h>

static bool describe(struct api_plan *plan, const struct layout *layout)
{
    struct error error;
    if (!clf_layout_to_axes(layout, &plan->call, &plan->axes, &error) ||
        !clf_axes_to_problem(&plan->axes, &plan->call, &plan->problem, &error)) {
        clf_complain("plan", NULL, error.text);
        return false;
    }
    plan->footprint = clf_footprint(&plan->problem);
    plan->problem.placement = clf_placement(&plan->footprint, plan->call.arrays);
    return true;
}

/* `flags` hold FFTW_WISDOM_ONLY. An FFTW that is not loaded has no wisdom. */
static bool fftw_has_wisdom(const struct api_plan *plan, unsigned flags)
{
    const enum precision precision = plan->call.precision;
    struct delegate_plan trial;
    struct error ignored;
    if (!clf_delegate(precision, IF_LOADED, &ignored) ||
        !clf_delegate_plan_create(&trial, &plan->axes, &plan->call, flags, &ignored))
        return false;
    clf_delegate_plan_destroy(trial, precision);
    return true;
}

static bool plan_on_fftw(struct api_plan *plan, unsigned flags, struct error *error)
{
    /* FFTW must not measure without arrays, nor overwrite them where only our wisdom let
     * FFTW_WISDOM_ONLY through. */
    const bool can_proceed = flags & FFTW_WISDOM_ONLY
                                 ? fftw_has_wisdom(plan, flags)
                                 : !clf_lacks_array(&plan->footprint, plan->call.arrays);
    if (!can_proceed)
        flags = (flags & ~(FFTW_WISDOM_ONLY | FFTW_PATIENT | FFTW_EXHAUSTIVE)) | FFTW_ESTIMATE;
    return clf_delegate_plan_create(&plan->on_fftw, &plan->axes, &plan->call, flags, error);
}

static bool plan_on_device(struct api_plan *plan, unsigned flags, struct error *error)
{
    const struct effort effort = {.rigour = clf_rigour(flags),
                                  .seconds = clf_delegate_time_limit(plan->problem.precision)};
    plan->on_device = clf_device_plan_create(&plan->problem, effort, error);
    if (plan->on_device && clf_wisdom_record(&plan->problem, flags, error))
        return true;
    clf_device_plan_destroy(plan->on_device);
    plan->on_device = NULL;
    return false;
}

static bool plan_on(enum venue venue, struct api_plan *plan, unsigned flags, struct error *error)
{
    return venue == ON_FFTW ? plan_on_fftw(plan, flags, error) : plan_on_device(plan, flags, error);
}

/* Sets `why` to the reason for the plan's venue, or to the cause of failure. */
static bool find_venue(struct api_plan *plan, unsigned flags, struct error *why)
{
    struct decision decision;
    if (!clf_route(&plan->problem, flags, &decision, why))
        return false;
    if (plan_on(decision.venue, plan, flags, why)) {
        snprintf(why->text, sizeof why->text, "%s", decision.reason);
        return true;
    }
    if (!decision.may_fall_back)
        return false;
    const struct error first = *why;
    struct error second;
    return plan_on(decision.venue == ON_FFTW ? ON_DEVICE : ON_FFTW, plan, flags, &second) ||
           clf_fail(why, "%s. Also, %s", first.text, second.text);
}

static void announce(struct api_plan *plan, const char *reason, uint64_t start)
{
    if (!clf_logging() && !clf_tallying())
        return;
    char description[512];
    clf_problem_describe(&plan->problem, description, sizeof description);
    clf_log("%s: routed to %s: %s", description, clf_api_plan_venue(plan), reason);
    plan->tally = clf_tally_row(description, clf_api_plan_venue(plan), reason);
    if (plan->tally)
        clf_tally_plan(plan->tally, start);
}

static bool prepare(struct api_plan *plan, unsigned flags)
{
    const uint64_t start = clf_tally_clock();
    if ((flags & FFTW_WISDOM_ONLY) && !clf_wisdom_covers(&plan->problem, flags) &&
        !fftw_has_wisdom(plan, flags))
        return false; /* the answer to a question, not a failure */
    struct error why;
    if (!find_venue(plan, flags, &why)) {
        clf_complain("plan", &plan->problem, why.text);
        return false;
    }
    announce(plan, why.text, start);
    return true;
}

/* A program that takes FFTW's functions from dlsym goes past us, but FFTW's planners call each
 * other by name and so arrive here. The plan will go to FFTW's own execute, so it must be FFTW's.
 */
static void *make_foreign_plan(const struct api_plan *request, unsigned flags)
{
    struct delegate_plan plan;
    struct error ignored;
    clf_delegate_plan_create(&plan, &request->axes, &request->call, flags, &ignored);
    return plan.handle;
}

void *clf_make_plan(struct layout layout, struct call call, unsigned flags, const void *caller)
{
    struct api_plan *plan = malloc(sizeof *plan);
    if (!plan) {
        clf_complain("plan", NULL, "out of memory");
        return NULL;
    }
    *plan = (struct api_plan){.mark = OUR_MARK, .references = 1, .call = call};
    void *handle = NULL;
    if (describe(plan, &layout)) {
        if (clf_fftw_contains(call.precision, caller))
            handle = make_foreign_plan(plan, flags);
        else if (prepare(plan, flags))
            return plan;
    }
    clf_api_plan_destroy(plan, call.precision);
    return handle;
}

void clf_cleanup(enum precision precision)
{
    clf_delegate_cleanup(precision);
    clf_wisdom_forget(precision);
    clf_host_trim();
}
