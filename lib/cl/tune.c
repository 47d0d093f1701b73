/* Passes run one after another, so each is timed alone, in several shapes. A job then takes the
 * route whose fastest shapes add up to least, and the result races the first candidate. */
#include "cl/tune.h"

#include "cl/stopwatch.h"
#include "core/factor.h"
#include "plan/planner.h"
#include "plan/shape.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_SHAPES = 48, MAX_BUILDERS = 16, ROUNDS = 3, RACE_ROUNDS = 5 };

static const struct breadth {
    int routes;
    int shapes;   /* for a pass of the first route; those of the others get half */
    double slack; /* a shape whose cost is this many times the best is not tried */
} breadths[] = {
    [MEASURE] = {2, 4, 1.3},
    [PATIENT] = {4, 14, 1.6},
    [EXHAUSTIVE] = {MAX_ROUTES, MAX_SHAPES, 2.5},
};

/* A smaller gain may be noise. */
static const double WINNING_RATIO = 0.99;

/* One pass in one shape. */
struct trial {
    struct pass *original; /* in one of the schedules */
    int rank;              /* of the shape */
    struct shape shape;
    struct plan *plan;
    double seconds;
};

struct search {
    struct device *device;
    struct breadth breadth;
    double deadline;
    int schedule_count;
    struct schedule schedules[MAX_ROUTES]; /* by the rank of their routes */
    int64_t scratch_bytes;
    int trial_count;
    struct trial *trials;
    atomic_int next_build;
};

static bool has_time(const struct search *search)
{
    return clf_now() < search->deadline;
}

/* Each candidate would compute for itself a table that is too large to share. */
static bool can_share_tables(const struct schedule *schedule, const struct target *target)
{
    size_t bytes = 0;
    for (const struct pass *pass = schedule->passes; pass < schedule->passes + schedule->pass_count;
         pass++)
        for (int slot = 0; slot < SLOT_COUNT; slot++)
            bytes += clf_table_bytes(&pass->tables[slot], pass->kernel.precision);
    return bytes <= cached_bytes_limit(target);
}

static void list_schedules(struct search *search, const struct problem *problem)
{
    const struct target *target = &search->device->target;
    for (int rank = 0; rank < search->breadth.routes && has_time(search); rank++) {
        struct schedule *schedule = &search->schedules[rank];
        struct error ignored;
        if (!clf_schedule(problem, target, (struct preference){.route_rank = rank}, schedule,
                          &ignored))
            return;
        if (schedule->scratch_bytes > target->buffer_bytes || !can_share_tables(schedule, target)) {
            clf_schedule_free(schedule);
            return;
        }
        search->scratch_bytes = max64(search->scratch_bytes, schedule->scratch_bytes);
        search->schedule_count++;
    }
}

/* A job that has no route of some rank takes its first again. */
static bool repeats_a_route(const struct schedule *first, const struct pass *pass)
{
    const struct pass *peer = first->passes;
    while (peer->job != pass->job)
        peer++;
    return strcmp(clf_route_word(&peer->route).text, clf_route_word(&pass->route).text) == 0;
}

static bool add_trials(struct search *search, struct pass *pass, int most)
{
    struct candidate ranked[MAX_SHAPES];
    const int count = clf_rank_shapes(pass, &search->device->target, ranked, most);
    struct trial *trials =
        reallocarray(search->trials, (size_t)search->trial_count + MAX_SHAPES, sizeof *trials);
    if (!trials)
        return false;
    search->trials = trials;
    for (int rank = 0; rank < count && ranked[rank].cost < search->breadth.slack * ranked[0].cost;
         rank++)
        trials[search->trial_count++] =
            (struct trial){pass, rank, ranked[rank].shape, NULL, INFINITY};
    return true;
}

static int by_rank(const void *a, const void *b)
{
    return ((const struct trial *)a)->rank - ((const struct trial *)b)->rank;
}

/* The likeliest come first, in case time runs out. */
static bool list_trials(struct search *search)
{
    for (int rank = 0; rank < search->schedule_count; rank++) {
        const struct schedule *schedule = &search->schedules[rank];
        for (struct pass *pass = schedule->passes; pass < schedule->passes + schedule->pass_count;
             pass++)
            if ((rank == 0 || !repeats_a_route(search->schedules, pass)) &&
                !add_trials(search, pass, search->breadth.shapes / (rank == 0 ? 1 : 2)))
                return false;
    }
    if (search->trial_count == 0)
        return false;
    qsort(search->trials, (size_t)search->trial_count, sizeof *search->trials, by_rank);
    return search->trials[search->trial_count - 1].rank > 0 ||
           search->trial_count > search->schedules[0].pass_count;
}

static struct pass pass_of(const struct search *search, const struct trial *trial)
{
    struct pass pass = *trial->original;
    clf_apply_shape(&pass, &trial->shape, &search->device->target);
    return pass;
}

/* A candidate that cannot be built is only left out. */
static void *build_trials(void *argument)
{
    struct search *search = argument;
    for (int i; (i = search->next_build++) < search->trial_count && has_time(search);) {
        struct pass pass = pass_of(search, &search->trials[i]);
        struct error ignored;
        search->trials[i].plan =
            clf_plan_bind(search->device, &(struct schedule){1, &pass, 0}, &ignored);
    }
    return NULL;
}

/* The threads block all signals, which are the program's to handle. */
static void build_in_parallel(struct search *search)
{
    const int64_t wanted =
        min64(min64(sysconf(_SC_NPROCESSORS_ONLN), MAX_BUILDERS), search->trial_count);
    pthread_t threads[MAX_BUILDERS];
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    int started = 0;
    while (started + 1 < wanted &&
           pthread_create(&threads[started], NULL, build_trials, search) == 0)
        started++;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    build_trials(search);
    while (started > 0)
        pthread_join(threads[--started], NULL);
}

/* In rounds, so that a disturbance does not fall on one trial alone. What is built is timed once
 * even after the deadline, since that takes far less than building it did. */
static void time_trials(struct search *search, const struct stopwatch *stopwatch)
{
    for (int round = 0; round < ROUNDS && (round == 0 || has_time(search)); round++)
        for (struct trial *trial = search->trials; trial < search->trials + search->trial_count;
             trial++)
            if (trial->plan)
                trial->seconds = fmin(trial->seconds, clf_stopwatch_time(stopwatch, trial->plan));
}

/* NULL if no shape of the pass was timed. */
static const struct trial *fastest(const struct search *search, const struct pass *pass)
{
    const struct trial *best = NULL;
    for (const struct trial *trial = search->trials; trial < search->trials + search->trial_count;
         trial++)
        if (trial->original == pass && trial->seconds < (best ? best->seconds : INFINITY))
            best = trial;
    return best;
}

static double job_seconds(const struct search *search, const struct schedule *schedule, int job)
{
    double seconds = 0;
    for (const struct pass *pass = schedule->passes; pass < schedule->passes + schedule->pass_count;
         pass++) {
        const struct trial *best = pass->job == job ? fastest(search, pass) : NULL;
        if (pass->job == job)
            seconds += best ? best->seconds : INFINITY;
    }
    return seconds;
}

static bool append_job(const struct search *search, int job, struct schedule *tuned)
{
    const struct schedule *best = search->schedules;
    for (int rank = 1; rank < search->schedule_count; rank++)
        if (job_seconds(search, &search->schedules[rank], job) < job_seconds(search, best, job))
            best = &search->schedules[rank];
    bool appended = true;
    for (const struct pass *pass = best->passes; pass < best->passes + best->pass_count; pass++) {
        if (pass->job != job)
            continue;
        const struct trial *trial = fastest(search, pass);
        const struct pass shaped = trial ? pass_of(search, trial) : *pass;
        appended &= clf_schedule_append(tuned, &shaped);
    }
    return appended;
}

/* Goes through the recipe, so that wisdom later gives just this plan. */
static struct plan *bind_fastest(const struct search *search, const struct problem *problem)
{
    const struct schedule *first = search->schedules;
    struct schedule tuned = {0};
    bool listed = true;
    for (int job = 0; job <= first->passes[first->pass_count - 1].job; job++)
        listed &= append_job(search, job, &tuned);
    char recipe[MAX_RECIPE_BYTES];
    clf_recipe_write(&tuned, recipe);
    clf_schedule_free(&tuned);
    struct error ignored;
    return listed ? clf_plan_create(search->device, problem, (struct effort){.recipe = recipe},
                                    &ignored)
                  : NULL;
}

static bool beats(const struct stopwatch *stopwatch, struct plan *plan, struct plan *first)
{
    if (strcmp(clf_plan_recipe(plan), clf_plan_recipe(first)) == 0)
        return false;
    double seconds = INFINITY;
    double first_seconds = INFINITY;
    for (int round = 0; round < RACE_ROUNDS; round++) {
        seconds = fmin(seconds, clf_stopwatch_time(stopwatch, plan));
        first_seconds = fmin(first_seconds, clf_stopwatch_time(stopwatch, first));
    }
    clf_log("  the fastest passes take %d%% of the first candidate's time",
            (int)fmin(999, 100 * seconds / first_seconds));
    return seconds < WINNING_RATIO * first_seconds;
}

static struct plan *find_winner(struct search *search, const struct problem *problem,
                                const struct stopwatch *stopwatch)
{
    build_in_parallel(search);
    time_trials(search, stopwatch);
    struct error ignored;
    struct plan *first = clf_plan_bind(search->device, search->schedules, &ignored);
    struct plan *plan = bind_fastest(search, problem);
    const bool wins =
        plan && (!first || (clf_plan_scratch_bytes(plan) <= (size_t)search->scratch_bytes &&
                            beats(stopwatch, plan, first)));
    clf_plan_destroy(wins ? first : plan);
    return wins ? plan : first;
}

struct plan *clf_tune(struct device *device, const struct problem *problem, struct effort effort)
{
    struct search search = {.device = device,
                            .breadth = breadths[effort.rigour],
                            .deadline = effort.seconds < 0 ? INFINITY : clf_now() + effort.seconds};
    struct stopwatch stopwatch = {0};
    struct plan *winner = NULL;
    list_schedules(&search, problem);
    if (list_trials(&search) &&
        clf_stopwatch_open(&stopwatch, device, problem, search.scratch_bytes))
        winner = find_winner(&search, problem, &stopwatch);
    clf_stopwatch_close(&stopwatch);
    for (int i = 0; i < search.trial_count; i++)
        clf_plan_destroy(search.trials[i].plan);
    free(search.trials);
    for (int rank = 0; rank < search.schedule_count; rank++)
        clf_schedule_free(&search.schedules[rank]);
    return winner;
}
