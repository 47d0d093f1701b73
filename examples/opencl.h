/* What the examples of <clfftw.h> share: checks, and a device. */
#ifndef EXAMPLES_OPENCL_H
#define EXAMPLES_OPENCL_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif

#include "report.h"

#include <clfftw.h>

static inline void check(clfftw_status status)
{
    if (status != CLFFTW_SUCCESS) {
        fprintf(stderr, "%s: %s\n", clfftw_status_string(status), clfftw_last_error());
        exit(EXIT_FAILURE);
    }
}

struct opencl {
    cl_context context;
    cl_device_id device;
    cl_command_queue queue;
};

/* Any context would do. The library's own spares a short program the choice of a device. */
static inline struct opencl start_opencl(void)
{
    struct opencl cl;
    check(clfftw_default_context(&cl.context, &cl.device, &cl.queue));
    return cl;
}

/* `data` may be NULL. */
static inline cl_mem make_buffer(struct opencl cl, void *data, size_t bytes)
{
    return require(clCreateBuffer(cl.context, data ? CL_MEM_COPY_HOST_PTR : 0, bytes, data, NULL));
}

/* Waits for the queue. */
static inline void read_buffer(struct opencl cl, cl_mem buffer, void *data, size_t bytes)
{
    if (clEnqueueReadBuffer(cl.queue, buffer, CL_TRUE, 0, bytes, data, 0, NULL, NULL) !=
        CL_SUCCESS) {
        fputs("cannot read a buffer\n", stderr);
        exit(EXIT_FAILURE);
    }
}

#endif
