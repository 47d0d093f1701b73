#include "host/settings.h"

#include "cl/device.h"
#include "core/ranks.h"

#include <stdlib.h>

/* Enough to fill a PCIe 5 bus. */
enum { DEFAULT_THREADS = 16 };

static bool read_threads(int cpu_share, int *threads, struct error *error)
{
    char value[64];
    char *rest = value;
    clf_settings_fold(getenv("CLFFTW_THREADS"), value, sizeof value);
    const long limit = *value ? strtol(value, &rest, 10) : DEFAULT_THREADS;
    const int cpus = *value ? clf_allowed_cpus() : cpu_share;
    if (*rest || limit < 1)
        return clf_fail(error, "CLFFTW_THREADS is \"%s\"; it must be a whole number from 1 up",
                        value);
    *threads = limit < cpus ? (int)limit : cpus;
    return true;
}

bool clf_settings_read(struct settings *settings, struct error *error)
{
    bool as_gpu; /* a mistake in it must not pass for the lack of a device */
    settings->cpus = clf_cpu_share();
    return clf_read_kernels_setting(&as_gpu, error) &&
           clf_auto_or("CLFFTW_STAGING", "copy", &settings->always_stage, error) &&
           read_threads(settings->cpus, &settings->threads, error);
}
