#include "cl/program.h"

#include "cl/status.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A kernel keeps its program alive, so leaving the cache harms no plan. */
enum { MAX_PROGRAMS = 256 };

struct entry {
    char *key; /* the options and the source; NULL if the entry is free */
    cl_program program;
    uint64_t last_use;
};

struct program_cache {
    pthread_mutex_t lock;
    uint64_t uses;
    struct entry entries[MAX_PROGRAMS];
};

struct program_cache *clf_program_cache_create(void)
{
    struct program_cache *cache = calloc(1, sizeof *cache);
    if (cache)
        pthread_mutex_init(&cache->lock, NULL);
    return cache;
}

static void clear(struct entry *entry)
{
    if (entry->key)
        clReleaseProgram(entry->program);
    free(entry->key);
}

void clf_program_cache_destroy(struct program_cache *cache)
{
    if (!cache)
        return;
    for (int i = 0; i < MAX_PROGRAMS; i++)
        clear(&cache->entries[i]);
    pthread_mutex_destroy(&cache->lock);
    free(cache);
}

/* A new reference, or NULL. */
static cl_program recall(struct program_cache *cache, const char *key)
{
    cl_program program = NULL;
    pthread_mutex_lock(&cache->lock);
    for (struct entry *entry = cache->entries; !program && entry < cache->entries + MAX_PROGRAMS;
         entry++) {
        if (entry->key && strcmp(entry->key, key) == 0) {
            program = entry->program;
            clRetainProgram(program);
            entry->last_use = ++cache->uses;
        }
    }
    pthread_mutex_unlock(&cache->lock);
    return program;
}

/* Takes over the key. */
static void remember(struct program_cache *cache, char *key, cl_program program)
{
    pthread_mutex_lock(&cache->lock);
    struct entry *oldest = cache->entries;
    for (int i = 1; i < MAX_PROGRAMS; i++)
        if (cache->entries[i].last_use < oldest->last_use)
            oldest = &cache->entries[i];
    clear(oldest);
    clRetainProgram(program);
    *oldest = (struct entry){key, program, ++cache->uses};
    pthread_mutex_unlock(&cache->lock);
}

/* Release with free. NULL if there is nothing but white space. */
static char *build_log(const struct device *device, cl_program program)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return NULL;
    clGetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    if (log[strspn(log, " \t\r\n")] != '\0')
        return log;
    free(log);
    return NULL;
}

static cl_program build(const struct device *device, const char *source, const char *options,
                        struct error *error)
{
    cl_int status;
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, &status);
    if (!clf_cl_check(status, "cannot create a program", error))
        return NULL;
    status = clBuildProgram(program, 1, &device->id, options, NULL, NULL);
    char *log = clf_logging() ? build_log(device, program) : NULL;
    if (log)
        clf_log("build log: %s", log);
    free(log);
    if (clf_cl_check(status, "cannot build a kernel (CLFFTW_LOG=1 shows the build log)", error))
        return program;
    clReleaseProgram(program);
    return NULL;
}

/* Builds outside the lock, so that threads compile in parallel. */
static cl_program recall_or_build(struct device *device, const char *source, const char *options,
                                  struct error *error)
{
    char *key;
    if (asprintf(&key, "%s\n%s", options, source) < 0) {
        clf_fail(error, "out of memory while building a kernel");
        return NULL;
    }
    cl_program program = recall(device->programs, key);
    if (!program && (program = build(device, source, options, error)))
        remember(device->programs, key, program);
    else
        free(key);
    return program;
}

cl_kernel clf_build_kernel(struct device *device, const char *source, const char *options,
                           const char *name, struct error *error)
{
    cl_program program = recall_or_build(device, source, options, error);
    if (!program)
        return NULL;
    cl_int status;
    cl_kernel kernel = clCreateKernel(program, name, &status);
    clReleaseProgram(program);
    return clf_cl_check(status, "cannot create a kernel", error) ? kernel : NULL;
}
