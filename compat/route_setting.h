/* CLFFTW_ROUTE. */
#ifndef CLFFTW_COMPAT_ROUTE_SETTING_H
#define CLFFTW_COMPAT_ROUTE_SETTING_H

#include "core/error.h"

enum route { ROUTE_AUTO, ROUTE_DEVICE, ROUTE_FFTW };

bool clf_route_read(enum route *route, struct error *error);

#endif
