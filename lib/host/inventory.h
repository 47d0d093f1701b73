/* The OpenCL devices of this machine. */
#ifndef CLFFTW_HOST_INVENTORY_H
#define CLFFTW_HOST_INVENTORY_H

#include "host/device_choice.h"

#include <CL/cl.h>

enum { MAX_DEVICES = 64 };

/* A device that cannot be used, or a platform that offers none. */
struct omission {
    cl_platform_id platform;
    cl_device_id id; /* NULL for a whole platform */
    const char *cause;
};

struct inventory {
    int count;
    struct description descriptions[MAX_DEVICES];
    cl_device_id ids[MAX_DEVICES];
    cl_platform_id platforms[MAX_DEVICES];
    int omission_count;
    struct omission omissions[MAX_DEVICES];
};

/* Lists the devices that can compile and run kernels, over all platforms. One that fails a query
 * is left out, so that a broken driver does not hide the others. */
void clf_inventory_take(struct inventory *inventory);

/* Whether the device says that its memory is the host's. */
bool clf_has_unified_memory(cl_device_id id);

#endif
