#include "devices.h"

#include "status.h"

#include <stdlib.h>
#include <sys/queue.h>

struct entry {
    struct device *device;
    size_t plans;
    LIST_ENTRY(entry) link;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, entry) entries;

static struct entry *find(cl_context context, cl_device_id id)
{
    struct entry *entry = LIST_FIRST(&entries);
    while (entry && (entry->device->context != context || entry->device->id != id))
        entry = LIST_NEXT(entry, link);
    return entry;
}

static clfftw_status check_membership(cl_context context, cl_device_id id)
{
    size_t bytes = 0;
    if (clGetContextInfo(context, CL_CONTEXT_DEVICES, 0, NULL, &bytes) != CL_SUCCESS)
        return clf_refuse(CLFFTW_BAD_ARGUMENT, "the context is not valid");
    cl_device_id *ids = calloc(1, bytes);
    if (!ids)
        return clf_refuse(CLFFTW_OUT_OF_RESOURCES, "out of memory");
    const cl_int status = clGetContextInfo(context, CL_CONTEXT_DEVICES, bytes, ids, NULL);
    bool found = false;
    for (size_t i = 0; i < bytes / sizeof(cl_device_id); i++)
        found |= ids[i] == id;
    free(ids);
    if (status != CL_SUCCESS)
        return clf_refuse(CLFFTW_OPENCL_FAILED, "cannot list the context's devices");
    return found ? CLFFTW_SUCCESS
                 : clf_refuse(CLFFTW_FOREIGN_CONTEXT, "the device is not one of the context's");
}

static clfftw_status add(cl_context context, cl_device_id id)
{
    if (clf_refuse_if_misset())
        return CLFFTW_BAD_SETTING;
    const clfftw_status status = check_membership(context, id);
    if (status)
        return status;
    struct error error;
    struct entry *entry = calloc(1, sizeof *entry);
    if (!entry)
        return clf_refuse(CLFFTW_OUT_OF_RESOURCES, "out of memory");
    entry->device = clf_device_open(context, id, &error);
    if (!entry->device) {
        free(entry);
        return clf_refuse(CLFFTW_OPENCL_FAILED, "%s", error.text);
    }
    LIST_INSERT_HEAD(&entries, entry, link);
    return CLFFTW_SUCCESS;
}

clfftw_status clf_device_acquire(cl_context context, cl_device_id id, struct device **device)
{
    pthread_mutex_lock(&lock);
    const clfftw_status status = find(context, id) ? CLFFTW_SUCCESS : add(context, id);
    struct entry *entry = find(context, id);
    if (entry) {
        entry->plans++;
        *device = entry->device;
    }
    pthread_mutex_unlock(&lock);
    return status;
}

void clf_device_release(struct device *device)
{
    if (!device)
        return;
    pthread_mutex_lock(&lock);
    struct entry *entry = find(device->context, device->id);
    const bool was_last = --entry->plans == 0;
    if (was_last)
        LIST_REMOVE(entry, link);
    pthread_mutex_unlock(&lock);
    if (was_last) {
        clf_device_close(device);
        free(entry);
    }
}
