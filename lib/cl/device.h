/* One OpenCL device in one context, with the programs built for it. Thread-safe. */
#ifndef CLFFTW_CL_DEVICE_H
#define CLFFTW_CL_DEVICE_H

#include "core/error.h"
#include "core/target.h"

#include <CL/cl.h>

struct cache;

struct device {
    cl_context context;
    cl_device_id id;
    char name[256];
    struct target target;
    struct cache *programs;
};

/* Retains the context and reads the device's facts, which may build and run a probe. */
struct device *clf_device_open(cl_context context, cl_device_id id, struct error *error);

/* Every plan on the device must be destroyed first. */
void clf_device_close(struct device *device);

#endif
