#include "routing.h"

#include "delegate.h"
#include "host/manager.h"
#include "host/pins.h"
#include "host/settings.h"
#include "route_model.h"
#include "route_setting.h"

#include <stdatomic.h>
#include <stdlib.h>

static struct decision prefer(enum venue venue, const char *reason)
{
    return (struct decision){venue, true, reason};
}

static bool steps_back(const struct tensor *tensor)
{
    for (int i = 0; i < tensor->rank; i++)
        if (tensor->dims[i].stride[INPUT] < 0 || tensor->dims[i].stride[OUTPUT] < 0)
            return true;
    return false;
}

static bool has_axis_between(const struct problem *problem, enum r2r_kind first, enum r2r_kind last)
{
    for (int i = 0; problem->kind == REAL_TO_REAL && i < problem->dims.rank; i++)
        if (problem->r2r[i] >= first && problem->r2r[i] <= last)
            return true;
    return false;
}

/* FFTW 3.3.10 overflows its stack while planning some layouts with negative strides. It gives
 * wrong results for cosines and sines that change their layout in place, and where it works in an
 * input whose elements overlap. */
static bool is_unsafe_in_fftw(const struct problem *problem)
{
    if (steps_back(&problem->dims) || steps_back(&problem->loops))
        return true;
    if (problem->placement != OUT_OF_PLACE)
        return has_axis_between(problem, DCT1, DST4) && !clf_problem_keeps_lines_apart(problem);
    const struct tensor input = clf_problem_elements(problem, INPUT);
    if (problem->kind == COMPLEX_TO_REAL)
        return !clf_tensor_nests(&input, INPUT, problem->split ? 1 : 2);
    return has_axis_between(problem, HC2R, HC2R) && !clf_tensor_nests(&input, INPUT, 1);
}

/* Having no device is normal, but a user who names one should hear that it is not in use. */
static struct decision do_without_device(const struct error *cause)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    char wanted[2];
    clf_settings_fold(getenv("CLFFTW_DEVICE"), wanted, sizeof wanted);
    if (*wanted && !atomic_flag_test_and_set(&warned))
        fprintf(stderr, "clfftw: using FFTW instead of a device: %s\n", cause->text);
    else
        clf_log("%s", cause->text);
    return prefer(ON_FFTW, "no usable device");
}

static struct decision choose(const struct problem *problem, struct circumstances circumstances)
{
    const bool unsafe_in_fftw = !clf_problem_is_empty(problem) && is_unsafe_in_fftw(problem);
    if (!unsafe_in_fftw && !clf_any_device_could_win(problem, circumstances))
        return prefer(ON_FFTW, "no device would be faster");

    struct error error;
    const struct description *device = clf_host_description(&error);
    if (!device)
        return do_without_device(&error);
    if (unsafe_in_fftw)
        return prefer(ON_DEVICE, "FFTW mishandles the layout");

    circumstances.device_class = device->class;
    circumstances.compute_units = (int)device->compute_units;
    const struct forecast forecast = clf_forecast(problem, circumstances);
    clf_log("forecast in microseconds: FFTW %.0f, device %.0f and %.0f for its setup",
            1e6 * forecast.fftw, 1e6 * forecast.device, 1e6 * forecast.setup);
    return clf_device_wins(forecast) ? prefer(ON_DEVICE, "faster than FFTW")
                                     : prefer(ON_FFTW, "faster than this device");
}

static bool route_by_itself(const struct problem *problem, void *const arrays[ARRAY_COUNT],
                            unsigned flags, struct decision *decision, struct error *error)
{
    struct settings settings;
    if (!clf_settings_read(&settings, error))
        return false;
    if (!clf_delegate(problem->precision, LOAD, error)) {
        *decision = prefer(ON_DEVICE, "FFTW was not found");
        return true;
    }
    const struct circumstances circumstances = {
        .estimating = flags & FFTW_ESTIMATE,
        .cpus = settings.cpus,
        .fftw_threads = clf_delegate_usable_threads(problem->precision),
        .copying_threads = settings.threads,
        .pinned = {clf_is_pinned(arrays[ARRAY_IN]), clf_is_pinned(arrays[ARRAY_OUT])},
    };
    *decision = choose(problem, circumstances);
    return true;
}

bool clf_route(const struct problem *problem, void *const arrays[ARRAY_COUNT], unsigned flags,
               struct decision *decision, struct error *error)
{
    enum route route;
    if (!clf_route_read(&route, error))
        return false;
    if (route == ROUTE_AUTO)
        return route_by_itself(problem, arrays, flags, decision, error);
    *decision = route == ROUTE_DEVICE ? (struct decision){ON_DEVICE, false, "CLFFTW_ROUTE=device"}
                                      : (struct decision){ON_FFTW, false, "CLFFTW_ROUTE=fftw"};
    return true;
}
