#include "cl/status.h"

#define NAMED(status)                                                                              \
    {                                                                                              \
        status, #status                                                                            \
    }

static const struct {
    cl_int status;
    const char *name;
} names[] = {
    NAMED(CL_DEVICE_NOT_FOUND),
    NAMED(CL_DEVICE_NOT_AVAILABLE),
    NAMED(CL_COMPILER_NOT_AVAILABLE),
    NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    NAMED(CL_OUT_OF_RESOURCES),
    NAMED(CL_OUT_OF_HOST_MEMORY),
    NAMED(CL_BUILD_PROGRAM_FAILURE),
    NAMED(CL_MAP_FAILURE),
    NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAMED(CL_INVALID_VALUE),
    NAMED(CL_INVALID_DEVICE),
    NAMED(CL_INVALID_CONTEXT),
    NAMED(CL_INVALID_COMMAND_QUEUE),
    NAMED(CL_INVALID_MEM_OBJECT),
    NAMED(CL_INVALID_BUILD_OPTIONS),
    NAMED(CL_INVALID_KERNEL_ARGS),
    NAMED(CL_INVALID_ARG_SIZE),
    NAMED(CL_INVALID_WORK_GROUP_SIZE),
    NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
    NAMED(CL_INVALID_OPERATION),
    NAMED(CL_INVALID_BUFFER_SIZE),
};

static const char *name_of(cl_int status)
{
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (names[i].status == status)
            return names[i].name;
    return NULL;
}

bool clf_cl_check(cl_int status, const char *action, struct error *error)
{
    if (status == CL_SUCCESS)
        return true;
    const char *name = name_of(status);
    if (name)
        clf_fail(error, "%s: %s", action, name);
    else
        clf_fail(error, "%s: OpenCL error %d", action, status);
    error->device_is_full = status == CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return false;
}
