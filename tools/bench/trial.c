#include "trial.h"

#include "noise.h"
#include "timing.h"

#include <math.h>
#include <stdlib.h>

enum {
    MIN_SAMPLES = 3,
    MIN_TURNS = 7,
    MAX_SAMPLES = 10000,
    MAX_TURNS = 2000,
    MIN_QUEUED = 4,
    MAX_QUEUED = 200
};

/* Long enough that the one wait at its end is lost in a sample. */
static const double SAMPLE_SECONDS = 0.005;

/* Long enough to hide the clock, or the wait for the device, and short enough that most turns see
 * no interrupt. */
static const double TURN_SECONDS[MODE_COUNT] = {[HOST_TO_HOST] = 0.0002, [ON_DEVICE] = 0.001};

const char *const verdict_names[] = {[RIGHT] = "ok",
                                     [WRONG] = "WRONG",
                                     [FAILED] = "FAILED",
                                     [UNSUPPORTED] = "unsupported",
                                     [SKIPPED] = "skipped"};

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
    const uint64_t seed = (uint64_t)(clf_now() * 1e9);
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
    const double deadline = clf_now() + budget;
    int count = 0;
    while (count < MIN_SAMPLES || (count < MAX_SAMPLES && clf_now() < deadline))
        if (!sample(trial, queued, &samples[count++]))
            return false;
    trial->result->seconds = median(samples, count);
    return true;
}

static bool plan(struct trial *trial)
{
    if (trial->contender->configure)
        trial->contender->configure(&trial->task);
    const double start = clf_now();
    if (!trial->contender->plan(&trial->task, trial->error))
        return false;
    trial->result->plan_seconds = clf_now() - start;
    return true;
}

/* Plans. If that fails, the result says why and there is nothing to close. */
static bool open_trial(struct trial *trial, const struct contender *contender,
                       const struct job *job, const struct settings *settings)
{
    struct storage *storage = contender->storage;
    *trial->result = (struct result){.verdict = FAILED, .relative_error = nan("")};
    trial->error = &trial->result->cause;
    trial->contender = contender;
    if (contender->supports && !contender->supports(job)) {
        trial->result->verdict = UNSUPPORTED;
        clf_fail(trial->error, "the problem is not supported");
        return false;
    }
    if (!storage_reserve(storage, job, trial->error))
        return false;
    trial->task = (struct task){.contender = contender,
                                .job = job,
                                .arrays = {storage->arrays[INPUT], storage->arrays[OUTPUT]},
                                .cpu_threads = settings->cpu_threads,
                                .estimate = settings->estimate,
                                .time_limit = settings->time_limit,
                                .state = calloc(1, contender->state_bytes)};
    if (!trial->task.state)
        return clf_fail(trial->error, "out of host memory");
    if (plan(trial))
        return true;
    free(trial->task.state);
    return false;
}

static void close_trial(struct trial *trial)
{
    trial->contender->storage->finish(&(struct error){0}); /* a failure may leave work queued */
    if (trial->contender->destroy)
        trial->contender->destroy(&trial->task);
    free(trial->task.state);
}

struct result trial_run(const struct contender *contender, const struct job *job,
                        struct probe *probe, const struct settings *settings)
{
    struct result result;
    struct trial trial = {.probe = probe, .result = &result};
    if (!open_trial(&trial, contender, job, settings))
        return result;
    if (warm_up(&trial) && measure(&trial, settings->seconds))
        result.verdict = judge(&trial);
    close_trial(&trial);
    return result;
}

static bool check_once(struct trial *trial)
{
    trial->result->verdict = warm_up(trial) && execute_once(trial) ? judge(trial) : FAILED;
    return trial->result->verdict == RIGHT;
}

struct result trial_plan(const struct contender *contender, const struct job *job,
                         struct probe *probe, const struct settings *settings)
{
    struct result result;
    struct trial trial = {.probe = probe, .result = &result};
    if (open_trial(&trial, contender, job, settings)) {
        check_once(&trial);
        close_trial(&trial);
    }
    return result;
}

static bool sample_or_fail(struct trial *trial, int count, double *seconds)
{
    if (!sample(trial, count, seconds))
        trial->result->verdict = FAILED;
    return trial->result->verdict != FAILED;
}

/* The last one sets the number of executes in a turn. */
static void measure_in_turns(struct trial *trials, int count, double budget)
{
    double samples[MAX_CONTENDERS][MAX_TURNS];
    struct trial *last = &trials[count - 1];
    int repeats = 1;
    while (sample_or_fail(last, repeats, samples[0]) &&
           samples[0][0] * repeats < TURN_SECONDS[last->contender->mode])
        repeats *= 2;

    const double deadline = clf_now() + count * budget;
    int round = 0;
    for (; round < MIN_TURNS || (round < MAX_TURNS && clf_now() < deadline); round++)
        for (int i = 0; i < count; i++) {
            const int turn = (round + i) % count; /* none is always first */
            if (trials[turn].result->verdict == RIGHT)
                sample_or_fail(&trials[turn], repeats, &samples[turn][round]);
        }
    for (int i = 0; i < count; i++)
        if (trials[i].result->verdict == RIGHT)
            trials[i].result->seconds = median(samples[i], round);
}

void trial_run_in_turns(const struct contender *const *contenders, int count, const struct job *job,
                        struct probe *probe, const struct settings *settings,
                        struct result *results)
{
    struct trial trials[MAX_CONTENDERS];
    int right = 0;
    for (int i = 0; i < count; i++) {
        trials[right] = (struct trial){.probe = probe, .result = &results[i]};
        if (!open_trial(&trials[right], contenders[i], job, settings))
            continue;
        if (check_once(&trials[right]))
            right++;
        else
            close_trial(&trials[right]);
    }
    if (right > 0)
        measure_in_turns(trials, right, settings->seconds);
    for (int i = 0; i < right; i++)
        close_trial(&trials[i]);
}
