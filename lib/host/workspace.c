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

static cl_mem allocate_ring(const struct workspace *workspace, const struct device *device,
                            size_t bytes, char **ring, cl_int *status)
{
    cl_mem buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                   bytes, NULL, status);
    if (*status != CL_SUCCESS)
        return NULL;
    *ring = clEnqueueMapBuffer(workspace->queues[0], buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                               bytes, 0, NULL, NULL, status);
    if (*status != CL_SUCCESS)
        clReleaseMemObject(buffer);
    return buffer;
}

/* The old buffer goes only once the new one exists, because live plans rely on it. */
static cl_int replace_store(struct workspace *workspace, const struct device *device,
                            enum store store, size_t bytes)
{
    cl_int status;
    char *ring = NULL;
    cl_mem buffer = store == STORE_RING ? allocate_ring(workspace, device, bytes, &ring, &status)
                                        : clf_allocate_now(device, bytes, &status);
    if (status != CL_SUCCESS)
        return status;
    release_store(workspace, store);
    workspace->buffers[store] = buffer;
    workspace->sizes.bytes[store] = bytes;
    if (ring)
        workspace->ring = ring;
    return CL_SUCCESS;
}

static bool resize_store(struct workspace *workspace, const struct device *device, enum store store,
                         size_t bytes, struct error *error)
{
    if (bytes == 0)
        release_store(workspace, store);
    if (bytes == workspace->sizes.bytes[store])
        return true;
    char action[64];
    snprintf(action, sizeof action, "allocating %zu bytes of %s memory", bytes,
             store == STORE_RING ? "pinned" : "device");
    return clf_cl_check(replace_store(workspace, device, store, bytes), action, error);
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
        if (!resize_store(workspace, device, store, sizes.bytes[store], error))
            return false;
    return true;
}

/* A smaller buffer needs room beside the old one, which shrinking a later store may make. */
void clf_workspace_shrink(struct workspace *workspace, const struct device *device,
                          struct sizes sizes)
{
    struct error error;
    for (int round = 0; round < 2; round++)
        for (enum store store = 0; store < STORE_COUNT; store++)
            if (!resize_store(workspace, device, store, sizes.bytes[store], &error) && round > 0)
                clf_log("a store of the pool keeps its size: %s", error.text);
}

bool clf_workspace_settle(struct workspace *workspace)
{
    for (int lane = 0; lane < LANE_COUNT; lane++)
        workspace->is_stuck |= clFinish(workspace->queues[lane]) != CL_SUCCESS;
    return !workspace->is_stuck;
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
