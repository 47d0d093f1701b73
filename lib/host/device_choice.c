#include "host/device_choice.h"

#include "host/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const type_names[] = {
    [DISCRETE_GPU] = "gpu",
    [INTEGRATED_GPU] = "gpu",
    [CPU_DEVICE] = "cpu",
    [ACCELERATOR] = "accelerator",
};

/* A longer number is a model's, as in "4090". */
static bool is_index(const char *wanted)
{
    const size_t digits = strspn(wanted, "0123456789");
    return digits >= 1 && digits <= 2 && !wanted[digits];
}

static bool is_type(const char *wanted)
{
    for (size_t i = 0; i < sizeof type_names / sizeof *type_names; i++)
        if (strcmp(wanted, type_names[i]) == 0)
            return true;
    return false;
}

static bool contains(const char *name, const char *wanted)
{
    char folded[NAME_SIZE];
    clf_settings_fold(name, folded, sizeof folded);
    return strstr(folded, wanted) != NULL;
}

static bool matches(const struct description *device, int index, const char *wanted)
{
    if (strcmp(wanted, "auto") == 0)
        return true;
    if (strcmp(wanted, "pocl") == 0 && contains(device->platform, "portablecomputinglanguage"))
        return true;
    if (is_index(wanted))
        return strtol(wanted, NULL, 10) == index;
    if (is_type(wanted))
        return strcmp(wanted, type_names[device->class]) == 0;
    return contains(device->name, wanted) || contains(device->platform, wanted);
}

static bool is_better(const struct description *device, const struct description *other)
{
    if (device->class != other->class)
        return device->class < other->class;
    return device->compute_units > other->compute_units;
}

/* Ranks wait for the slowest, so none gets a lesser device. Another platform may list the same. */
static int take_turn(const struct description *devices, int count, const char *wanted, int best,
                     int local_rank)
{
    int index = best;
    while (local_rank > 0) {
        index = (index + 1) % count;
        const struct description *device = &devices[index];
        local_rank -= matches(device, index, wanted) && !is_better(&devices[best], device) &&
                      strcmp(device->platform, devices[best].platform) == 0;
    }
    return index;
}

static bool fail_with_list(const struct description *devices, int count, const char *setting,
                           struct error *error)
{
    char list[sizeof error->text] = "";
    size_t used = 0;
    for (int i = 0; i < count && used < sizeof list; i++)
        used +=
            (size_t)snprintf(list + used, sizeof list - used, "%s%d: %s (%s, %s)", i ? "; " : "", i,
                             devices[i].name, type_names[devices[i].class], devices[i].platform);
    return clf_fail(error, "CLFFTW_DEVICE is \"%.*s\", which matches none of these devices: %s",
                    (int)strcspn(setting, "\r\n"), setting, list);
}

bool clf_choose_device(const struct description *devices, int count, const char *setting,
                       int local_rank, int *chosen, struct error *error)
{
    if (count == 0)
        return clf_fail(
            error, "no OpenCL device was found; install the OpenCL driver of your GPU, "
                   "or PoCL to run on the CPU (which needs a writable HOME or POCL_CACHE_DIR)");
    char wanted[NAME_SIZE];
    clf_settings_fold(setting, wanted, sizeof wanted);
    *chosen = -1;
    for (int i = 0; i < count; i++)
        if (matches(&devices[i], i, wanted) &&
            (*chosen < 0 || is_better(&devices[i], &devices[*chosen])))
            *chosen = i;
    if (*chosen < 0)
        return fail_with_list(devices, count, setting, error);
    *chosen = take_turn(devices, count, wanted, *chosen, local_rank);
    return true;
}

enum standing clf_device_standing(const struct description *devices, int index, const char *setting,
                                  int chosen)
{
    char wanted[NAME_SIZE];
    clf_settings_fold(setting, wanted, sizeof wanted);
    if (!matches(&devices[index], index, wanted))
        return NOT_ALLOWED;
    if (!is_better(&devices[chosen], &devices[index]))
        return EQUAL;
    return devices[index].class == devices[chosen].class ? FEWER_UNITS : LESSER_CLASS;
}
