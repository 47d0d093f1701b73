#include "host/host.h"
#include "host/pins.h"
#include "route_setting.h"
#include "status.h"

clfftw_status clfftw_pin(void *memory, size_t bytes)
{
    enum route route;
    struct error error;
    if (!memory)
        return clf_refuse_null("the memory");
    if (!clf_route_read(&route, &error))
        return clf_refuse(CLFFTW_BAD_SETTING, "%s", error.text);
    const struct device *device = route == ROUTE_FFTW ? NULL : clf_host_device_behind_bus();
    const enum pin_status status = clf_pin(device, (struct region){memory, bytes, true}, &error);
    if (status == PIN_MADE)
        return CLFFTW_SUCCESS;
    return clf_refuse(status == PIN_INVALID ? CLFFTW_BAD_ARGUMENT : CLFFTW_OUT_OF_RESOURCES,
                      "cannot pin the memory at %p: %s", memory, error.text);
}

clfftw_status clfftw_unpin(void *memory)
{
    if (!memory)
        return clf_refuse_null("the memory");
    return clf_unpin(memory)
               ? CLFFTW_SUCCESS
               : clf_refuse(CLFFTW_BAD_ARGUMENT, "no pinned memory starts at %p", memory);
}
