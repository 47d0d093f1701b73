/* The OpenCL devices, and the library's choice among them. */
#ifndef CLFFTW_INFO_DEVICES_H
#define CLFFTW_INFO_DEVICES_H

#include "cl/device.h"

/* Returns the chosen device, or NULL if none can be used. */
const struct device *print_devices(void);

#endif
