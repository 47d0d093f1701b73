#include "devices.h"

#include "cl/pocl.h"
#include "core/ranks.h"
#include "host/host.h"
#include "host/inventory.h"

#include <stdio.h>
#include <stdlib.h>

static const char advice[] =
    "  No OpenCL device can be used. Install a driver; these are Debian's packages:\n"
    "    NVIDIA GPU  nvidia-opencl-icd (on Ubuntu, libnvidia-compute-VERSION)\n"
    "    AMD GPU     mesa-opencl-icd, or ROCm's OpenCL runtime\n"
    "    Intel GPU   intel-opencl-icd\n"
    "    any CPU     pocl-opencl-icd, which needs a writable HOME or POCL_CACHE_DIR\n"
    "  A driver that is installed must be named by a file in /etc/OpenCL/vendors, and\n"
    "  you must have access to the GPU: in a container, or through the group render.\n";

static const char *const class_names[] = {
    [DISCRETE_GPU] = "discrete GPU",
    [INTEGRATED_GPU] = "integrated GPU",
    [CPU_DEVICE] = "CPU",
    [ACCELERATOR] = "accelerator",
};

static const char *const why_passed_over[] = {
    [NOT_ALLOWED] = "CLFFTW_DEVICE does not allow it",
    [LESSER_CLASS] = "the order is discrete GPU, integrated GPU, CPU, accelerator",
    [FEWER_UNITS] = "it has fewer compute units",
    [EQUAL] = "it is as good, but another comes first",
};

/* By the standing of the closest rival. */
static const char *const why_chosen_over[] = {
    [NOT_ALLOWED] = "it is the only one that CLFFTW_DEVICE allows",
    [LESSER_CLASS] = "it is of the best type",
    [FEWER_UNITS] = "it has the most compute units of its type",
    [EQUAL] = "it comes first among equals, which MPI ranks take in turn",
};

static enum standing standing_of(const struct inventory *inventory, int index, int chosen)
{
    return clf_device_standing(inventory->descriptions, index, getenv("CLFFTW_DEVICE"), chosen);
}

static const char *why_chosen(const struct inventory *inventory, int chosen)
{
    enum standing closest = NOT_ALLOWED;
    for (int i = 0; i < inventory->count; i++)
        if (i != chosen && standing_of(inventory, i, chosen) > closest)
            closest = standing_of(inventory, i, chosen);
    return inventory->count == 1 ? "it is the only one" : why_chosen_over[closest];
}

struct text {
    char text[1024];
};

static struct text device_text(cl_device_id id, cl_device_info what)
{
    struct text answer;
    if (clGetDeviceInfo(id, what, sizeof answer.text, answer.text, NULL) != CL_SUCCESS)
        return (struct text){"unknown"};
    return answer;
}

static struct text platform_name(cl_platform_id id)
{
    struct text name;
    if (clGetPlatformInfo(id, CL_PLATFORM_NAME, sizeof name.text, name.text, NULL) != CL_SUCCESS)
        return (struct text){"unknown"};
    return name;
}

/* `chosen` is negative if none is. */
static void print_device(const struct inventory *inventory, int index, int chosen)
{
    const struct description *device = &inventory->descriptions[index];
    printf("  %d: %s\n", index, device->name);
    printf("     %s, %u compute unit%s; %s, driver %s\n", class_names[device->class],
           device->compute_units, device->compute_units == 1 ? "" : "s", device->platform,
           device_text(inventory->ids[index], CL_DRIVER_VERSION).text);
    if (index == chosen)
        printf("     chosen: %s\n", why_chosen(inventory, chosen));
    else
        printf("     not chosen: %s\n",
               why_passed_over[chosen < 0 ? NOT_ALLOWED : standing_of(inventory, index, chosen)]);
}

static void print_omission(const struct omission *omission)
{
    const struct text platform = platform_name(omission->platform);
    if (omission->id)
        printf("  -: %s (%s)\n", device_text(omission->id, CL_DEVICE_NAME).text, platform.text);
    else
        printf("  -: %s\n", platform.text);
    printf("     unusable: %s\n", omission->cause);
}

/* Starts it as a program's first plan would. */
static const struct device *print_chosen(void)
{
    const double gibibyte = 1 << 30;
    struct error error;
    puts("\nThe chosen device");
    const struct device *device = clf_host_device(&error);
    if (!device || (device->is_pocl_cpu && !clf_check_pocl(&error))) {
        printf("  unusable: %s\n", error.text);
        return NULL;
    }
    const struct target *target = &device->target;
    printf("  precision: %s\n", target->has_double ? "single and double" : "single only");
    printf("  memory: %.1f GiB, and at most %.1f GiB in one buffer\n",
           (double)target->memory_bytes / gibibyte, (double)target->buffer_bytes / gibibyte);
    printf("  host arrays: %s\n",
           clf_host_device_behind_bus() ? "copied there and back" : "transformed where they are");
    return device;
}

static void print_advice(void)
{
    const char *vendors = getenv("OCL_ICD_VENDORS");
    fputs(advice, stdout);
    if (vendors)
        printf("  OCL_ICD_VENDORS is set, so drivers are sought in \"%s\" instead.\n", vendors);
}

const struct device *print_devices(void)
{
    static struct inventory inventory;
    struct error error;
    int chosen;
    puts("\nOpenCL devices");
    clf_inventory_take(&inventory);
    if (!clf_choose_device(inventory.descriptions, inventory.count, getenv("CLFFTW_DEVICE"),
                           clf_local_rank().index, &chosen, &error))
        chosen = -1;
    for (int i = 0; i < inventory.count; i++)
        print_device(&inventory, i, chosen);
    for (int i = 0; i < inventory.omission_count; i++)
        print_omission(&inventory.omissions[i]);
    if (inventory.count == 0)
        print_advice();
    return chosen < 0 ? NULL : print_chosen();
}
