/* What NVIDIA's OpenCL can do but does not promise. */
#ifndef CLFFTW_CL_NVIDIA_H
#define CLFFTW_CL_NVIDIA_H

#include "cl/device.h"

/* Adds to the target what a checked kernel shows: that a static array can have more local memory
 * than the device reports, and that assembly can ask the cache for data. Only for NVIDIA's runtime,
 * which refuses too large an array with an error: others crash. */
void clf_probe_nvidia(struct device *device);

#endif
