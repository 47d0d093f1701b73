/* It calls the engine, because FFTW's API would hide a failure by giving the work to FFTW. */
#include "self_test.h"

#include "bench/job_problem.h"
#include "bench/noise.h"
#include "bench/probe.h"
#include "host/host.h"

#include <stdio.h>
#include <stdlib.h>

enum { SEED = 1 };

/* Each specialised kernel takes a second or so to compile, so they get only one. */
static const struct sample {
    struct job job;
    bool is_specialised;
} samples[] = {
    {{.kind = JOB_C2C, .rank = 1, .n = {1 << 20}, .batch = 1}, false},
    {{.kind = JOB_C2C, .rank = 1, .n = {1009}, .batch = 16}, false},
    {{.kind = JOB_R2C, .rank = 2, .n = {480, 640}, .batch = 1}, false},
    {{.kind = JOB_C2R, .rank = 3, .n = {30, 28, 45}, .batch = 1}, false},
    {{.kind = JOB_DCT2, .rank = 1, .n = {1000}, .batch = 16}, false},
    {{.kind = JOB_C2C, .rank = 1, .n = {256}, .batch = 64}, true},
};

static bool transform(const struct sample *sample, void *const arrays[ARRAY_COUNT],
                      struct failure *failure)
{
    struct problem problem;
    if (!job_problem(&sample->job, &problem, &failure->error))
        return false;
    struct host_plan *plan = clf_host_plan_create(
        &problem, sample->is_specialised ? FIRST_CANDIDATE : GENERAL_KERNELS, &failure->error);
    const bool has_run = plan && clf_host_plan_execute(plan, arrays, failure);
    clf_host_plan_destroy(plan);
    return has_run;
}

static bool measure_error(const struct sample *sample, void *const arrays[ARRAY_COUNT],
                          double *relative_error, struct failure *failure)
{
    if (!arrays[ARRAY_IN] || !arrays[ARRAY_OUT])
        return clf_fail(&failure->error, "out of memory");
    noise_fill(&sample->job, SEED, arrays[ARRAY_IN]);
    struct probe *probe = probe_create(&sample->job, SEED, arrays[ARRAY_IN]);
    if (!probe)
        return clf_fail(&failure->error, "out of memory");
    const bool has_run = transform(sample, arrays, failure);
    if (has_run)
        *relative_error = probe_error(probe, arrays[ARRAY_OUT]);
    probe_destroy(probe);
    return has_run;
}

static bool passes(struct sample sample, enum precision precision)
{
    sample.job.precision = precision;
    void *arrays[ARRAY_COUNT] = {[ARRAY_IN] = malloc(job_bytes(&sample.job, INPUT)),
                                 [ARRAY_OUT] = calloc(job_bytes(&sample.job, OUTPUT), 1)};
    struct failure failure = {.damage = UNTOUCHED};
    double error = 0;
    const bool has_run = measure_error(&sample, arrays, &error, &failure);
    const bool is_right = has_run && error <= probe_tolerance(precision);
    printf("  %-18s %-12s ", job_name(&sample.job).text,
           sample.is_specialised ? "specialised" : "general");
    if (has_run)
        printf("%s, relative error %.1e\n", is_right ? "ok" : "WRONG", error);
    else
        printf("FAILED: %s\n", failure.error.text);
    if (failure.damage == STILL_WRITING)
        exit(EXIT_FAILURE); /* the arrays cannot be freed */
    free(arrays[ARRAY_IN]);
    free(arrays[ARRAY_OUT]);
    return is_right;
}

bool self_test(const struct device *device)
{
    const enum precision widest = device->target.has_double ? DOUBLE : SINGLE;
    bool all_pass = true;
    puts("\nSelf-test (precision, kind, size, batch and kernel)");
    for (enum precision precision = SINGLE; precision <= widest; precision++)
        for (size_t i = 0; i < sizeof samples / sizeof *samples; i++)
            all_pass &= passes(samples[i], precision);
    puts(all_pass ? "The device passes." : "The device FAILS.");
    return all_pass;
}
