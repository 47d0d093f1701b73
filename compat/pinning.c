/* The functions of clfftw.h that serve FFTW's plans. */
#include "host/host.h"
#include "host/pins.h"
#include "route_setting.h"

static _Thread_local struct error last_error;

const char *clfftw_last_error(void)
{
    return last_error.text;
}

clfftw_status clfftw_pin(void *memory, size_t bytes)
{
    enum route route;
    if (!clf_route_read(&route, &last_error))
        return CLFFTW_BAD_SETTING;
    struct error cause;
    const struct device *device = route == ROUTE_FFTW ? NULL : clf_host_device_behind_bus();
    const clfftw_status status = clf_pin(device, (struct region){memory, bytes, true}, &cause);
    if (status != CLFFTW_SUCCESS)
        clf_fail(&last_error, "cannot pin the memory at %p: %s", memory, cause.text);
    return status;
}

clfftw_status clfftw_unpin(void *memory)
{
    if (clf_unpin(memory))
        return CLFFTW_SUCCESS;
    clf_fail(&last_error, "no pinned memory starts at %p", memory);
    return CLFFTW_BAD_ARGUMENT;
}
