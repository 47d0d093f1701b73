#include "host/wrap_probe.h"

#include "host/inventory.h"

#include <string.h>

enum { HALF_BYTES = 4096 };

/* Writes one half on the host and copies it to the other on the device. Nothing is mapped, so the
 * value only comes back if both work in the same memory. */
static bool echoes(cl_command_queue queue, cl_mem buffer, char *memory, char value)
{
    memset(memory, value, HALF_BYTES);
    return clEnqueueCopyBuffer(queue, buffer, buffer, 0, HALF_BYTES, HALF_BYTES, 0, NULL, NULL) ==
               CL_SUCCESS &&
           clFinish(queue) == CL_SUCCESS && memcmp(memory, memory + HALF_BYTES, HALF_BYTES) == 0;
}

bool clf_probe_wrapping(const struct device *device, cl_command_queue queue)
{
    static char block[1 + 2 * HALF_BYTES]; /* a copy that fails may go on after this returns */
    if (!clf_has_unified_memory(device->id))
        return false;
    char *memory = block + 1; /* some runtimes share only well aligned memory */
    cl_mem buffer =
        clCreateBuffer(device->context, CL_MEM_USE_HOST_PTR, 2 * HALF_BYTES, memory, NULL);
    /* The second round catches a copy that is made at first use. */
    const bool shared =
        buffer && echoes(queue, buffer, memory, 1) && echoes(queue, buffer, memory, 2);
    if (buffer)
        clReleaseMemObject(buffer);
    return shared;
}
