#include "execute.h"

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

static void run_on_device(const struct api_plan *plan, void *const arrays[ARRAY_COUNT])
{
    struct error error;
    if (!clf_device_plan_execute(plan->on_device, arrays, &error))
        fail(plan, error.text);
}

static void run(const struct api_plan *plan, const struct call *call)
{
    void *const *arrays = call ? call->arrays : plan->call.arrays;
    if (clf_lacks_array(&plan->footprint, arrays))
        fail(plan, "an array is NULL");
    const uint64_t start = plan->tally ? clf_tally_clock() : 0;
    if (plan->on_device)
        run_on_device(plan, arrays);
    else
        run_on_fftw(plan->on_fftw, call);
    if (plan->tally)
        clf_tally_execute(plan->tally, start);
}

static void run_foreign(void *handle, enum precision precision, const struct call *call)
{
    static struct tally_row *_Atomic tally;
    const struct delegate_plan plan = clf_api_plan_on_fftw(handle, precision, "execute");
    if (!tally && clf_tallying())
        tally = clf_tally_row("plans that FFTW made itself, as for MPI", "FFTW", "not our plans");
    struct tally_row *row = tally;
    const uint64_t start = row ? clf_tally_clock() : 0;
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
    const struct api_plan *plan = our_plan(handle);
    if (plan && call)
        check_call(plan, call);
    if (plan)
        run(plan, call);
    else
        run_foreign(handle, precision, call);
}
