/* The environment variables that steer staging. */
#ifndef CLFFTW_HOST_SETTINGS_H
#define CLFFTW_HOST_SETTINGS_H

#include "core/environment.h"
#include "core/error.h"

struct settings {
    bool always_stage;
    int cpus;    /* that the calling thread may use, less those of other ranks */
    int threads; /* that copy, counting the caller */
};

/* Reads CLFFTW_STAGING, CLFFTW_THREADS and the calling thread's CPU affinity. */
bool clf_settings_read(struct settings *settings, struct error *error);

#endif
