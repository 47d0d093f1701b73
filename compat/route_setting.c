#include "route_setting.h"

#include "host/settings.h"

#include <stdlib.h>
#include <string.h>

bool clf_route_read(enum route *route, struct error *error)
{
    char value[64];
    clf_settings_fold(getenv("CLFFTW_ROUTE"), value, sizeof value);
    if (!*value || strcmp(value, "auto") == 0)
        *route = ROUTE_AUTO;
    else if (strcmp(value, "device") == 0)
        *route = ROUTE_DEVICE;
    else if (strcmp(value, "fftw") == 0)
        *route = ROUTE_FFTW;
    else
        return clf_fail(error, "CLFFTW_ROUTE is \"%s\"; it must be auto, device or fftw", value);
    return true;
}
