/* Chooses the cheapest route for the transforms along one axis. */
#include "core/factor.h"
#include "plan/builder.h"
#include "plan/shape.h"

#include <math.h>

/* Up to this length, a second pass never beats a first that fits. */
enum { ALWAYS_ONE_PASS = 256 };

struct search {
    const struct builder *builder;
    const struct job *job;
    int64_t longest; /* digit */
    struct route route, best;
    double best_cost;
};

static void try_route(struct search *search)
{
    struct builder trial = *search->builder;
    trial.trial = true;
    trial.cost = 0;
    clf_add_route(&trial, search->job, &search->route);
    if (trial.cost < search->best_cost) {
        search->best_cost = trial.cost;
        search->best = search->route;
    }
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
    const struct search before = *search;
    search->best_cost = INFINITY;
    bool fitted = false;
    for (int count = 1; count <= MAX_FACTORS; count++) {
        search->route.count = count;
        try_digits(search, length, 0);
        if (fitted || (!isinf(search->best_cost) && length <= ALWAYS_ONE_PASS))
            break;
        fitted = !isinf(search->best_cost);
    }
    if (before.best_cost <= search->best_cost)
        *search = before;
}

static void try_padded_lengths(struct search *search)
{
    static const int odd_parts[] = {1, 3, 5, 7, 9, 15, 25};
    search->route.bluestein = true;
    for (size_t i = 0; i < sizeof odd_parts / sizeof *odd_parts; i++) {
        int64_t padded = odd_parts[i];
        while (padded < 2 * search->job->axis.n - 1)
            padded *= 2;
        try_length(search, padded);
    }
}

void clf_add_axis(struct builder *builder, const struct job *job)
{
    struct search search = {.builder = builder, .job = job, .best_cost = INFINITY};
    search.longest = clf_longest_line(builder->target, builder->problem->precision);
    if (clf_is_smooth(job->axis.n, MAX_PRIME_RADIX))
        try_length(&search, job->axis.n);
    else
        try_padded_lengths(&search);
    if (isinf(search.best_cost))
        builder->cost = INFINITY;
    else
        clf_add_route(builder, job, &search.best);
}
