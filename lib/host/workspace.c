#include "host/workspace.h"

#include "cl/status.h"

#include <stdio.h>

bool clf_sizes_cover(struct sizes have, struct sizes need)
{
    for (int store = 0; store < STORE_COUNT; store++)
        if (have.bytes[store] < need.bytes[store])
            return false;
    return true;
}

struct sizes clf_sizes_join(struct sizes a, struct sizes b)
{
    for (int store = 0; store < STORE_COUNT; store++)
        if (a.bytes[store] < b.bytes[store])
            a.bytes[store] = b.bytes[store];
    return a;
}

size_t clf_sizes_on_device(struct sizes sizes)
{
    return sizes.bytes[STORE_INPUT] + sizes.bytes[STORE_OUTPUT] + sizes.bytes[STORE_SCRATCH];
}

static void release_store(struct workspace *workspace, enum store store)
{
    cl_mem buffer = workspace->buffers[store];
    if (!buffer)
        return;
    if (store == STORE_RING) {
        clEnqueueUnmapMemObject(workspace->queues[0], buffer, workspace->ring, 0, NULL, NULL);
        clFinish(workspace->queues[0]);
        workspace->ring = NULL;
    }
    clReleaseMemObject(buffer);
    workspace->buffers[store] = NULL;
    workspace->sizes.bytes[store] = 0;
}

/* A runtime may allocate at first use, and an execute is too late to find that it cannot. One byte
 * is enough. */
static cl_int touch(cl_command_queue queue, cl_mem buffer, size_t bytes)
{
    const cl_uchar zero = 0;
    const cl_int status = clEnqueueFillBuffer(queue, buffer, &zero, 1, bytes - 1, 1, 0, NULL, NULL);
    return status == CL_SUCCESS ? clFinish(queue) : status;
}

/* The old buffer goes only once the new one exists, because live plans rely on it. */
static cl_int replace_store(struct workspace *workspace, cl_context context, enum store store,
                            size_t bytes)
{
    const bool is_ring = store == STORE_RING;
    cl_int status;
    cl_mem buffer = clCreateBuffer(
        context, CL_MEM_READ_WRITE | (is_ring ? CL_MEM_ALLOC_HOST_PTR : 0), bytes, NULL, &status);
    if (status != CL_SUCCESS)
        return status;
    char *ring = NULL;
    if (is_ring)
        ring = clEnqueueMapBuffer(workspace->queues[0], buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                                  0, bytes, 0, NULL, NULL, &status);
    else
        status = touch(workspace->queues[0], buffer, bytes);
    if (status != CL_SUCCESS) {
        clReleaseMemObject(buffer);
        return status;
    }
    release_store(workspace, store);
    workspace->buffers[store] = buffer;
    workspace->sizes.bytes[store] = bytes;
    if (is_ring)
        workspace->ring = ring;
    return CL_SUCCESS;
}

static bool resize_store(struct workspace *workspace, cl_context context, enum store store,
                         size_t bytes, struct error *error)
{
    if (bytes == 0)
        release_store(workspace, store);
    if (bytes == workspace->sizes.bytes[store])
        return true;
    char action[64];
    snprintf(action, sizeof action, "allocating %zu bytes of %s memory", bytes,
             store == STORE_RING ? "pinned" : "device");
    return clf_cl_check(replace_store(workspace, context, store, bytes), action, error);
}

bool clf_workspace_resize(struct workspace *workspace, const struct device *device,
                          struct sizes sizes, struct error *error)
{
    for (int lane = LANE_COUNT - 1; lane >= 0; lane--) { /* so the first tells that all exist */
        cl_int status = CL_SUCCESS;
        if (!workspace->queues[lane])
            workspace->queues[lane] = clCreateCommandQueue(device->context, device->id, 0, &status);
        if (!clf_cl_check(status, "creating a queue", error))
            return false;
    }
    for (enum store store = 0; store < STORE_COUNT; store++)
        if (!resize_store(workspace, device->context, store, sizes.bytes[store], error))
            return false;
    return true;
}

void clf_workspace_clear(struct workspace *workspace)
{
    for (enum store store = 0; store < STORE_COUNT; store++)
        release_store(workspace, store);
    for (int lane = 0; lane < LANE_COUNT; lane++)
        if (workspace->queues[lane])
            clReleaseCommandQueue(workspace->queues[lane]);
    *workspace = (struct workspace){0};
}
