/* Chooses the cheapest route for the transforms along one axis. */
#include "core/factor.h"
#include "plan/builder.h"
#include "plan/general.h"
#include "plan/shape.h"

#include <math.h>
#include <string.h>

/* Up to this length, a second pass never beats a first that fits. */
enum { ALWAYS_ONE_PASS = 256 };

struct priced_route {
    struct route route;
    double cost;
};

struct search {
    const struct builder *builder;
    const struct job *job;
    struct word wanted; /* empty if any route will do */
    int64_t longest;    /* digit */
    struct route route;
    int fitted; /* routes so far */
    struct priced_route ranked[MAX_ROUTES + 1];
};

static void try_route(struct search *search)
{
    if (*search->wanted.text &&
        strcmp(clf_route_word(&search->route).text, search->wanted.text) != 0)
        return;
    struct builder trial = *search->builder;
    trial.trial = true;
    trial.cost = 0;
    clf_add_route(&trial, search->job, &search->route);
    if (isinf(trial.cost))
        return;
    int at = (int)min64(search->fitted++, MAX_ROUTES);
    for (; at > 0 && search->ranked[at - 1].cost > trial.cost; at--)
        search->ranked[at] = search->ranked[at - 1];
    search->ranked[at] = (struct priced_route){search->route, trial.cost};
}

static void try_digits(struct search *search, int64_t left, int next);

/* Tries as the next digit the first few divisors from `digit` on. Returns whether it met one. */
static bool try_divisors(struct search *search, int64_t left, int next, int64_t digit,
                         int direction, int wanted)
{
    int met = 0;
    for (; met < wanted && digit > 1 && digit < left && digit <= search->longest;
         digit += direction) {
        if (left % digit != 0)
            continue;
        met++;
        search->route.digits[next] = (int)digit;
        try_digits(search, left / digit, next + 1);
    }
    return met > 0;
}

/* Digits of about one size do best. The more there are, the less the search strays from that. */
static void try_digits(struct search *search, int64_t left, int next)
{
    const int count = search->route.count;
    if (next == count - 1) {
        search->route.digits[next] = (int)min64(left, search->longest);
        if (left <= search->longest)
            try_route(search);
        return;
    }
    const int64_t even = (int64_t)ceil(pow((double)left, 1.0 / (count - next)) - 1e-6);
    const int wanted = (int)max64(1, 5 - count);
    if (even > search->longest)
        return;
    if (!try_divisors(search, left, next, even, 1, wanted) || count <= 4)
        try_divisors(search, left, next, even - 1, -1, wanted);
}

/* Tries the fewest digits that fit, and one more: shorter columns allow wider tiles. */
static void try_length(struct search *search, int64_t length)
{
    const int before = search->fitted;
    bool fitted = false;
    for (int count = 1; count <= (search->job->sheaf.applies ? 1 : MAX_FACTORS); count++) {
        search->route.count = count;
        try_digits(search, length, 0);
        if (fitted || (search->fitted > before && length <= ALWAYS_ONE_PASS))
            break;
        fitted = search->fitted > before;
    }
}

static void try_padded_lengths(struct search *search)
{
    search->route.method = BLUESTEIN;
    for (int i = 0; i < ODD_PART_COUNT; i++)
        try_length(search, clf_double_up_to(clf_odd_parts[i], 2 * search->job->axis.n - 1));
}

/* Its order is at random, so the whole line must be in one pass, and a fold would not find its
 * pairs. */
static void try_rader(struct search *search)
{
    const int64_t n = search->job->axis.n;
    if (!clf_can_park(search->builder) || search->job->packing[OUTPUT] == FOLDED ||
        n > search->longest || clf_smallest_prime(n) < n || !clf_is_smooth(n - 1, MAX_PRIME_RADIX))
        return;
    search->route = (struct route){RADER, 1, {(int)n - 1}};
    try_route(search);
}

static void try_in_lanes(struct search *search)
{
    const int lanes = clf_lanes(search->builder->problem->precision);
    const int64_t n = search->job->axis.n;
    if (!search->builder->target->uses_lanes || n % lanes != 0 || n == lanes ||
        n / lanes > search->longest || search->job->filter.applies)
        return;
    search->route = (struct route){IN_LANES, 2, {lanes, (int)(n / lanes)}};
    try_route(search);
}

static void try_routes(struct search *search)
{
    if (clf_is_smooth(search->job->axis.n, MAX_PRIME_RADIX)) {
        search->route.method = COOLEY_TUKEY;
        try_length(search, search->job->axis.n);
        try_in_lanes(search);
    } else {
        try_rader(search);
        try_padded_lengths(search);
    }
}

static int count_worth_a_try(const struct search *search)
{
    int count = 0;
    while (count < min64(search->fitted, MAX_ROUTES) &&
           search->ranked[count].cost < search->builder->preference.slack * search->ranked[0].cost)
        count++;
    return count;
}

/* The model is least sure between methods and between numbers of passes, so the best route that
 * differs in those comes second. */
static const struct route *chosen_route(const struct search *search)
{
    const struct route *first = &search->ranked[0].route;
    const int count = count_worth_a_try(search), rank = search->builder->preference.route_rank;
    if (rank == 0 || rank >= count)
        return first;
    int unlike = 1;
    while (unlike < count && search->ranked[unlike].route.method == first->method &&
           search->ranked[unlike].route.count == first->count)
        unlike++;
    if (unlike == count || rank > unlike)
        return &search->ranked[rank].route;
    return &search->ranked[rank == 1 ? unlike : rank - 1].route;
}

void clf_add_axis(struct builder *builder, const struct job *job)
{
    struct search search = {.builder = builder, .job = job};
    search.longest = (clf_plans_for_general_gpu_kernel(builder)
                          ? clf_longest_general_line
                          : clf_longest_line)(builder->target, builder->problem->precision);
    search.wanted = clf_recipe_take(&builder->preference.recipe);
    try_routes(&search);
    if (search.fitted == 0 && *search.wanted.text) {
        search.wanted = (struct word){""};
        builder->preference.recipe = NULL; /* what follows is for other passes */
        try_routes(&search);
    }
    if (search.fitted == 0) {
        builder->cost = INFINITY;
        return;
    }
    builder->route = *chosen_route(&search);
    clf_add_route(builder, job, &builder->route);
    builder->job++;
}
