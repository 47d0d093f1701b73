/* What every execute function comes to. On failure they print the cause and abort.
 *
 * Programs make millions of transforms of under a microsecond, so the way to FFTW is inline: a few
 * comparisons and a jump. */
#ifndef CLFFTW_COMPAT_EXECUTE_H
#define CLFFTW_COMPAT_EXECUTE_H

#include "api_plan.h"

/* Handles any plan, with every check. A NULL call stands for the planner's arrays. */
void clf_execute(void *handle, enum precision precision, const struct call *call);

/* One execute function serves complex plans of both signs. */
static inline enum kind without_sign(enum kind kind)
{
    return kind == BACKWARD ? FORWARD : kind;
}

/* Whether the plan is FFTW's to run, with nothing to count or to complain of. */
ALWAYS_INLINE bool goes_straight_to_fftw(const struct api_plan *plan, const struct call *call)
{
    return delegate_plan_can_run(plan->on_fftw) && !plan->tally && call->arrays[ARRAY_IN] &&
           call->arrays[ARRAY_OUT] && call->precision == plan->call.precision &&
           call->split == plan->call.split &&
           without_sign(call->kind) == without_sign(plan->call.kind);
}

/* Runs on the arrays that were given to the planner. */
ALWAYS_INLINE void execute(void *handle, enum precision precision)
{
    const struct api_plan *plan = our_plan(handle);
    if (plan && goes_straight_to_fftw(plan, &plan->call))
        plan->on_fftw.fftw->execute(plan->on_fftw.handle);
    else
        clf_execute(handle, precision, NULL);
}

/* The same on new arrays. */
ALWAYS_INLINE void execute_on(void *handle, struct call call)
{
    const struct api_plan *plan = our_plan(handle);
    if (plan && goes_straight_to_fftw(plan, &call)) {
        delegate_plan_execute_on(plan->on_fftw, call);
    } else {
        const struct call copy = call; /* so that the other branch keeps it in registers */
        clf_execute(handle, call.precision, &copy);
    }
}

#endif
