#include "cl/program.h"

#include "cl/binaries.h"
#include "cl/cache.h"
#include "cl/status.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void retain(void *program)
{
    clRetainProgram(program);
}

static void release(void *program)
{
    clReleaseProgram(program);
}

/* A kernel keeps its program alive, so leaving the cache harms no plan. */
struct cache *clf_program_cache_create(void)
{
    return clf_cache_create((struct counting){retain, release}, 0);
}

static void ignore(void *object)
{
    (void)object;
}

/* Only its keys matter. */
struct cache *clf_refusal_cache_create(void)
{
    return clf_cache_create((struct counting){ignore, ignore}, 0);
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

static cl_program compile(const struct device *device, const char *source, const char *options,
                          cl_int *status)
{
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, status);
    if (!program)
        return NULL;
    *status = clBuildProgram(program, 1, &device->id, options, NULL, NULL);
    char *log = clf_logging() ? build_log(device, program) : NULL;
    if (log)
        clf_log("build log: %s", log);
    free(log);
    if (*status == CL_SUCCESS)
        return program;
    clReleaseProgram(program);
    return NULL;
}

char *clf_failed_build_log(const struct device *device, const char *source)
{
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, NULL);
    if (!program)
        return NULL;
    char *log = NULL;
    if (clBuildProgram(program, 1, &device->id, "-w", NULL, NULL) == CL_BUILD_PROGRAM_FAILURE &&
        !(log = build_log(device, program)))
        log = strdup("the compiler gives no reason");
    clReleaseProgram(program);
    return log;
}

static cl_program build(const struct device *device, const char *source, const char *options,
                        cl_int *status)
{
    cl_program program = clf_binary_load(device, source, options);
    if (!program && (program = compile(device, source, options, status)))
        clf_binary_store(device, source, options, program);
    return program;
}

/* Builds outside the lock, so that threads compile in parallel. A refusal is remembered, since a
 * program that plans for each transform would wait for the compiler every time. */
static cl_program recall_or_build(struct device *device, const char *source, const char *options,
                                  struct error *error)
{
    char *key;
    if (asprintf(&key, "%s\n%s", options, source) < 0) {
        clf_fail(error, "out of memory while building a kernel");
        return NULL;
    }
    cl_int status = CL_BUILD_PROGRAM_FAILURE;
    cl_program program = clf_cache_find(device->programs, key);
    if (!program && !clf_cache_find(device->refusals, key) &&
        (program = build(device, source, options, &status)))
        clf_cache_keep(device->programs, key, program, 0);
    if (!program && status == CL_BUILD_PROGRAM_FAILURE)
        clf_cache_keep(device->refusals, key, device, 0);
    if (!program)
        clf_cl_check(status, "cannot build a kernel (CLFFTW_LOG=1 shows the build log)", error);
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
