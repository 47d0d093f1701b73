#include "api_plan.h"

#include "cl/lifetime.h"
#include "host/manager.h"
#include "layered_plan.h"
#include "stand_in.h"

#include <stdlib.h>

void clf_complain(const char *action, const struct problem *problem, const char *cause)
{
    fprintf(stderr, "clfftw: cannot %s %s: %s\n", action,
            problem ? clf_problem_name(problem).text : "a transform", cause);
}

struct delegate_plan clf_api_plan_on_fftw(void *handle, enum precision precision,
                                          const char *action)
{
    const struct api_plan *plan = our_plan(handle);
    if (plan)
        return plan->on_fftw;
    if (layered_plan(handle))
        return (struct delegate_plan){layered_plan(handle)->functions, handle, false};
    struct error ignored;
    const struct fftw_core *fftw = handle ? clf_delegate(precision, IF_LOADED, &ignored) : NULL;
    if (fftw)
        return (struct delegate_plan){fftw, handle, false};
    clf_complain(action, NULL,
                 handle ? "the plan was destroyed, or neither libclfftw nor FFTW made it"
                        : "the plan is NULL");
    abort();
}

bool clf_api_plan_avoids_device(const struct api_plan *plan)
{
    return plan->may_fall_back &&
           (plan->has_left_device || clf_opencl_is_inherited() || clf_opencl_is_ending());
}

const char *clf_api_plan_venue(const struct api_plan *plan)
{
    if (!plan->on_device || clf_api_plan_avoids_device(plan))
        return "FFTW";
    struct error ignored;
    const struct description *device =
        clf_problem_is_empty(&plan->problem) ? NULL : clf_host_description(&ignored);
    return device ? device->name : "no device";
}

void *clf_api_plan_copy(void *handle, enum precision precision)
{
    struct api_plan *plan = our_plan(handle);
    if (plan)
        plan->references++;
    if (plan || !handle)
        return handle;

    const struct delegate_plan foreign = clf_api_plan_on_fftw(handle, precision, "copy");
    if (!foreign.fftw->copy_plan) {
        clf_complain("copy", NULL, "FFTW made the plan, and has no copy_plan before 3.3.11");
        return NULL;
    }
    clf_delegate_lock(precision);
    void *copy = foreign.fftw->copy_plan(handle);
    clf_delegate_unlock(precision);
    return copy;
}

void clf_api_plan_destroy(void *handle, enum precision precision)
{
    struct api_plan *plan = our_plan(handle);
    if (plan && --plan->references == 0) {
        clf_delegate_plan_destroy(plan->on_fftw, plan->problem.precision);
        clf_device_plan_destroy(plan->on_device);
        clf_stand_ins_destroy(plan);
        clf_axes_free(&plan->axes);
        free(plan);
    } else if (!plan && handle) {
        clf_delegate_plan_destroy(clf_api_plan_on_fftw(handle, precision, "destroy"), precision);
    }
}
