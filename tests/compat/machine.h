/* Makes this machine look like another to the library. Set the fields before the first plan. */
#ifndef CLFFTW_TESTS_COMPAT_MACHINE_H
#define CLFFTW_TESTS_COMPAT_MACHINE_H

#include "core/effort.h"

#include <stdbool.h>

extern struct machine {
    const char *hidden_libraries; /* dlopen fails on names that contain this */
    enum { REAL_DEVICE, FAST_GPU, SLOW_GPU, NO_DEVICE } device;
    bool device_is_full;      /* it can plan nothing */
    bool recipes_fail;        /* it can follow none */
    const char *recipe_found; /* if not NULL, what every search chooses */
    bool opencl_was_used;
    struct effort effort; /* with that set, what the engine was last asked for */
} machine;

bool fftw_is_loaded(void);

#endif
