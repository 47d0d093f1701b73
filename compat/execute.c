#include "execute.h"

#include "core/system.h"
#include "layered_plan.h"
#include "stand_in.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <stdnoreturn.h>

static noreturn void fail(const struct api_plan *plan, const char *cause)
{
    clf_complain("execute", &plan->problem, cause);
    abort();
}

static void run_on_fftw(struct delegate_plan plan, const struct call *call)
{
    if (call)
        delegate_plan_execute_on(plan, *call);
    else
        plan.fftw->execute(plan.handle);
}

/* `cause` is why the plan itself cannot run. */
static void run_stand_in(struct api_plan *plan, const struct call *call, const char *cause)
{
    struct error error, both;
    if (clf_stand_in_execute(plan, call, &error))
        return;
    clf_fail(&both, "%s. Also, %s", cause, error.text);
    fail(plan, both.text);
}

static void warn_of_leaving(const struct api_plan *plan, const char *cause)
{
    fprintf(stderr, "clfftw: %s now runs on FFTW, because the device failed: %s\n",
            clf_problem_name(&plan->problem).text, cause);
}

static void recover(struct api_plan *plan, const struct call *call, const struct failure *failure)
{
    const char *cause = failure->error.text;
    const bool input_is_lost = failure->damage == OUTPUT_WRITTEN &&
                               clf_placement(&plan->footprint, call->arrays) != OUT_OF_PLACE;
    if (!plan->may_fall_back)
        fail(plan, cause);
    if (input_is_lost || failure->damage == STILL_WRITING) {
        struct error both;
        clf_fail(&both, "%s. FFTW cannot take over, because %s", cause,
                 input_is_lost ? "the input is already overwritten"
                               : "the device may still be writing the output");
        fail(plan, both.text);
    }
    run_stand_in(plan, call, cause);
    if (!atomic_exchange(&plan->has_left_device, true))
        warn_of_leaving(plan, cause);
}

static void run_on_device(struct api_plan *plan, const struct call *call)
{
    struct failure failure;
    failure.damage = UNTOUCHED; /* its error is too large to clear on each call */
    if (clf_api_plan_avoids_device(plan) && clf_stand_in_execute(plan, call, &failure.error))
        return;
    if (!clf_device_plan_execute(plan->on_device, call->arrays, &failure))
        recover(plan, call, &failure);
}

/* The report shows what FFTW took over from the device apart from the rest. */
static struct tally_row *row_of(const struct api_plan *plan)
{
    if (!plan->on_device || !clf_api_plan_avoids_device(plan))
        return plan->tally;
    return clf_tally_row(clf_problem_name(&plan->problem).text, "FFTW",
                         "taken over after a fork, a failure or exit");
}

static void run(struct api_plan *plan, const struct call *call)
{
    const struct call *actual = call ? call : &plan->call;
    if (clf_lacks_array(&plan->footprint, actual->arrays))
        fail(plan, "an array is NULL");
    const double start = plan->tally ? clf_now() : 0;
    if (plan->on_device)
        run_on_device(plan, actual);
    else if (delegate_plan_can_run(plan->on_fftw))
        run_on_fftw(plan->on_fftw, call);
    else
        run_stand_in(plan, actual,
                     plan->on_fftw.handle ? "FFTW's threads were lost in a fork"
                                          : "FFTW mishandles the layout");
    if (plan->tally)
        clf_tally_execute(row_of(plan), start);
}

static void run_foreign(void *handle, enum precision precision, const struct call *call)
{
    static struct tally_row *_Atomic tally;
    const struct delegate_plan plan = clf_api_plan_on_fftw(handle, precision, "execute");
    const bool counts = !layered_plan(handle); /* whose parts count themselves */
    if (!tally && counts && clf_tallying())
        tally = clf_tally_row("plans that FFTW made itself, as for MPI", "FFTW", "not our plans");
    struct tally_row *row = counts ? tally : NULL;
    const double start = row ? clf_now() : 0;
    run_on_fftw(plan, call);
    if (row)
        clf_tally_execute(row, start);
}

static void check_call(const struct api_plan *plan, const struct call *call)
{
    const struct call *planned = &plan->call;
    if (call->precision != planned->precision)
        fail(plan, "the execute function is for the other precision");
    if (without_sign(call->kind) != without_sign(planned->kind))
        fail(plan, "the execute function is for another kind of transform");
    if (call->split != planned->split)
        fail(plan, call->split ? "the execute function is for split arrays"
                               : "the execute function is for interleaved arrays");
}

void clf_execute(void *handle, enum precision precision, const struct call *call)
{
    struct api_plan *plan = our_plan(handle);
    if (plan && call)
        check_call(plan, call);
    if (plan)
        run(plan, call);
    else
        run_foreign(handle, precision, call);
}
