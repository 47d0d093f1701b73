#include "cl/trials.h"

#include "cl/lifetime.h"
#include "core/factor.h"
#include "plan/shape.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_BUILDERS = 16, ROUNDS = 3 };

/* A timing this long is costly to repeat, and seldom off by this ratio. */
static const double LONG_SECONDS = 5e-3, LOSING_RATIO = 1.15;

bool clf_trials_add(struct trials *trials, const struct pass *pass, int most, double slack)
{
    struct trial *list =
        reallocarray(trials->list, (size_t)trials->count + 2 * MAX_SHAPES, sizeof *list);
    if (!list)
        return false;
    trials->list = list;
    struct candidate ranked[MAX_SHAPES];
    const int count = clf_rank_shapes(pass, &trials->device->target, ranked, most);
    for (int rank = 0; rank < count && ranked[rank].cost < slack * ranked[0].cost; rank++) {
        struct trial trial = {pass, rank, ranked[rank].shape, NULL, INFINITY};
        list[trials->count++] = trial;
        if (trial.shape.looks_ahead) { /* the same program, so it comes when that is built */
            trial.shape.looks_ahead = false;
            trial.rank += MAX_SHAPES;
            list[trials->count++] = trial;
        }
    }
    return true;
}

static struct pass pass_of(const struct trials *trials, const struct trial *trial)
{
    struct pass pass = *trial->original;
    clf_apply_shape(&pass, &trial->shape, &trials->device->target);
    return pass;
}

static void *build(void *argument)
{
    struct trials *trials = argument;
    for (int i; !clf_opencl_is_ending() && (i = trials->next_build++) < trials->count &&
                clf_now() < trials->deadline;) {
        struct pass pass = pass_of(trials, &trials->list[i]);
        const struct schedule alone = {.pass_count = 1, .passes = &pass};
        struct error ignored;
        trials->list[i].plan = clf_plan_bind(trials->device, &alone, NULL, &ignored);
    }
    return NULL;
}

static void build_in_parallel(struct trials *trials)
{
    const int64_t wanted = min64(min64(sysconf(_SC_NPROCESSORS_ONLN), MAX_BUILDERS), trials->count);
    pthread_t threads[MAX_BUILDERS];
    int started = 0;
    while (started + 1 < wanted && clf_start_thread(&threads[started], build, trials))
        started++;
    build(trials);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

static int by_rank(const void *a, const void *b)
{
    return ((const struct trial *)a)->rank - ((const struct trial *)b)->rank;
}

static void log_trials(const struct trials *trials)
{
    for (int i = 0; i < trials->count && clf_logging(); i++) {
        const struct trial *trial = &trials->list[i];
        const struct pass pass = pass_of(trials, trial);
        char description[320];
        clf_pass_describe(&pass, description, sizeof description);
        if (isfinite(trial->seconds))
            clf_log("  %lld ns to %s", llround(1e9 * trial->seconds), description);
    }
}

static bool has_lost(const struct trials *trials, const struct trial *trial)
{
    struct pass shaped;
    return trial->seconds >
           fmax(LONG_SECONDS, LOSING_RATIO * clf_trials_fastest(trials, trial->original, &shaped));
}

/* The likeliest come first, in case time runs out. Timing goes in rounds, so that a disturbance
 * does not fall on one trial alone; the first takes far less than building did, and always runs. */
void clf_trials_run(struct trials *trials, const struct stopwatch *stopwatch)
{
    qsort(trials->list, (size_t)trials->count, sizeof *trials->list, by_rank);
    build_in_parallel(trials);
    for (int round = 0; round < ROUNDS && (round == 0 || clf_now() < trials->deadline); round++)
        for (struct trial *trial = trials->list; trial < trials->list + trials->count; trial++)
            if (trial->plan && !clf_opencl_is_ending() && (round == 0 || !has_lost(trials, trial)))
                trial->seconds = fmin(trial->seconds, clf_stopwatch_time(stopwatch, trial->plan));
    log_trials(trials);
}

double clf_trials_fastest(const struct trials *trials, const struct pass *pass, struct pass *shaped)
{
    const struct trial *best = NULL;
    for (const struct trial *trial = trials->list; trial < trials->list + trials->count; trial++)
        if (trial->original == pass && trial->seconds < (best ? best->seconds : INFINITY))
            best = trial;
    *shaped = best ? pass_of(trials, best) : *pass;
    return best ? best->seconds : INFINITY;
}

void clf_trials_clear(struct trials *trials)
{
    while (trials->count > 0)
        clf_plan_destroy(trials->list[--trials->count].plan);
    free(trials->list);
    trials->list = NULL;
}
