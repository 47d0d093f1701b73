/* The callers' devices. Plans on one share its caches, which go with the last of them. */
#ifndef CLFFTW_COMPAT_EXTENSION_DEVICES_H
#define CLFFTW_COMPAT_EXTENSION_DEVICES_H

#include "cl/device.h"

#include <clfftw.h>

clfftw_status clf_device_acquire(cl_context context, cl_device_id id, struct device **device);

/* NULL is allowed. */
void clf_device_release(struct device *device);

#endif
