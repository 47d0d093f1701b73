/* Finds out whether a device can work in the caller's memory. */
#ifndef CLFFTW_HOST_WRAP_PROBE_H
#define CLFFTW_HOST_WRAP_PROBE_H

#include "cl/device.h"

/* Whether a CL_MEM_USE_HOST_PTR buffer is the host memory itself, at any alignment. OpenCL also
 * allows a cached copy, whose write-back would overwrite the gaps between output elements. */
bool clf_probe_wrapping(const struct device *device, cl_command_queue queue);

#endif
