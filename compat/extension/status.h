/* How the functions of clfftw.h fail. */
#ifndef CLFFTW_COMPAT_EXTENSION_STATUS_H
#define CLFFTW_COMPAT_EXTENSION_STATUS_H

#include "core/error.h"

#include <clfftw.h>

/* Sets this thread's last error, and returns the status. */
clfftw_status clf_refuse(clfftw_status status, const char *format, ...) PRINTF_LIKE(2, 3);

static inline clfftw_status clf_refuse_null(const char *name)
{
    clf_refuse(CLFFTW_NULL_ARGUMENT, "%s is NULL", name);
    return CLFFTW_NULL_ARGUMENT;
}

/* CLFFTW_NO_DEVICE in a forked child that must not call OpenCL. */
clfftw_status clf_refuse_if_inherited(void);

/* CLFFTW_BAD_SETTING if that would keep a device from opening. */
clfftw_status clf_refuse_if_misset(void);

/* Copies a struct that starts with its size, as an older or a newer header may have it. `ours` is
 * zeroed already, and `first_size` is its size in the first release. */
clfftw_status clf_read_sized(void *ours, size_t our_size, size_t first_size, const void *theirs,
                             const char *name);

#endif
