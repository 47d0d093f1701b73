/* Reduces a transform to jobs: one along the rows, and then, or for a c2r before, the others. */
#include "plan/builder.h"

#include <assert.h>
#include <stdlib.h>

enum { NO_DIM = -1 };

/* A problem's data on its way from one place to another. */
struct move {
    struct region at[2];
    enum overlap overlap;
    struct tensor elements; /* the problem's dims and then its loops, with the complex lengths */
    uint64_t axes;          /* a bit for each dim that no job has yet */
};

static uint64_t bit(int dim)
{
    assert(dim >= 0 && dim <= MAX_RANK);
    return UINT64_C(1) << dim;
}

static struct move move_of(const struct problem *problem)
{
    struct move move = {
        .at = {clf_region_of_side(problem, INPUT), clf_region_of_side(problem, OUTPUT)},
        .overlap = problem->placement == OUT_OF_PLACE ? DISJOINT : TANGLED,
        .elements =
            clf_problem_elements(problem, problem->kind == COMPLEX_TO_REAL ? INPUT : OUTPUT),
        .axes = bit(problem->dims.rank) - 1,
    };
    if (clf_problem_keeps_lines_apart(problem))
        move.overlap = SAME_LINES;
    return move;
}

/* The move from one side of another to that same place. */
static struct move staying_at(const struct move *move, enum side side)
{
    struct move stay = {{move->at[side], move->at[side]}, SAME_LINES, move->elements, move->axes};
    for (int i = 0; i < stay.elements.rank; i++)
        stay.elements.dims[i].stride[!side] = stay.elements.dims[i].stride[side];
    return stay;
}

/* Breaks a move in two at scratch, laid out like one of its sides. */
static void break_at_scratch(struct builder *builder, struct move *first, struct move *second,
                             enum side like)
{
    struct move scratch = staying_at(first, like);
    const struct region region =
        clf_builder_scratch(builder, &scratch.elements, INPUT, scratch.at[INPUT].is_real);
    first->overlap = DISJOINT;
    *second = *first;
    first->at[OUTPUT] = second->at[INPUT] = region;
    for (int i = 0; i < scratch.elements.rank; i++)
        first->elements.dims[i].stride[OUTPUT] = second->elements.dims[i].stride[INPUT] =
            scratch.elements.dims[i].stride[INPUT];
}

/* Takes the remaining axis with the smallest stride. */
static int take_tightest(struct move *move)
{
    const struct dim *dims = move->elements.dims;
    int tightest = NO_DIM;
    for (int i = move->elements.rank - 1; i >= 0; i--)
        if (move->axes & bit(i) && (tightest == NO_DIM || llabs(dims[i].stride[INPUT]) <
                                                              llabs(dims[tightest].stride[INPUT])))
            tightest = i;
    move->axes &= ~bit(tightest);
    return tightest;
}

/* The dims of a move that one job transforms. */
struct task {
    int along;
    int across; /* or NO_DIM */
    int digit;  /* if `across` is one digit of an axis, the other; else NO_DIM */
};

static struct task task_along(int dim)
{
    return (struct task){dim, NO_DIM, NO_DIM};
}

static struct job job_of(const struct builder *builder, const struct move *move, struct task task)
{
    const struct problem *problem = builder->problem;
    struct job job = {.at = {move->at[INPUT], move->at[OUTPUT]},
                      .overlap = move->overlap,
                      .backward = problem->kind == BACKWARD || problem->kind == COMPLEX_TO_REAL,
                      .axis = move->elements.dims[task.along],
                      .loops = clf_tensor_without(&move->elements, task.along),
                      .sheaf = {.applies = task.across != NO_DIM,
                                .twiddled = task.digit != NO_DIM,
                                .side = OUTPUT,
                                .loop = task.across - (task.across > task.along),
                                .digit_loop = task.digit - (task.digit > task.along)}};
    if (problem->kind == REAL_TO_REAL)
        clf_make_r2r(&job, problem->r2r[task.along]);
    return job;
}

/* Of two axes that share a pass, the shorter goes across. */
static struct task take_task(struct move *move, bool pairs)
{
    const int first = take_tightest(move);
    if (!pairs || !move->axes)
        return task_along(first);
    const int second = take_tightest(move);
    return move->elements.dims[first].n < move->elements.dims[second].n
               ? (struct task){second, first, NO_DIM}
               : (struct task){first, second, NO_DIM};
}

/* The first job makes the move, and the rest stay in place. If the output is called, the input is
 * scratch: they stay there, and the last one leaves it. */
static void add_columns(struct builder *builder, const struct move *move)
{
    const bool leaves_last = move->at[OUTPUT].is_called;
    const struct move stay = staying_at(move, leaves_last ? INPUT : OUTPUT);
    struct move left = *move;
    for (bool is_first = true; left.axes; is_first = false) {
        const struct task task = take_task(&left, is_first && builder->schedule.grouping.pairs);
        const bool moves = leaves_last ? !left.axes : is_first;
        const struct job job = job_of(builder, moves ? move : &stay, task);
        clf_add_axis(builder, &job);
    }
}

/* Makes two dims of an axis, as Cooley and Tukey do. The rows take the digit that is transformed
 * first, or in a c2r last, and the other digit remains an axis like any other. */
static struct task split_off_digit(struct move *move, int rows, int axis, int digit,
                                   bool goes_first)
{
    struct dim *rest = &move->elements.dims[axis];
    struct dim across = {digit, {rest->stride[INPUT], rest->stride[OUTPUT]}};
    const enum side high = goes_first ? INPUT : OUTPUT;
    rest->n /= digit;
    across.stride[high] *= rest->n;
    rest->stride[!high] *= digit;
    clf_tensor_append(&move->elements, across);
    move->axes |= bit(axis);
    if (move->overlap == SAME_LINES) /* the digits trade places */
        move->overlap = TANGLED;
    return (struct task){rows, move->elements.rank - 1, axis};
}

static int take_row_axis(const struct problem *problem, struct move *move)
{
    if (!clf_problem_is_real(problem))
        return take_tightest(move);
    move->axes &= ~bit(problem->dims.rank - 1);
    return problem->dims.rank - 1;
}

static struct task take_rows(const struct builder *builder, struct move *move)
{
    const int digit = builder->schedule.grouping.digit;
    const int rows = take_row_axis(builder->problem, move);
    if (digit <= 1)
        return task_along(rows);
    const int axis = take_tightest(move);
    if (move->elements.dims[axis].n == digit)
        return (struct task){rows, axis, NO_DIM};
    return split_off_digit(move, rows, axis, digit, builder->problem->kind != COMPLEX_TO_REAL);
}

void clf_inner_lengths(const struct problem *problem, int64_t lengths[2])
{
    struct move move = move_of(problem);
    lengths[0] = move.elements.dims[take_row_axis(problem, &move)].n;
    lengths[1] = move.elements.dims[take_tightest(&move)].n;
}

static void add_rows(struct builder *builder, const struct move *move, struct task task)
{
    const struct problem *problem = builder->problem;
    struct job job = job_of(builder, move, task);
    if (clf_problem_is_real(problem))
        clf_make_real(&job, problem->kind == REAL_TO_COMPLEX ? INPUT : OUTPUT,
                      problem->dims.dims[task.along].n);
    if (problem->kind == COMPLEX_TO_REAL)
        job.sheaf.side = INPUT;
    clf_add_axis(builder, &job);
}

static void add_rows_then_columns(struct builder *builder, struct move first)
{
    const struct task rows = take_rows(builder, &first);
    struct move rest = staying_at(&first, OUTPUT);
    if (rest.axes &&
        (first.at[OUTPUT].is_called || (rows.digit != NO_DIM && first.overlap == TANGLED)))
        break_at_scratch(builder, &first, &rest, OUTPUT);
    add_rows(builder, &first, rows);
    add_columns(builder, &rest);
}

/* The columns need somewhere to leave complex results: the input only if it is given up. */
static void add_columns_then_rows(struct builder *builder, struct move last)
{
    const struct task rows = take_rows(builder, &last);
    struct move first = last;
    if (last.overlap == SAME_LINES && !last.at[INPUT].is_called &&
        clf_tensor_nests(&last.elements, INPUT, 2))
        first = staying_at(&last, INPUT);
    else if (first.axes)
        break_at_scratch(builder, &first, &last, INPUT);
    add_columns(builder, &first);
    add_rows(builder, &last, rows);
}

static void add_rank_zero(struct builder *builder, struct move first)
{
    if (first.overlap == SAME_LINES && builder->scale == 1 && !first.at[INPUT].is_called &&
        !first.at[OUTPUT].is_called)
        return;
    struct move last = first;
    if (first.overlap == TANGLED) {
        break_at_scratch(builder, &first, &last, OUTPUT);
        clf_add_copy(builder, first.at[INPUT], first.at[OUTPUT], &first.elements);
    }
    clf_add_copy(builder, last.at[INPUT], last.at[OUTPUT], &last.elements);
}

void clf_add_transform(struct builder *builder)
{
    const struct problem *problem = builder->problem;
    if (problem->dims.rank == 0)
        add_rank_zero(builder, move_of(problem));
    else if (problem->kind == COMPLEX_TO_REAL)
        add_columns_then_rows(builder, move_of(problem));
    else
        add_rows_then_columns(builder, move_of(problem));
}
