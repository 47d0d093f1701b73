#include "planning.h"

#include "api_plan.h"
#include "capacity.h"
#include "core/system.h"
#include "delegate.h"
#include "fftw_flaws.h"
#include "host/host.h"
#include "routing.h"
#include "tuning.h"
#include "wisdom.h"

#include <stdlib.h>

static bool describe(struct api_plan *plan, const struct layout *layout)
{
    struct error error;
    if (!clf_layout_to_axes(layout, &plan->call, &plan->axes, &error) ||
        !clf_axes_to_problem(&plan->axes, &plan->call, &plan->problem, &error) ||
        !clf_check_capacity(&plan->problem, plan->call.arrays, &error)) {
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
    clf_wisdom_brief_fftw(precision);
    if (!clf_delegate(precision, IF_LOADED, &ignored) ||
        !clf_delegate_plan_create(&trial, &plan->axes, &plan->call, flags, &ignored))
        return false;
    clf_delegate_plan_destroy(trial, precision);
    return true;
}

/* Each execute has FFTW plan for the copies, so only our wisdom can know the transform. */
static bool plan_packed_copies(const struct api_plan *plan, unsigned flags, struct error *error)
{
    const struct effort effort = {.rigour = clf_rigour(flags)};
    return clf_delegate(plan->call.precision, LOAD, error) &&
           clf_wisdom_record(&plan->problem, NULL, effort, error);
}

static bool plan_on_fftw(struct api_plan *plan, unsigned flags, struct error *error)
{
    if (plan->may_fall_back && clf_fftw_miscomputes(&plan->problem))
        return plan_packed_copies(plan, flags, error);
    clf_wisdom_brief_fftw(plan->call.precision);
    /* FFTW must not measure without arrays, nor overwrite them where only our wisdom let
     * FFTW_WISDOM_ONLY through. */
    const bool can_proceed = flags & FFTW_WISDOM_ONLY
                                 ? fftw_has_wisdom(plan, flags)
                                 : !clf_lacks_array(&plan->footprint, plan->call.arrays);
    if (!can_proceed)
        flags = (flags & ~(FFTW_WISDOM_ONLY | FFTW_PATIENT | FFTW_EXHAUSTIVE)) | FFTW_ESTIMATE;
    return clf_delegate_plan_create(&plan->on_fftw, &plan->axes, &plan->call, flags, error);
}

static bool plan_on(enum venue venue, struct api_plan *plan, unsigned flags, struct error *error)
{
    if (venue == ON_FFTW)
        return plan_on_fftw(plan, flags, error);
    plan->on_device = clf_plan_with_wisdom(&plan->problem, flags, error);
    return plan->on_device != NULL;
}

/* Sets `why` to the reason for the plan's venue, or to the cause of failure. */
static bool find_venue(struct api_plan *plan, unsigned flags, struct decision decision,
                       struct error *why)
{
    plan->may_fall_back = decision.may_fall_back;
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

static void announce(struct api_plan *plan, const char *reason, double start)
{
    if (!clf_logging() && !clf_tallying())
        return;
    const struct problem_name name = clf_problem_name(&plan->problem);
    clf_log("%s: routed to %s: %s", name.text, clf_api_plan_venue(plan), reason);
    plan->tally = clf_tally_row(name.text, clf_api_plan_venue(plan), reason);
    if (plan->tally)
        clf_tally_plan(plan->tally, start);
}

/* Whether FFTW_WISDOM_ONLY makes the answer NULL, which is no failure. Only for ON_DEVICE is it
 * asked whose wisdom ours is, since that starts OpenCL. */
static bool lacks_wisdom(const struct api_plan *plan, unsigned flags, enum venue venue)
{
    if (!(flags & FFTW_WISDOM_ONLY))
        return false;
    const char *device = venue == ON_DEVICE ? clf_tuning_device(&plan->problem) : NULL;
    return !clf_wisdom_covers(&plan->problem, device, clf_rigour(flags)) &&
           !fftw_has_wisdom(plan, flags);
}

static bool prepare(struct api_plan *plan, unsigned flags)
{
    const double start = clf_now();
    if (lacks_wisdom(plan, flags, ON_FFTW)) /* before routing, which may start OpenCL */
        return false;
    struct decision decision;
    struct error why;
    const bool routed = clf_route(&plan->problem, plan->call.arrays, flags, &decision, &why);
    if (routed && lacks_wisdom(plan, flags, decision.venue))
        return false;
    if (!routed || !find_venue(plan, flags, decision, &why)) {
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
    *plan = (struct api_plan){.mark = OUR_MARK, .references = 1, .call = call, .flags = flags};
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
