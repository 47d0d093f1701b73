/* One sweep takes slabs, and the other takes blocks of the columns that cross them. Between them
 * the data rests in the caller's own array if it can, and otherwise in one that the plan owns. */
#include "host/sweeps.h"

#include "host/host.h"
#include "host/slicing.h"
#include "host/split.h"

#include <stdlib.h>

struct sweeps {
    struct host_plan *halves[2];
    enum side middle_side;
    size_t real_bytes;
    char *own_middle; /* or NULL */
    pthread_mutex_t own_middle_lock;
};

bool clf_sweeps_can_help(const struct problem *problem)
{
    return problem->dims.rank > 1 || (problem->loops.rank > 0 && !clf_can_slice(problem));
}

/* The real output of a c2r is too small, and its input must usually be preserved. */
static bool needs_own_middle(const struct problem *problem)
{
    return !clf_can_slice(problem) ||
           (problem->kind == COMPLEX_TO_REAL && problem->placement == OUT_OF_PLACE &&
            !problem->spends_input);
}

static bool split(struct sweeps *sweeps, const struct problem *problem, struct problem halves[2],
                  struct error *error)
{
    const enum side side = sweeps->middle_side;
    struct tensor middle = clf_problem_elements(problem, side);
    if (!needs_own_middle(problem)) {
        clf_split(problem, clf_outer_axis(problem), &middle, halves);
        halves[OUTER].placement = IN_PLACE;
        halves[INNER].placement = problem->placement;
        return true;
    }
    const int64_t width = clf_problem_width(problem, side);
    const size_t bytes = (size_t)clf_tensor_pack(&middle, side, width) * sweeps->real_bytes;
    clf_split(problem, clf_outer_axis(problem), &middle, halves);
    halves[INNER].spends_input = side == INPUT; /* so that deeper sweeps need no further array */
    sweeps->own_middle = malloc(bytes);
    return sweeps->own_middle ||
           clf_fail(error,
                    "the transform exceeds the device, and %zu bytes of host memory to hold "
                    "it between two sweeps cannot be allocated",
                    bytes);
}

static bool plan(struct sweeps *sweeps, const struct problem *problem, struct effort effort,
                 struct error *error)
{
    struct problem halves[2];
    struct effort efforts[2];
    char outer_recipe[MAX_RECIPE_BYTES];
    clf_split_effort(effort, outer_recipe, efforts);
    bool ok = split(sweeps, problem, halves, error);
    for (enum half half = OUTER; ok && half <= INNER; half++) {
        sweeps->halves[half] = clf_host_plan_create(&halves[half], efforts[half], error);
        ok = sweeps->halves[half] != NULL;
    }
    return ok;
}

struct sweeps *clf_sweeps_create(const struct problem *problem, struct effort effort,
                                 char recipe[MAX_RECIPE_BYTES], struct error *error)
{
    struct sweeps *sweeps = calloc(1, sizeof *sweeps);
    if (!sweeps) {
        clf_fail(error, "out of memory");
        return NULL;
    }
    sweeps->middle_side = clf_middle_side(problem);
    sweeps->real_bytes = real_bytes(problem->precision);
    pthread_mutex_init(&sweeps->own_middle_lock, NULL);
    if (!plan(sweeps, problem, effort, error)) {
        clf_sweeps_destroy(sweeps);
        return NULL;
    }
    clf_join_recipes(clf_host_plan_recipe(sweeps->halves[OUTER]),
                     clf_host_plan_recipe(sweeps->halves[INNER]), recipe);
    return sweeps;
}

static bool execute_through(const struct sweeps *sweeps, void *const arrays[ARRAY_COUNT],
                            void *const middle[2], struct failure *failure)
{
    void *const first[ARRAY_COUNT] = {arrays[ARRAY_IN], arrays[ARRAY_IN_IMAG], middle[0],
                                      middle[1]};
    void *const second[ARRAY_COUNT] = {middle[0], middle[1], arrays[ARRAY_OUT],
                                       arrays[ARRAY_OUT_IMAG]};
    const bool outer_leads = sweeps->middle_side == INPUT;
    const enum damage before = failure->damage;
    const bool ok =
        clf_host_plan_execute(sweeps->halves[outer_leads ? OUTER : INNER], first, failure);
    if (sweeps->own_middle && failure->damage == OUTPUT_WRITTEN)
        failure->damage = before;
    return ok &&
           clf_host_plan_execute(sweeps->halves[outer_leads ? INNER : OUTER], second, failure);
}

bool clf_sweeps_execute(struct sweeps *sweeps, void *const arrays[ARRAY_COUNT],
                        struct failure *failure)
{
    if (!sweeps->own_middle)
        return execute_through(sweeps, arrays, &arrays[array_of(sweeps->middle_side)], failure);
    void *const middle[] = {sweeps->own_middle, sweeps->own_middle + sweeps->real_bytes};
    pthread_mutex_lock(&sweeps->own_middle_lock);
    const bool ok = execute_through(sweeps, arrays, middle, failure);
    pthread_mutex_unlock(&sweeps->own_middle_lock);
    return ok;
}

void clf_sweeps_destroy(struct sweeps *sweeps)
{
    if (!sweeps)
        return;
    clf_host_plan_destroy(sweeps->halves[OUTER]);
    clf_host_plan_destroy(sweeps->halves[INNER]);
    pthread_mutex_destroy(&sweeps->own_middle_lock);
    free(sweeps->own_middle);
    free(sweeps);
}
