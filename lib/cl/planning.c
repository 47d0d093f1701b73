#include "cl/planning.h"

#include "cl/cache.h"
#include "cl/first_plan.h"
#include "cl/trust.h"
#include "cl/tune.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

struct key {
    char text[256 + MAX_RECIPE_BYTES + MAX_SPELLING_BYTES];
};

/* What only the device API can ask for. */
static char *spell_extensions(const struct problem *problem, char *end)
{
    uint64_t scale;
    memcpy(&scale, &problem->scale, sizeof scale);
    if (scale || problem->called[INPUT] || problem->called[OUTPUT])
        end += sprintf(end, " scale:%" PRIx64 " called:%d:%d", scale, problem->called[INPUT],
                       problem->called[OUTPUT]);
    for (int i = 0; problem->filters && i < problem->dims.rank; i++)
        end += sprintf(end, " stored:%" PRId64 ":%" PRId64, problem->stored[INPUT][i],
                       problem->stored[OUTPUT][i]);
    return end;
}

static void write_key(struct key *key, const struct problem *problem, struct effort effort)
{
    char *end = key->text + sprintf(key->text, "%d %d ", problem->precision, problem->aligned);
    if (effort.recipe)
        end += sprintf(end, "recipe %.*s,", MAX_RECIPE_BYTES, effort.recipe);
    else if (clf_effort_searches(effort))
        end += sprintf(end, "search %d %lld", effort.rigour,
                       llround(1e3 * fmax(-1, fmin(effort.seconds, 1e9))));
    else
        end += sprintf(end, clf_is_general(problem, effort) ? "general" : "recipe ,");
    spell_extensions(problem, clf_problem_spell(problem, end));
}

struct plan *clf_plan_recall(struct device *device, const struct problem *problem,
                             struct effort effort)
{
    struct key key;
    write_key(&key, problem, effort);
    return clf_cache_find(device->plans, key.text);
}

static void remember(struct device *device, const struct problem *problem, struct effort effort,
                     struct plan *plan)
{
    struct key key;
    write_key(&key, problem, effort);
    clf_cache_keep(device->plans, key.text, plan, clf_plan_table_bytes(plan));
}

bool clf_plan_may_compile(const struct device *device, const struct problem *problem,
                          struct effort effort)
{
    return !clf_is_general(problem, effort) || !device->general_is_right[problem->precision];
}

/* An empty recipe tells wisdom that nothing was timed. */
static struct plan *search(struct device *device, const struct problem *problem,
                           struct effort effort, struct error *error)
{
    struct plan *plan = clf_tune(device, problem, effort);
    if (!plan && (plan = clf_first_plan(device, problem, effort, error)))
        clf_plan_clear_recipe(plan);
    return plan;
}

static struct plan *recall_or_make(struct device *device, const struct problem *problem,
                                   struct effort effort, struct error *error)
{
    struct plan *plan = clf_plan_recall(device, problem, effort);
    if (plan)
        return plan;
    plan = clf_effort_searches(effort) ? search(device, problem, effort, error)
                                       : clf_first_plan(device, problem, effort, error);
    if (!(plan = clf_keep_if_trusted(device, problem, effort, plan, error)))
        return NULL;
    remember(device, problem, effort, plan);
    /* Wisdom will ask for it by its recipe. */
    if (*clf_plan_recipe(plan))
        remember(device, problem, (struct effort){.recipe = clf_plan_recipe(plan)}, plan);
    return plan;
}

/* The user's code runs only on the user's arrays, so a search times the passes without it. Such
 * plans are not remembered, but their programs are. */
static struct plan *plan_with_callbacks(struct device *device, const struct problem *problem,
                                        struct effort effort, struct error *error)
{
    if (!clf_effort_searches(effort))
        return clf_first_plan(device, problem, effort, error);
    struct problem plain = *problem;
    plain.callbacks = NULL;
    struct plan *tuned = clf_plan_create(device, &plain, effort, error);
    if (!tuned)
        return NULL;
    struct plan *plan =
        clf_first_plan(device, problem, (struct effort){.recipe = clf_plan_recipe(tuned)}, error);
    clf_plan_destroy(tuned);
    return plan;
}

/* A thread that waits for another's search finds the result, if the problem is the same. */
struct plan *clf_plan_create(struct device *device, const struct problem *problem,
                             struct effort effort, struct error *error)
{
    if (!clf_device_is_usable(device, error))
        return NULL;
    if (problem->callbacks)
        return clf_keep_if_trusted(device, problem, effort,
                                   plan_with_callbacks(device, problem, effort, error), error);
    if (!clf_effort_searches(effort))
        return recall_or_make(device, problem, effort, error);
    pthread_mutex_lock(&device->tuning);
    struct plan *plan = recall_or_make(device, problem, effort, error);
    pthread_mutex_unlock(&device->tuning);
    return plan;
}
