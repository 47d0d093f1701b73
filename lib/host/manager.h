/* The hidden device and what is known about it. */
#ifndef CLFFTW_HOST_MANAGER_H
#define CLFFTW_HOST_MANAGER_H

#include "cl/device.h"
#include "host/device_choice.h"

struct manager {
    struct device *device;
    struct description description;
    bool can_wrap;
};

/* Starts once, from any thread. After a failed start, every call fails with the same cause.
 * It fails too in a child that must not call OpenCL. */
const struct manager *clf_manager(struct error *error);

/* What kind of device the manager has, which starts it in the same way. */
const struct description *clf_host_description(struct error *error);

#endif
