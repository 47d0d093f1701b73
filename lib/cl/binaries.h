/* Keeps built programs on disk for later runs. A failure here only costs a build. Thread-safe. */
#ifndef CLFFTW_CL_BINARIES_H
#define CLFFTW_CL_BINARIES_H

#include "cl/device.h"

/* Whether they are kept even if CLFFTW_CACHE_DIR names no folder. */
bool clf_binaries_kept_by_default(const struct device *device);

/* A built program, which the caller releases, or NULL. */
cl_program clf_binary_load(const struct device *device, const char *source, const char *options);

/* `program` was built from that source and those options. */
void clf_binary_store(const struct device *device, const char *source, const char *options,
                      cl_program program);

#endif
