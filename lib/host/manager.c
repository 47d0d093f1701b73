#include "host/manager.h"

#include "cl/lifetime.h"
#include "cl/status.h"
#include "core/ranks.h"
#include "core/system.h"
#include "host/guard.h"
#include "host/inventory.h"
#include "host/wrap_probe.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static struct manager manager;
static bool started;
static struct error start_error;

static bool open_device(cl_platform_id platform, cl_device_id id, struct error *error)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    cl_int status;
    cl_context context = clCreateContext(properties, 1, &id, NULL, NULL, &status);
    if (!clf_cl_check(status, "creating a context", error))
        return false;
    manager.device = clf_device_open(context, id, error);
    clReleaseContext(context);
    return manager.device != NULL;
}

static bool start(struct error *error)
{
    static struct inventory inventory; /* too large for the stacks of some programs' threads */
    int chosen;
    clf_inventory_take(&inventory);
    if (!clf_choose_device(inventory.descriptions, inventory.count, getenv("CLFFTW_DEVICE"),
                           clf_local_rank().index, &chosen, error) ||
        !open_device(inventory.platforms[chosen], inventory.ids[chosen], error))
        return false;
    manager.description = inventory.descriptions[chosen];
    manager.can_wrap = clf_probe_wrapping(manager.device, manager.device->queue);
    for (int i = 0; i < inventory.count; i++)
        clf_log("device %d: %s (%s)%s", i, inventory.descriptions[i].name,
                inventory.descriptions[i].platform, i == chosen ? ", chosen" : "");
    return true;
}

static void try_to_start(void *error)
{
    started = clf_opencl_is_ending() ? clf_fail(error, "the process is exiting") : start(error);
}

/* A signal must wait until the program has its handlers back. */
static void start_guarded(void)
{
    const sigset_t mask = clf_block_signals();
    clf_guard_run(try_to_start, &start_error);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

const struct manager *clf_manager(struct error *error)
{
    if (!clf_opencl_is_ours(error))
        return NULL;
    pthread_once(&once, start_guarded);
    if (started)
        return &manager;
    *error = start_error;
    return NULL;
}

const struct description *clf_host_description(struct error *error)
{
    return clf_manager(error) ? &manager.description : NULL;
}
