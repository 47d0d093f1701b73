/* Turns a job and its route into passes.
 *
 * A length n0 * n1 * ... is indexed by digits, and pass p transforms along digit p, the most
 * significant first. Between passes the data lies in a work array, where each digit has a weight
 * of its own, so a transposition is only a choice of weights. */
#include "core/factor.h"
#include "core/roots.h"
#include "plan/builder.h"

#include <math.h>

struct digit {
    int n;
    int kept;          /* values that the work array holds */
    int64_t weight[2]; /* in the transform's index, by side */
    int64_t work_weight;
    int64_t factor_weight; /* in the spectrum of a convolution */
};

struct chain {
    const struct job *job;
    enum method method;
    int count;
    struct digit digits[MAX_FACTORS];
    struct region work;
    struct tensor work_layout; /* the job's loops and then its axis; strides on the OUTPUT side */
};

/* The end of a pass that lies in the job's own array rather than in the work array. */
enum ends { INNER = 0, LOADS = 1 << INPUT, STORES = 1 << OUTPUT };

static void set_index_weights(struct chain *chain)
{
    int64_t weight = 1;
    for (int p = 0; p < chain->count; weight *= chain->digits[p++].n)
        chain->digits[p].weight[OUTPUT] = weight;
    for (int p = 0; p < chain->count; p++)
        chain->digits[p].weight[INPUT] = weight /= chain->digits[p].n;
}

static struct chain chain_of(const struct job *job, const struct route *route)
{
    struct chain chain = {.job = job, .method = route->method, .count = route->count};
    for (int p = 0; p < route->count; p++)
        chain.digits[p].n = chain.digits[p].kept = route->digits[p];
    set_index_weights(&chain);
    chain.work = job->at[OUTPUT];
    chain.work_layout = job->loops;
    clf_tensor_append(&chain.work_layout, job->axis);
    return chain;
}

static void work_in_scratch(struct builder *builder, struct chain *chain, int64_t length)
{
    chain->work_layout.dims[chain->job->loops.rank].n = length;
    chain->work = clf_builder_scratch(builder, &chain->work_layout, OUTPUT, false);
}

/* A digit's weight on one side of a pass. */
static int64_t weight_of(const struct digit *digit, enum side side, enum ends ends)
{
    return ends & (1U << side) ? digit->weight[side] : digit->work_weight;
}

/* The stride of one of the job's loops, or after those of its axis. */
static int64_t stride_of(const struct chain *chain, int dim, enum side side, enum ends ends)
{
    const struct job *job = chain->job;
    if (!(ends & (1U << side)))
        return chain->work_layout.dims[dim].stride[OUTPUT];
    return (dim < job->loops.rank ? job->loops.dims[dim] : job->axis).stride[side];
}

static void set_view(struct pass *pass, const struct job *job, enum side side)
{
    pass->kernel.maps[side].view = job->views[side];
    pass->tables[SLOT_INPUT_ROOTS + side] = job->view_roots[side];
    pass->geometry.reals = job->reals;
    pass->geometry.flip = job->flip;
}

/* Gives a side the job's own map. Anything but a plain one must know an element's position. */
static void map_job_side(struct pass *pass, const struct chain *chain, enum side side)
{
    const struct job *job = chain->job;
    struct map *map = &pass->kernel.maps[side];
    map->packing = job->packing[side];
    set_view(pass, job, side);
    map->chirped = chain->method == BLUESTEIN;
    map->permuted = chain->method == RADER;
    map->bounded = map->chirped || job->stored[side] > 0;
    map->partial =
        chain->count > 1 && (map->bounded || map->packing != PLAIN || map->view != DIRECT);
    /* A filter's second transform runs forward, so it leaves the conjugate. */
    pass->geometry.sign[side] = job->backward || (job->filter.applies && side == OUTPUT) ? -1 : 1;
    if (map->bounded || map->packing != PLAIN)
        pass->geometry.length[side] = job->stored[side] > 0 ? job->stored[side] : job->axis.n;
    if (map->chirped)
        pass->tables[SLOT_CHIRP] = (struct table){.kind = CHIRP, .n = job->axis.n};
}

static void use_two_level_roots(struct pass *pass, int64_t period)
{
    pass->tables[SLOT_ROOTS] = (struct table){.kind = TWO_LEVEL_ROOTS, .n = period};
    pass->geometry.root_shift = clf_roots_shift(period);
}

static void add_fold_roots(struct pass *pass, enum side side)
{
    const int64_t n = pass->geometry.length[side];
    if (pass->kernel.maps[side].partial)
        use_two_level_roots(pass, 2 * n);
    else
        pass->tables[SLOT_ROOTS] = root_series(2 * n, 0, 1, n + 1);
}

/* The twiddle's power is the previous pass's digit times the index in the digits that are left. */
static void add_twiddles(struct pass *pass, const struct chain *chain, int p)
{
    const struct digit *previous = &chain->digits[p - 1];
    pass->kernel.twiddled = true;
    pass->geometry.rest_step = chain->digits[p].weight[INPUT];
    pass->geometry.digit_count = previous->n;
    use_two_level_roots(pass, previous->n * previous->weight[INPUT]);
}

static struct loop digit_loop(const struct pass *pass, const struct chain *chain, int p, int other,
                              enum ends ends)
{
    const struct digit *digit = &chain->digits[other];
    struct loop loop = {.n = digit->kept};
    for (enum side side = INPUT; side <= OUTPUT; side++) {
        const int64_t weight = weight_of(digit, side, ends);
        if (pass->kernel.maps[side].partial)
            loop.step[POSITION] = weight;
        else
            loop.step[side] = weight * stride_of(chain, chain->job->loops.rank, side, ends);
    }
    if (pass->kernel.convolves)
        loop.step[POSITION] = digit->factor_weight;
    loop.step[DIGIT] = other == p - 1;
    loop.step[REST] = p > 0 && other > p ? digit->weight[INPUT] : 0;
    return loop;
}

static struct loop job_loop(const struct chain *chain, int i, enum ends ends, bool convolves)
{
    const struct job *job = chain->job;
    return (struct loop){
        job->loops.dims[i].n,
        {stride_of(chain, i, INPUT, ends), stride_of(chain, i, OUTPUT, ends),
         [POSITION] = convolves && i < MAX_FILTER_RANK ? job->filter.loop_steps[i] : 0}};
}

/* The elements of a line that one side's array holds. */
static int64_t element_count(const struct job *job, enum side side)
{
    const enum packing packing = job->packing[side];
    if (packing == FOLDED)
        return job->axis.n + 1;
    return packing == HALF || (packing == HARTLEY && side == INPUT) ? job->axis.n / 2 + 1
                                                                    : job->axis.n;
}

/* The same, but a view's are reals, and a filter's may be fewer. */
static int64_t stored_length(const struct job *job, enum side side)
{
    if (job->stored[side] > 0)
        return job->stored[side];
    return job->views[side] != DIRECT ? job->reals : element_count(job, side);
}

/* Takes the job's loops, except the one that goes across. */
static void add_job_loops(struct pass *pass, const struct chain *chain, enum ends ends)
{
    const struct job *job = chain->job;
    const struct job_sheaf *sheaf = &job->sheaf;
    for (int i = 0; i < job->loops.rank; i++) {
        struct loop loop = job_loop(chain, i, ends, pass->kernel.convolves);
        if (sheaf->twiddled && i == sheaf->digit_loop)
            loop.step[DIGIT] = 1;
        if (!sheaf->applies || i != sheaf->loop)
            clf_pass_add_loop(pass, loop);
    }
}

static void add_sheaf(struct pass *pass, const struct job *job)
{
    const struct job_sheaf *sheaf = &job->sheaf;
    const struct dim *across = &job->loops.dims[sheaf->loop];
    pass->kernel.sheaf =
        (struct sheaf){(int)min64(across->n, INT32_MAX), sheaf->side, sheaf->twiddled};
    pass->kernel.maps[sheaf->side].parked = (int)element_count(job, sheaf->side);
    pass->geometry.digit_count = sheaf->twiddled ? job->loops.dims[sheaf->digit_loop].n : 1;
    for (enum side side = INPUT; side <= OUTPUT; side++)
        pass->geometry.sheaf_step[side] = across->stride[side];
}

static struct pass digit_pass(const struct chain *chain, int p, enum ends ends, bool convolves)
{
    const struct job *job = chain->job;
    struct pass pass =
        clf_pass_between(ends & LOADS ? job->at[INPUT] : chain->work,
                         ends & STORES ? job->at[OUTPUT] : chain->work, chain->digits[p].n);
    pass.kernel.convolves = convolves;
    for (enum side side = INPUT; side <= OUTPUT; side++) {
        const int64_t weight = weight_of(&chain->digits[p], side, ends);
        if (ends & (1U << side))
            map_job_side(&pass, chain, side);
        if (pass.kernel.maps[side].packing == FOLDED)
            add_fold_roots(&pass, side);
        pass.geometry.stride[side] = stride_of(chain, job->loops.rank, side, ends);
        if (pass.kernel.maps[side].partial)
            pass.geometry.position_step = weight;
        else
            pass.geometry.stride[side] *= weight;
    }
    pass.geometry.elements = ends & LOADS && (chain->count == 1 || pass.kernel.maps[INPUT].partial)
                                 ? stored_length(job, INPUT)
                                 : pass.kernel.length;
    if (p > 0)
        add_twiddles(&pass, chain, p);
    for (int other = 0; other < chain->count; other++)
        if (other != p)
            clf_pass_add_loop(&pass, digit_loop(&pass, chain, p, other, ends));
    add_job_loops(&pass, chain, ends);
    if (job->sheaf.applies)
        add_sheaf(&pass, job);
    return pass;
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
        struct pass pass = digit_pass(chain, p, ends_of(chain, p), false);
        if (halves && p == 0) {
            pass.kernel.maps[OUTPUT].packing = HALF;
            pass.geometry.length[OUTPUT] = first->n;
        }
        pass.geometry.mirror_period = halves ? first->n : 1;
        clf_builder_add(builder, &pass);
    }
}

static void reverse_digits(struct chain *chain)
{
    for (int low = 0, high = chain->count - 1; low < high; low++, high--) {
        const struct digit digit = chain->digits[low];
        chain->digits[low] = chain->digits[high];
        chain->digits[high] = digit;
    }
    set_index_weights(chain);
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
        pass->kernel.maps[side].parked = (int)element_count(job, side);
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
        struct pass pass = digit_pass(chain, p, ends, p == last);
        if (p == last)
            set_factors[chain->method](&pass, chain);
        clf_builder_add(builder, &pass);
    }
    reverse_digits(chain);
    for (int p = 1; p <= last; p++) {
        struct pass pass = digit_pass(chain, p, ends_of(chain, p), false);
        clf_builder_add(builder, &pass);
    }
}

static void add_chain(struct builder *builder, const struct job *job, const struct route *route)
{
    struct chain chain = chain_of(job, route);
    (route->method != COOLEY_TUKEY || job->filter.applies ? add_convolution
                                                          : add_cooley_tukey)(builder, &chain);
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
    set_view(&pass, job, OUTPUT);
    pass.geometry.stride[INPUT] = unfolded->axis.stride[OUTPUT];
    pass.geometry.stride[OUTPUT] = job->axis.stride[OUTPUT];
    pass.geometry.length[OUTPUT] = job->axis.n;
    add_fold_roots(&pass, OUTPUT);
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
        divert(builder, &detour, stored_length(job, OUTPUT), job->at[OUTPUT].is_real);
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
