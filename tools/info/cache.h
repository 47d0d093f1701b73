/* The kernel cache's folder. */
#ifndef CLFFTW_INFO_CACHE_H
#define CLFFTW_INFO_CACHE_H

#include "cl/device.h"

/* The device may be NULL. Creates nothing. */
void print_cache(const struct device *device);

/* Removes the cache's own files, and no others. Returns whether all are gone. */
bool clear_cache(void);

#endif
