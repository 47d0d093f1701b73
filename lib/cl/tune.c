/* Passes run one after another, so their times add up. Each job takes the route whose fastest
 * shapes add up to least, and the result races the first candidate. */
#include "cl/tune.h"

#include "cl/trials.h"
#include "core/factor.h"
#include "plan/planner.h"
#include "plan/recipe.h"

#include <math.h>
#include <string.h>

enum { RACE_ROUNDS = 5 };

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

struct search {
    struct device *device;
    const struct problem *problem;
    struct breadth breadth;
    int schedule_count;
    struct schedule schedules[MAX_ROUTES]; /* by the rank of their routes */
    int64_t scratch_bytes;                 /* enough for any */
    struct trials trials;
    struct stopwatch stopwatch;
};

/* Each trial would compute for itself a table that is too large to share. */
static bool can_be_tried(const struct schedule *schedule, const struct target *target)
{
    size_t bytes = 0;
    for (int i = 0; i < schedule->pass_count; i++)
        for (int slot = 0; slot < SLOT_COUNT; slot++)
            bytes += clf_table_bytes(&schedule->passes[i].tables[slot],
                                     schedule->passes[i].kernel.precision);
    return bytes <= cached_bytes_limit(target) && schedule->scratch_bytes <= target->buffer_bytes;
}

/* A job that has no route of some rank takes its first again. */
static bool repeats_a_route(const struct schedule *first, const struct pass *pass)
{
    const struct pass *peer = first->passes;
    while (peer->job != pass->job)
        peer++;
    return strcmp(clf_route_word(&peer->route).text, clf_route_word(&pass->route).text) == 0;
}

/* Adds the next rank of routes. False if there is no point in further ones. */
static bool add_schedule(struct search *search)
{
    const struct target *target = &search->device->target;
    const int rank = search->schedule_count;
    struct schedule *schedule = &search->schedules[rank];
    struct error ignored;
    if (!clf_schedule(search->problem, target, (struct preference){.route_rank = rank}, schedule,
                      &ignored))
        return false;
    search->schedule_count++;
    if (!can_be_tried(schedule, target))
        return false;
    search->scratch_bytes = max64(search->scratch_bytes, schedule->scratch_bytes);
    const int before = search->trials.count;
    const int shapes = search->breadth.shapes / (rank == 0 ? 1 : 2);
    for (int i = 0; i < schedule->pass_count; i++)
        if ((rank == 0 || !repeats_a_route(search->schedules, &schedule->passes[i])) &&
            !clf_trials_add(&search->trials, &schedule->passes[i], shapes, search->breadth.slack))
            return false;
    return search->trials.count > before;
}

/* The seconds of a job's passes in their fastest shapes, which go to `fastest` unless it is NULL.
 */
static double take_job(const struct search *search, int rank, int job, struct schedule *fastest)
{
    const struct schedule *schedule = &search->schedules[rank];
    double seconds = 0;
    for (int i = 0; i < schedule->pass_count; i++) {
        struct pass shaped;
        if (schedule->passes[i].job != job)
            continue;
        seconds += clf_trials_fastest(&search->trials, &schedule->passes[i], &shaped);
        if (fastest)
            clf_schedule_append(fastest, &shaped); /* a recipe with a gap is still safe */
    }
    return seconds;
}

static int fastest_route(const struct search *search, int job)
{
    int best = 0;
    for (int rank = 1; rank < search->schedule_count; rank++)
        if (take_job(search, rank, job, NULL) < take_job(search, best, job, NULL))
            best = rank;
    return best;
}

/* Goes through the recipe, so that wisdom later gives just this plan. */
static struct plan *plan_fastest(const struct search *search)
{
    const struct schedule *first = search->schedules;
    struct schedule fastest = {0};
    for (int job = 0; job <= first->passes[first->pass_count - 1].job; job++)
        take_job(search, fastest_route(search, job), job, &fastest);
    char recipe[MAX_RECIPE_BYTES];
    clf_recipe_write(&fastest, recipe);
    clf_schedule_free(&fastest);
    struct error ignored;
    return clf_plan_create(search->device, search->problem, (struct effort){.recipe = recipe},
                           &ignored);
}

static bool beats(const struct search *search, struct plan *plan, struct plan *first)
{
    if (strcmp(clf_plan_recipe(plan), clf_plan_recipe(first)) == 0 ||
        clf_plan_scratch_bytes(plan) > (size_t)search->scratch_bytes)
        return false;
    double seconds = INFINITY;
    double first_seconds = INFINITY;
    for (int round = 0; round < RACE_ROUNDS; round++) {
        seconds = fmin(seconds, clf_stopwatch_time(&search->stopwatch, plan));
        first_seconds = fmin(first_seconds, clf_stopwatch_time(&search->stopwatch, first));
    }
    clf_log("  the fastest passes take %d%% of the first candidate's time",
            (int)fmin(999, 100 * seconds / first_seconds));
    return seconds < WINNING_RATIO * first_seconds;
}

static struct plan *find_winner(struct search *search)
{
    clf_trials_run(&search->trials, &search->stopwatch);
    struct error ignored;
    struct plan *first = clf_plan_bind(search->device, search->schedules, &ignored);
    struct plan *plan = plan_fastest(search);
    const bool wins = plan && (!first || beats(search, plan, first));
    clf_plan_destroy(wins ? first : plan);
    return wins ? plan : first;
}

struct plan *clf_tune(struct device *device, const struct problem *problem, struct effort effort)
{
    const double deadline = effort.seconds < 0 ? INFINITY : clf_now() + effort.seconds;
    struct search search = {.device = device,
                            .problem = problem,
                            .breadth = breadths[effort.rigour],
                            .trials = {.device = device, .deadline = deadline}};
    for (int rank = 0; rank < search.breadth.routes && clf_now() < deadline; rank++)
        if (!add_schedule(&search))
            break;
    struct plan *winner = NULL;
    if (search.trials.count > search.schedules[0].pass_count &&
        clf_stopwatch_open(&search.stopwatch, device, problem, search.scratch_bytes))
        winner = find_winner(&search);
    clf_stopwatch_close(&search.stopwatch);
    clf_trials_clear(&search.trials);
    for (int rank = 0; rank < search.schedule_count; rank++)
        clf_schedule_free(&search.schedules[rank]);
    return winner;
}
