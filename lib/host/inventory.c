#include "host/inventory.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PLATFORMS = 32 };

static bool query(cl_device_id id, cl_device_info what, size_t size, void *value)
{
    return clGetDeviceInfo(id, what, size, value, NULL) == CL_SUCCESS;
}

static bool has_flag(cl_device_id id, cl_device_info what)
{
    cl_bool flag;
    return query(id, what, sizeof flag, &flag) && flag;
}

bool clf_has_unified_memory(cl_device_id id)
{
    return has_flag(id, CL_DEVICE_HOST_UNIFIED_MEMORY);
}

static enum device_class classify(cl_device_id id, cl_device_type type)
{
    if (type & CL_DEVICE_TYPE_GPU)
        return clf_has_unified_memory(id) ? INTEGRATED_GPU : DISCRETE_GPU;
    return type & CL_DEVICE_TYPE_CPU ? CPU_DEVICE : ACCELERATOR;
}

static bool describe(cl_platform_id platform, cl_device_id id, struct description *device)
{
    cl_device_type type;
    if (!query(id, CL_DEVICE_TYPE, sizeof type, &type))
        return false;
    device->class = classify(id, type);
    return query(id, CL_DEVICE_NAME, NAME_SIZE, device->name) &&
           query(id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof(cl_uint), &device->compute_units) &&
           clGetPlatformInfo(platform, CL_PLATFORM_NAME, NAME_SIZE, device->platform, NULL) ==
               CL_SUCCESS;
}

static void omit(struct inventory *inventory, struct omission omission)
{
    if (inventory->omission_count < MAX_DEVICES)
        inventory->omissions[inventory->omission_count++] = omission;
}

static void add_device(struct inventory *inventory, cl_platform_id platform, cl_device_id id)
{
    if (!has_flag(id, CL_DEVICE_AVAILABLE)) {
        omit(inventory, (struct omission){platform, id, "its driver says that it is unavailable"});
    } else if (!has_flag(id, CL_DEVICE_COMPILER_AVAILABLE)) {
        omit(inventory, (struct omission){platform, id, "its driver has no compiler"});
    } else if (!describe(platform, id, &inventory->descriptions[inventory->count])) {
        omit(inventory, (struct omission){platform, id, "its driver fails to describe it"});
    } else {
        inventory->ids[inventory->count] = id;
        inventory->platforms[inventory->count++] = platform;
    }
}

static void add_devices(struct inventory *inventory, cl_platform_id platform)
{
    cl_device_id ids[MAX_DEVICES];
    cl_uint count;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count) != CL_SUCCESS)
        count = 0;
    if (count == 0)
        omit(inventory, (struct omission){platform, NULL, "this driver finds no device"});
    for (cl_uint i = 0; i < count && i < MAX_DEVICES && inventory->count < MAX_DEVICES; i++)
        add_device(inventory, platform, ids[i]);
}

/* Some loaders split this list in the environment itself, which would leave the programs that this
 * one starts with only the first runtime. */
static cl_int list_platforms(cl_platform_id platforms[MAX_PLATFORMS], cl_uint *count)
{
    char *list = getenv("OCL_ICD_FILENAMES");
    const size_t length = list ? strlen(list) : 0;
    const cl_int status = clGetPlatformIDs(MAX_PLATFORMS, platforms, count);
    for (size_t i = 0; i < length; i++)
        if (list[i] == '\0')
            list[i] = ':';
    return status;
}

void clf_inventory_take(struct inventory *inventory)
{
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count;
    inventory->count = inventory->omission_count = 0;
    if (list_platforms(platforms, &count) != CL_SUCCESS)
        return;
    for (cl_uint i = 0; i < count && i < MAX_PLATFORMS; i++)
        add_devices(inventory, platforms[i]);
}
