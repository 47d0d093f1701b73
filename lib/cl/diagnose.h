/* Finds out whether a plan failed because of the user's callbacks. */
#ifndef CLFFTW_CL_DIAGNOSE_H
#define CLFFTW_CL_DIAGNOSE_H

#include "cl/device.h"

/* The compiler's log, or NULL if they compile. Release it with free. */
char *clf_diagnose_callbacks(const struct device *device, const struct problem *problem);

#endif
