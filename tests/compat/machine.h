/* Makes this machine look like another to the library. Set the fields before the first plan. */
#ifndef CLFFTW_TESTS_COMPAT_MACHINE_H
#define CLFFTW_TESTS_COMPAT_MACHINE_H

#include <stdbool.h>

extern struct machine {
    const char *hidden_libraries; /* dlopen fails on names that contain this */
    enum { REAL_DEVICE, FAST_GPU, ONE_CORE, NO_DEVICE } device;
    bool device_is_full; /* it can plan nothing */
    bool opencl_was_used;
} machine;

bool fftw_is_loaded(void);

#endif
