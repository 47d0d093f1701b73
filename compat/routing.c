#include "routing.h"

#include "cl/lifetime.h"
#include "delegate.h"
#include "fftw_flaws.h"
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
    const bool unsafe_in_fftw = clf_fftw_mishandles(problem);
    if (!unsafe_in_fftw && !clf_any_device_could_win(problem, circumstances))
        return prefer(ON_FFTW, "no device would be faster");

    if (clf_opencl_is_inherited())
        return prefer(ON_FFTW, "a forked child cannot use OpenCL");
    if (clf_opencl_is_ending())
        return prefer(ON_FFTW, "the process is exiting");

    /* A child cannot load a library if it was forked while a runtime was loading one. */
    struct error error;
    clf_delegate(problem->precision == DOUBLE ? SINGLE : DOUBLE, LOAD, &error);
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
