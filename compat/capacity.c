#include "capacity.h"

#include "core/system.h"
#include "placement.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

/* Small plans are made often, and are spared the system calls. */
enum { ALWAYS_FITS_BYTES = 16 << 20 };

static uint64_t capacity(void)
{
    struct sysinfo machine;
    const uint64_t bytes = sysinfo(&machine) == 0
                               ? ((uint64_t)machine.totalram + machine.totalswap) * machine.mem_unit
                               : UINT64_MAX;
    const uint64_t limit = clf_memory_limit();
    return limit < bytes ? limit : bytes;
}

/* MS_ASYNC writes nothing, but fails on a hole in the range. */
static bool is_mapped(const void *array, struct span bytes)
{
    const uintptr_t low = (uintptr_t)array + (uintptr_t)bytes.low;
    const size_t lead = low % (size_t)sysconf(_SC_PAGESIZE);
    void *page = (void *)(low - lead); /* NOLINT(performance-no-int-to-ptr) */
    return array && msync(page, lead + (size_t)(bytes.high - bytes.low + 1), MS_ASYNC) == 0;
}

static bool output_is_mapped(const struct problem *problem, void *const arrays[ARRAY_COUNT],
                             int64_t bytes)
{
    const struct footprint footprint = clf_footprint(problem);
    const struct span span = footprint.bytes[OUTPUT];
    const int parts = footprint.parts[OUTPUT];
    return (span.high - span.low + 1) * parts >= bytes && is_mapped(arrays[ARRAY_OUT], span) &&
           (parts == 1 || is_mapped(arrays[ARRAY_OUT_IMAG], span));
}

/* Only the output counts: an input may repeat its elements, and gaps need no memory. */
bool clf_check_capacity(const struct problem *problem, void *const arrays[ARRAY_COUNT],
                        struct error *error)
{
    const struct tensor elements = clf_problem_elements(problem, OUTPUT);
    const int64_t bytes = clf_tensor_size(&elements) * clf_problem_width(problem, OUTPUT) *
                          (int64_t)real_bytes(problem->precision);
    if (bytes <= ALWAYS_FITS_BYTES)
        return true;
    const uint64_t most = capacity();
    return (uint64_t)bytes <= most || output_is_mapped(problem, arrays, bytes) ||
           clf_fail(error,
                    "the output takes %" PRId64 " bytes, but this process can have only %" PRIu64
                    " bytes of memory",
                    bytes, most);
}
