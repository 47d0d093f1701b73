#include "wisdom.h"

#include <clfftw/fftw3.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>

enum rigour { UNPLANNED, ESTIMATE, MEASURE, PATIENT, EXHAUSTIVE };

/* Problems are known by a hash. A collision only yields a correct plan in place of NULL. */
struct record {
    uint64_t hash;
    enum rigour rigour;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *trees[DOUBLE + 1]; /* of records, by precision */

static enum rigour rigour_of(unsigned flags)
{
    if (flags & FFTW_ESTIMATE)
        return ESTIMATE;
    if (flags & FFTW_EXHAUSTIVE)
        return EXHAUSTIVE;
    return flags & FFTW_PATIENT ? PATIENT : MEASURE;
}

static uint64_t mix(uint64_t hash, int64_t value)
{
    hash = (hash + (uint64_t)value + 1) * 0x9e3779b97f4a7c15U;
    return hash ^ (hash >> 32);
}

static uint64_t mix_tensor(uint64_t hash, const struct tensor *tensor)
{
    for (int i = 0; i < tensor->rank; i++) {
        const struct dim dim = tensor->dims[i];
        hash = mix(mix(mix(hash, dim.n), dim.stride[INPUT]), dim.stride[OUTPUT]);
    }
    return mix(hash, tensor->rank);
}

static uint64_t hash_of(const struct problem *problem)
{
    uint64_t hash = mix(mix(mix(0, problem->kind), problem->placement), problem->split);
    for (int i = 0; i < problem->dims.rank; i++)
        hash = mix(hash, problem->r2r[i]);
    return mix_tensor(mix_tensor(hash, &problem->dims), &problem->loops);
}

static int compare(const void *a, const void *b)
{
    const uint64_t left = ((const struct record *)a)->hash;
    const uint64_t right = ((const struct record *)b)->hash;
    return (left > right) - (left < right);
}

bool clf_wisdom_record(const struct problem *problem, unsigned flags, struct error *error)
{
    struct record *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return clf_fail(error, "out of memory");
    *fresh = (struct record){hash_of(problem), rigour_of(flags)};

    pthread_mutex_lock(&lock);
    struct record **node = tsearch(fresh, &trees[problem->precision], compare);
    struct record *stored = node ? *node : NULL;
    if (stored && stored->rigour < fresh->rigour)
        stored->rigour = fresh->rigour;
    pthread_mutex_unlock(&lock);

    if (stored != fresh)
        free(fresh);
    return node || clf_fail(error, "out of memory");
}

bool clf_wisdom_covers(const struct problem *problem, unsigned flags)
{
    const struct record key = {.hash = hash_of(problem)};
    pthread_mutex_lock(&lock);
    struct record **node = tfind(&key, &trees[problem->precision], compare);
    const enum rigour known = node ? (*node)->rigour : UNPLANNED;
    pthread_mutex_unlock(&lock);
    return known >= rigour_of(flags);
}

void clf_wisdom_forget(enum precision precision)
{
    pthread_mutex_lock(&lock);
    tdestroy(trees[precision], free);
    trees[precision] = NULL;
    pthread_mutex_unlock(&lock);
}
