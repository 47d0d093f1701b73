#include "cl/binaries.h"

#include "cl/cache_folder.h"
#include "cl/disk_cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FACT_BYTES = 512, MAX_DEVICES = 64 };

/* Where one program belongs. */
struct slot {
    int folder;
    char *key;
};

/* What a binary goes stale with, besides the device's name. */
struct versions {
    char platform[FACT_BYTES], device[FACT_BYTES], driver[FACT_BYTES];
};

static bool read_versions(cl_device_id id, struct versions *versions)
{
    cl_platform_id platform;
    return clGetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), &platform, NULL) ==
               CL_SUCCESS &&
           clGetPlatformInfo(platform, CL_PLATFORM_VERSION, FACT_BYTES, versions->platform, NULL) ==
               CL_SUCCESS &&
           clGetDeviceInfo(id, CL_DEVICE_VERSION, FACT_BYTES, versions->device, NULL) ==
               CL_SUCCESS &&
           clGetDeviceInfo(id, CL_DRIVER_VERSION, FACT_BYTES, versions->driver, NULL) == CL_SUCCESS;
}

/* PoCL has a cache of its own, and compiles each kernel once more to make a binary. */
static bool gains_from_binaries(const struct versions *versions)
{
    return !strcasestr(versions->platform, "pocl");
}

bool clf_binaries_kept_by_default(const struct device *device)
{
    struct versions versions;
    return read_versions(device->id, &versions) && gains_from_binaries(&versions);
}

static bool open_slot(struct slot *slot, const struct device *device, const char *source,
                      const char *options)
{
    struct versions versions;
    if (!read_versions(device->id, &versions))
        return false;
    slot->folder = clf_cache_folder_open(gains_from_binaries(&versions));
    if (slot->folder < 0)
        return false;
    if (asprintf(&slot->key, "%s\n%s\n%s\n%s\n%s\n%s", device->name, versions.device,
                 versions.driver, versions.platform, options, source) >= 0)
        return true;
    close(slot->folder);
    return false;
}

static void close_slot(struct slot slot)
{
    close(slot.folder);
    free(slot.key);
}

/* NVIDIA's binaries are PTX, so some of the options still have work to do. */
static cl_program build_binary(const struct device *device, const unsigned char *binary,
                               size_t size, const char *options)
{
    cl_program program =
        clCreateProgramWithBinary(device->context, 1, &device->id, &size, &binary, NULL, NULL);
    if (program && clBuildProgram(program, 1, &device->id, options, NULL, NULL) != CL_SUCCESS) {
        clReleaseProgram(program);
        program = NULL;
    }
    clf_log("kernel cache: %s %zu bytes", program ? "loaded" : "the driver refuses", size);
    return program;
}

cl_program clf_binary_load(const struct device *device, const char *source, const char *options)
{
    struct slot slot;
    if (!open_slot(&slot, device, source, options))
        return NULL;
    size_t size;
    unsigned char *binary = clf_disk_cache_load(slot.folder, slot.key, &size);
    close_slot(slot);
    cl_program program = binary ? build_binary(device, binary, size, options) : NULL;
    free(binary);
    return program;
}

/* A program has a list of binaries, with a place for each device of its context. */
static unsigned char *binary_of(cl_program program, cl_device_id id, size_t *size)
{
    cl_device_id ids[MAX_DEVICES] = {NULL};
    size_t sizes[MAX_DEVICES] = {0};
    unsigned char *binaries[MAX_DEVICES] = {NULL};
    clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof ids, ids, NULL);
    clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, NULL);
    int ours = 0;
    while (ours + 1 < MAX_DEVICES && ids[ours] != id)
        ours++;
    *size = sizes[ours];
    binaries[ours] = *size ? malloc(*size) : NULL;
    if (binaries[ours] && clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binaries, binaries,
                                           NULL) == CL_SUCCESS)
        return binaries[ours];
    free(binaries[ours]);
    return NULL;
}

void clf_binary_store(const struct device *device, const char *source, const char *options,
                      cl_program program)
{
    struct slot slot;
    if (!open_slot(&slot, device, source, options))
        return;
    size_t size;
    unsigned char *binary = binary_of(program, device->id, &size);
    const bool stored = binary && clf_disk_cache_store(slot.folder, slot.key, binary, size);
    clf_log("kernel cache: %s %zu bytes", stored ? "stored" : "cannot store", size);
    free(binary);
    close_slot(slot);
}
