#include "plan.h"
#include "status.h"

#include <math.h>

enum { FIRST_OPTIONS_BYTES = offsetof(clfftw_options, build_log) + sizeof(char **) };

static clfftw_status check_options(const clfftw_options *options, unsigned flags)
{
    if (options->flags & ~flags)
        return clf_refuse(CLFFTW_BAD_ARGUMENT, "the flags 0x%x do not apply to this planner",
                          options->flags & ~flags);
    if ((unsigned)options->rigour > CLFFTW_EXHAUSTIVE)
        return clf_refuse(CLFFTW_BAD_ARGUMENT, "%d is not a rigour", (int)options->rigour);
    if (!isfinite(options->scale))
        return clf_refuse(CLFFTW_BAD_ARGUMENT, "the scale is not finite");
    if (!(options->time_limit >= 0))
        return clf_refuse(CLFFTW_BAD_ARGUMENT, "the time limit must be 0 or more seconds");
    return CLFFTW_SUCCESS;
}

clfftw_status clf_clear_results(clfftw_plan *plan, const clfftw_options *options,
                                clfftw_options *copy)
{
    *copy = (clfftw_options){0};
    if (plan)
        *plan = NULL;
    const clfftw_status status =
        options ? clf_read_sized(copy, sizeof *copy, FIRST_OPTIONS_BYTES, options, "clfftw_options")
                : CLFFTW_SUCCESS;
    if (!status && copy->build_log)
        *copy->build_log = NULL;
    return status;
}

clfftw_status clf_request(struct request *request, clfftw_plan *plan, cl_context context,
                          cl_device_id device, clfftw_precision precision,
                          const clfftw_options *options, unsigned flags)
{
    *request = (struct request){.plan = plan,
                                .context = context,
                                .device = device,
                                .precision = precision == CLFFTW_DOUBLE ? DOUBLE : SINGLE};
    const clfftw_status status = clf_clear_results(plan, options, &request->options);
    if (status)
        return status;
    if (!plan || !context || !device)
        return clf_refuse_null(!plan      ? "the place for the plan"
                               : !context ? "the context"
                                          : "the device");
    if ((unsigned)precision > CLFFTW_DOUBLE)
        return clf_refuse(CLFFTW_BAD_ARGUMENT, "%d is not a precision", (int)precision);
    return check_options(&request->options, flags);
}
