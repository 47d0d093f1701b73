/* The planner of convolutions, and what a program may ask about one. */
#include "plan.h"
#include "status.h"

enum { FLAGS = CLFFTW_IN_PLACE | CLFFTW_UNALIGNED | CLFFTW_CALLER_SCRATCH | CLFFTW_CORRELATE };

static bool keeps_its_shape(const struct convolution *convolution)
{
    for (int i = 0; i < convolution->rank; i++)
        if (convolution->axes[i].outputs != convolution->axes[i].n)
            return false;
    return true;
}

clfftw_status clfftw_plan_convolution(clfftw_plan *plan, cl_context context, cl_device_id device,
                                      clfftw_precision precision, clfftw_domain domain,
                                      clfftw_boundary boundary, int rank, const size_t *n,
                                      const size_t *m, size_t batch, const clfftw_options *options)
{
    struct request request;
    const clfftw_status status =
        clf_request(&request, plan, context, device, precision, options, FLAGS);
    if (status)
        return status;
    if (!n || !m)
        return clf_refuse_null(n ? "the list of the filter's lengths" : "the list of lengths");
    if ((unsigned)domain > CLFFTW_COMPLEX)
        return clf_refuse(CLFFTW_BAD_ARGUMENT, "%d is not a domain", (int)domain);

    struct convolution convolution = {.precision = request.precision,
                                      .is_real = domain == CLFFTW_REAL,
                                      .correlates = request.options.flags & CLFFTW_CORRELATE};
    struct problem problem;
    struct error error;
    if (!clf_convolution_lay_out(&convolution, boundary, rank, n, m, &error) ||
        !clf_convolution_problem(&convolution, batch, &problem, &error))
        return clf_refuse(CLFFTW_BAD_ARGUMENT, "%s", error.text);
    if ((request.options.flags & CLFFTW_IN_PLACE) && !keeps_its_shape(&convolution))
        return clf_refuse(CLFFTW_BAD_OVERLAP, "in place, the output must have the input's shape");
    return clf_fulfil(&request, &problem, &convolution);
}

clfftw_status clfftw_convolution_shape(clfftw_plan plan, size_t *output, size_t *periods)
{
    if (!plan)
        return clf_refuse_null("the plan");
    if (plan->convolution.rank == 0)
        return clf_refuse(CLFFTW_BAD_ARGUMENT, "the plan is not a convolution");
    for (int i = 0; i < plan->convolution.rank; i++) {
        if (output)
            output[i] = (size_t)plan->convolution.axes[i].outputs;
        if (periods)
            periods[i] = (size_t)plan->convolution.axes[i].period;
    }
    return CLFFTW_SUCCESS;
}

size_t clfftw_spectrum_bytes(clfftw_plan plan)
{
    if (!plan || plan->convolution.rank == 0)
        return 0;
    return (size_t)plan->preparation.needs.arrays[ARRAY_OUT].bytes.high + 1;
}
