#include "trial.h"

#include "noise.h"
#include "timing.h"

#include <math.h>
#include <stdlib.h>

enum { MIN_SAMPLES = 3, MAX_SAMPLES = 10000, MIN_QUEUED = 4, MAX_QUEUED = 200 };

/* Long enough that the one wait at its end is lost in a sample. */
static const double SAMPLE_SECONDS = 0.005;

struct trial {
    const struct contender *contender;
    struct probe *probe;
    struct task task;
    struct result *result;
    struct error *error;
};

struct probe *trial_prepare(const struct job *job, struct error *error)
{
    if (!storage_reserve(&reference_storage, job, error))
        return NULL;
    /* With fresh data each time, nothing left in a buffer can pass for a result. */
    const uint64_t seed = (uint64_t)(now_seconds() * 1e9);
    noise_fill(job, seed, reference_storage.arrays[INPUT]);
    struct probe *probe = probe_create(job, seed, reference_storage.arrays[INPUT]);
    if (!probe)
        clf_fail(error, "out of host memory");
    return probe;
}

static bool load_input(struct trial *trial)
{
    return trial->contender->storage->write(trial->task.arrays[INPUT],
                                            reference_storage.arrays[INPUT],
                                            job_bytes(trial->task.job, INPUT), trial->error);
}

static bool destroys_input(const struct trial *trial)
{
    return trial->task.job->kind == JOB_C2R && trial->contender->c2r_destroys_input;
}

static bool sample(struct trial *trial, int count, double *seconds)
{
    return (!destroys_input(trial) || load_input(trial)) &&
           time_executes(trial->contender, &trial->task, count, seconds, trial->error);
}

static bool execute_once(struct trial *trial)
{
    double seconds = 0;
    return sample(trial, 1, &seconds);
}

/* Leaves the output poisoned, so that the executes that follow must write all of it. */
static bool warm_up(struct trial *trial)
{
    return load_input(trial) && execute_once(trial) &&
           trial->contender->storage->poison(trial->task.arrays[OUTPUT],
                                             job_bytes(trial->task.job, OUTPUT), trial->error);
}

static bool output_is_right(struct trial *trial)
{
    const struct job *job = trial->task.job;
    void *const *arrays = reference_storage.arrays;
    if (trial->contender->is_right)
        return trial->contender->is_right(job, arrays[INPUT], arrays[OUTPUT]) ||
               clf_fail(trial->error, "the output is wrong");
    const double relative_error = probe_error(trial->probe, arrays[OUTPUT]);
    trial->result->relative_error = relative_error;
    return relative_error <= probe_tolerance(job->precision) ||
           clf_fail(trial->error, "the output is wrong, with a relative error of %.1e",
                    relative_error);
}

/* Judges what the timed executes wrote, unless they had spoiled their own input. */
static enum verdict judge(struct trial *trial)
{
    if (destroys_input(trial) && !execute_once(trial))
        return FAILED;
    if (!trial->contender->storage->read(trial->task.arrays[OUTPUT],
                                         reference_storage.arrays[OUTPUT],
                                         job_bytes(trial->task.job, OUTPUT), trial->error))
        return FAILED;
    return output_is_right(trial) ? RIGHT : WRONG;
}

static bool measure(struct trial *trial, double budget)
{
    double samples[MAX_SAMPLES];
    int queued = 1;
    if (trial->contender->mode == ON_DEVICE) {
        if (!sample(trial, MIN_QUEUED, samples))
            return false;
        queued = (int)fmin(fmax(SAMPLE_SECONDS / samples[0], MIN_QUEUED), MAX_QUEUED);
    }
    const double deadline = now_seconds() + budget;
    int count = 0;
    while (count < MIN_SAMPLES || (count < MAX_SAMPLES && now_seconds() < deadline))
        if (!sample(trial, queued, &samples[count++]))
            return false;
    trial->result->seconds = median(samples, count);
    return true;
}

static enum verdict plan_and_time(struct trial *trial, double budget)
{
    const struct contender *contender = trial->contender;
    const double start = now_seconds();
    if (!contender->plan(&trial->task, trial->error))
        return FAILED;
    trial->result->plan_seconds = now_seconds() - start;

    enum verdict verdict = FAILED;
    if (warm_up(trial) && measure(trial, budget))
        verdict = judge(trial);
    contender->storage->finish(&(struct error){0}); /* a failure may leave work queued */
    if (contender->destroy)
        contender->destroy(&trial->task);
    return verdict;
}

struct result trial_run(const struct contender *contender, const struct job *job,
                        struct probe *probe, const struct settings *settings)
{
    if (contender->supports && !contender->supports(job))
        return (struct result){.verdict = UNSUPPORTED};
    struct result result = {.verdict = FAILED, .relative_error = nan("")};
    struct storage *storage = contender->storage;
    if (!storage_reserve(storage, job, &result.cause))
        return result;
    struct trial trial = {.contender = contender,
                          .probe = probe,
                          .task = {.job = job,
                                   .arrays = {storage->arrays[INPUT], storage->arrays[OUTPUT]},
                                   .cpu_threads = settings->cpu_threads,
                                   .state = calloc(1, contender->state_bytes)},
                          .result = &result,
                          .error = &result.cause};
    if (trial.task.state)
        result.verdict = plan_and_time(&trial, settings->seconds);
    else
        clf_fail(&result.cause, "out of host memory");
    free(trial.task.state);
    return result;
}
