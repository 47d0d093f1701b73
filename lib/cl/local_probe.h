/* Finds out whether a device has more local memory than it reports. */
#ifndef CLFFTW_CL_LOCAL_PROBE_H
#define CLFFTW_CL_LOCAL_PROBE_H

#include "cl/device.h"

/* The largest static local array that is seen to work, or the reported size. Only for runtimes
 * that refuse too large an array with an error: others crash. */
int64_t clf_probe_local_bytes(struct device *device, int64_t reported);

#endif
