#include "opencl.h"

#include "cl/status.h"
#include "host/host.h"
#include "storage.h"

#include <string.h>

struct opencl opencl;

bool opencl_start(struct error *error)
{
    if (opencl.queue)
        return true;
    opencl.device = clf_host_device(error);
    if (!opencl.device)
        return false;
    cl_int status = CL_SUCCESS;
    opencl.queue = clCreateCommandQueue(opencl.device->context, opencl.device->id, 0, &status);
    return clf_cl_check(status, "creating a queue", error);
}

static void *allocate(size_t bytes, struct error *error)
{
    cl_int status = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(opencl.device->context, CL_MEM_READ_WRITE,
                                   vector_count(bytes) * VECTOR_BYTES, NULL, &status);
    return clf_cl_check(status, "allocating a device buffer", error) ? buffer : NULL;
}

static void release(void *array)
{
    clReleaseMemObject(array);
}

static bool write_array(void *array, const void *source, size_t bytes, struct error *error)
{
    return clf_cl_check(
        clEnqueueWriteBuffer(opencl.queue, array, CL_TRUE, 0, bytes, source, 0, NULL, NULL),
        "uploading", error);
}

static bool read_array(void *array, void *destination, size_t bytes, struct error *error)
{
    return clf_cl_check(
        clEnqueueReadBuffer(opencl.queue, array, CL_TRUE, 0, bytes, destination, 0, NULL, NULL),
        "downloading", error);
}

static bool poison(void *array, size_t bytes, struct error *error)
{
    cl_uint pattern;
    memset(&pattern, POISON, sizeof pattern);
    return clf_cl_check(clf_fill_buffer(opencl.queue, array, pattern, bytes),
                        "filling a device buffer", error);
}

static bool finish(struct error *error)
{
    return clf_cl_check(clFinish(opencl.queue), "waiting for the device", error);
}

struct storage opencl_storage = {
    .allocate = allocate,
    .release = release,
    .write = write_array,
    .read = read_array,
    .poison = poison,
    .finish = finish,
};
