#include "storage.h"

#include "parallel.h"

#include <stdlib.h>
#include <string.h>

bool storage_reserve(struct storage *storage, const struct job *job, struct error *error)
{
    for (enum side side = INPUT; side <= OUTPUT; side++) {
        const size_t bytes = job_bytes(job, side);
        if (bytes <= storage->capacity[side])
            continue;
        if (storage->arrays[side])
            storage->release(storage->arrays[side]);
        storage->arrays[side] = storage->allocate(bytes, error);
        storage->capacity[side] = storage->arrays[side] ? bytes : 0;
        if (!storage->arrays[side])
            return false;
    }
    return true;
}

/* The rest is the host's storage: plain malloc memory, as a relinked program brings it. */

enum { GRAIN = 4 << 20 };

struct transfer {
    char *to;
    const char *from;
};

static void copy_range(const void *context, int64_t begin, int64_t end)
{
    const struct transfer *transfer = context;
    memcpy(transfer->to + begin, transfer->from + begin, (size_t)(end - begin));
}

static void poison_range(const void *context, int64_t begin, int64_t end)
{
    const struct transfer *transfer = context;
    memset(transfer->to + begin, POISON, (size_t)(end - begin));
}

static bool poison(void *array, size_t bytes, struct error *error)
{
    (void)error;
    parallel_for((int64_t)bytes, GRAIN, poison_range, &(struct transfer){.to = array});
    return true;
}

static void *allocate(size_t bytes, struct error *error)
{
    void *array = malloc(bytes);
    if (array) /* takes the page faults on all cores, and outside anything that is timed */
        poison(array, bytes, error);
    else
        clf_fail(error, "cannot allocate %zu bytes of host memory", bytes);
    return array;
}

static bool write_array(void *array, const void *source, size_t bytes, struct error *error)
{
    (void)error;
    parallel_for((int64_t)bytes, GRAIN, copy_range, &(struct transfer){array, source});
    return true;
}

static bool read_array(void *array, void *destination, size_t bytes, struct error *error)
{
    (void)error;
    parallel_for((int64_t)bytes, GRAIN, copy_range, &(struct transfer){destination, array});
    return true;
}

static bool finish(struct error *error)
{
    (void)error;
    return true;
}

struct storage host_storage = {
    .allocate = allocate,
    .release = free,
    .write = write_array,
    .read = read_array,
    .poison = poison,
    .finish = finish,
};

struct storage reference_storage = {.allocate = allocate, .release = free};
