/* Turns a job and its route into passes, by the route's method. */
#include "plan/chain.h"

#include <math.h>

static void work_in_scratch(struct builder *builder, struct chain *chain, int64_t length)
{
    chain->work_layout.dims[chain->job->loops.rank].n = length;
    chain->work = clf_builder_scratch(builder, &chain->work_layout, OUTPUT, false);
}

static enum ends ends_of(const struct chain *chain, int p)
{
    return (p == 0 ? LOADS : INNER) | (p == chain->count - 1 ? STORES : INNER);
}

/* Whether the job's output has room for a whole complex line, and may be read back. */
static bool output_can_be_worked_in(const struct job *job)
{
    return !job->at[OUTPUT].is_real && !job->at[OUTPUT].is_called && job->stored[OUTPUT] == 0;
}

/* The first pass transposes, which leaves the others to work in place, on columns. The first
 * digit of an odd real transform has a Hermitian result, so only its first half goes on. */
static void add_cooley_tukey(struct builder *builder, struct chain *chain)
{
    const struct job *job = chain->job;
    struct digit *first = &chain->digits[0];
    const bool halves =
        chain->count > 1 && (job->packing[OUTPUT] == HALF || job->packing[OUTPUT] == HARTLEY);
    if (halves)
        first->kept = first->n / 2 + 1;
    int64_t length = 1;
    for (int p = 0; p < chain->count; length *= chain->digits[p++].kept)
        chain->digits[p].work_weight = length;
    if (chain->count > 1 && (halves || job->overlap != DISJOINT || !output_can_be_worked_in(job)))
        work_in_scratch(builder, chain, length);

    for (int p = 0; p < chain->count; p++) {
        struct pass pass = clf_digit_pass(chain, p, ends_of(chain, p), false);
        if (halves && p == 0) {
            pass.kernel.maps[OUTPUT].packing = HALF;
            pass.geometry.length[OUTPUT] = first->n;
        }
        pass.geometry.mirror_period = halves ? first->n : 1;
        clf_builder_add(builder, &pass);
    }
}

/* Each lane has its own positions, which only a plain map can ignore. */
static void add_in_lanes(struct builder *builder, struct chain *chain)
{
    struct pass pass = clf_digit_pass(chain, 1, LOADS | STORES, false);
    pass.kernel.crosses_lanes = true;
    if (pass.kernel.maps[INPUT].partial || pass.kernel.maps[OUTPUT].partial ||
        chain->job->overlap == TANGLED)
        builder->cost = INFINITY;
    clf_builder_add(builder, &pass);
}

/* The table is in the order of the work array. */
static void set_chirp_factors(struct pass *pass, const struct chain *chain)
{
    struct table *spectrum = &pass->tables[SLOT_SPECTRUM];
    *spectrum = (struct table){
        .kind = CHIRP_SPECTRUM, .n = chain->job->axis.n, .factor_count = chain->count};
    for (int p = 0; p < chain->count; p++)
        spectrum->factors[p] = chain->digits[p].n;
}

static void set_rader_factors(struct pass *pass, const struct chain *chain)
{
    const struct job *job = chain->job;
    pass->tables[SLOT_SPECTRUM] =
        (struct table){RADER_SPECTRUM, job->axis.n, 1, .factors = {chain->digits[0].n}};
    pass->tables[SLOT_ORDER] = (struct table){.kind = GENERATOR_POWERS, .n = job->axis.n};
    for (enum side side = INPUT; side <= OUTPUT; side++)
        pass->kernel.maps[side].parked = (int)clf_element_count(job, side);
}

/* The caller's spectrum is in its natural order. */
static void set_filter_factors(struct pass *pass, const struct chain *chain)
{
    const struct job *job = chain->job;
    const int64_t step = chain->digits[chain->count - 1].factor_weight;
    pass->kernel.filters = true;
    pass->kernel.factors =
        job->filter.factors == STRIDED && step == 1 ? IN_A_ROW : job->filter.factors;
    pass->geometry.position_step = step;
    pass->geometry.mirror_period = job->axis.n;
    if (job->filter.factors == PAIRED)
        pass->tables[SLOT_ROOTS] = root_series(2 * job->axis.n, 0, 1, job->axis.n + 1);
}

/* A convolution does not care in which order its spectrum lies, so nothing is transposed: the
 * second transform takes the digits in reverse, and shares a pass with the first. */
static void add_convolution(struct builder *builder, struct chain *chain)
{
    const struct job *job = chain->job;
    static void (*const set_factors[])(struct pass *,
                                       const struct chain *) = {[COOLEY_TUKEY] = set_filter_factors,
                                                                [BLUESTEIN] = set_chirp_factors,
                                                                [RADER] = set_rader_factors};
    const int last = chain->count - 1;
    for (struct digit *digit = chain->digits; digit <= &chain->digits[last]; digit++) {
        digit->work_weight = digit->weight[INPUT];
        digit->factor_weight =
            job->filter.applies ? digit->weight[OUTPUT] * job->filter.step : digit->work_weight;
    }
    if (last > 0 && (chain->method == BLUESTEIN || !output_can_be_worked_in(job)))
        work_in_scratch(builder, chain, chain->digits[0].n * chain->digits[0].work_weight);

    for (int p = 0; p <= last; p++) {
        const enum ends ends = last == 0 ? LOADS | STORES : ends_of(chain, p) & LOADS;
        struct pass pass = clf_digit_pass(chain, p, ends, p == last);
        if (p == last)
            set_factors[chain->method](&pass, chain);
        clf_builder_add(builder, &pass);
    }
    clf_reverse_digits(chain);
    for (int p = 1; p <= last; p++) {
        struct pass pass = clf_digit_pass(chain, p, ends_of(chain, p), false);
        clf_builder_add(builder, &pass);
    }
}

static void add_chain(struct builder *builder, const struct job *job, const struct route *route)
{
    struct chain chain = clf_chain_of(job, route);
    if (route->method == IN_LANES)
        add_in_lanes(builder, &chain);
    else if (route->method == COOLEY_TUKEY && !job->filter.applies)
        add_cooley_tukey(builder, &chain);
    else
        add_convolution(builder, &chain);
}

/* Sends a job's output to scratch. Returns the way from there to its true place, with the job's
 * loops and then `length` elements along its axis. */
static struct tensor divert(struct builder *builder, struct job *job, int64_t length, bool is_real)
{
    struct tensor onward = job->loops;
    clf_tensor_append(&onward, (struct dim){length, {0, job->axis.stride[OUTPUT]}});
    for (int i = 0; i < onward.rank; i++)
        onward.dims[i].stride[INPUT] = onward.dims[i].stride[OUTPUT];
    job->overlap = DISJOINT;
    job->at[OUTPUT] = clf_builder_scratch(builder, &onward, INPUT, is_real);
    job->axis.stride[OUTPUT] = onward.dims[job->loops.rank].stride[INPUT];
    for (int i = 0; i < job->loops.rank; i++)
        job->loops.dims[i].stride[OUTPUT] = onward.dims[i].stride[INPUT];
    return onward;
}

/* Takes the output of `unfolded` to that of the job. Line k is the pair of points k and n - k. */
static void add_fold(struct builder *builder, const struct job *unfolded, const struct job *job)
{
    struct pass pass = clf_pass_between(unfolded->at[OUTPUT], job->at[OUTPUT], 1);
    pass.kernel.maps[INPUT].partial = pass.kernel.maps[OUTPUT].partial = true;
    pass.kernel.maps[OUTPUT].packing = FOLDED;
    clf_set_view(&pass, job, OUTPUT);
    pass.geometry.stride[INPUT] = unfolded->axis.stride[OUTPUT];
    pass.geometry.stride[OUTPUT] = job->axis.stride[OUTPUT];
    pass.geometry.length[OUTPUT] = job->axis.n;
    clf_add_fold_roots(&pass, OUTPUT);
    clf_pass_add_loop(&pass, (struct loop){job->axis.n / 2 + 1, {[POSITION] = 1}});
    for (int i = 0; i < job->loops.rank; i++)
        clf_pass_add_loop(&pass, (struct loop){job->loops.dims[i].n,
                                               {unfolded->loops.dims[i].stride[OUTPUT],
                                                job->loops.dims[i].stride[OUTPUT]}});
    clf_builder_add(builder, &pass);
}

/* A long transform has its mirror images in different lines, so its fold takes a pass. */
static void add_folded_later(struct builder *builder, const struct job *job,
                             const struct route *route)
{
    struct job unfolded = *job;
    unfolded.packing[OUTPUT] = PLAIN;
    unfolded.views[OUTPUT] = DIRECT;
    unfolded.view_roots[OUTPUT].kind = NO_TABLE;
    if (job->views[OUTPUT] != DIRECT || job->at[OUTPUT].is_called)
        divert(builder, &unfolded, job->axis.n, false);
    add_chain(builder, &unfolded, route);
    add_fold(builder, &unfolded, job);
}

/* A lone pass would write over lines that it has yet to read, so it writes to scratch. */
static void add_untangled(struct builder *builder, const struct job *job, const struct route *route)
{
    struct job detour = *job;
    const struct tensor onward =
        divert(builder, &detour, clf_stored_length(job, OUTPUT), job->at[OUTPUT].is_real);
    add_chain(builder, &detour, route);
    clf_add_copy(builder, detour.at[OUTPUT], job->at[OUTPUT], &onward);
}

void clf_add_route(struct builder *builder, const struct job *job, const struct route *route)
{
    const int64_t floor = builder->scratch_floor;
    if (route->count > 1 && job->filter.factors == PAIRED)
        builder->cost = INFINITY; /* the pairs would lie in different lines */
    else if (route->count == 1 && job->overlap == TANGLED)
        add_untangled(builder, job, route);
    else if (route->count > 1 && job->packing[OUTPUT] == FOLDED)
        add_folded_later(builder, job, route);
    else
        add_chain(builder, job, route);
    builder->scratch_floor = floor;
}
