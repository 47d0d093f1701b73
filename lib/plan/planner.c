/* Reduces a problem to jobs along single axes. */
#include "plan/planner.h"

#include "core/factor.h"
#include "plan/builder.h"

#include <math.h>
#include <stdlib.h>

/* A problem's data on its way from one place to another. */
struct move {
    struct region at[2];
    enum overlap overlap;
    struct tensor elements; /* the problem's dims and then its loops, with the complex lengths */
};

static struct move move_of(const struct problem *problem)
{
    struct move move = {
        .at = {clf_region_of_side(problem, INPUT), clf_region_of_side(problem, OUTPUT)},
        .overlap = problem->placement == OUT_OF_PLACE ? DISJOINT : TANGLED,
        .elements =
            clf_problem_elements(problem, problem->kind == COMPLEX_TO_REAL ? INPUT : OUTPUT),
    };
    if (clf_problem_keeps_lines_apart(problem))
        move.overlap = SAME_LINES;
    return move;
}

/* The move from one side of another to that same place. */
static struct move staying_at(const struct move *move, enum side side)
{
    struct move stay = {{move->at[side], move->at[side]}, SAME_LINES, move->elements};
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

static struct job job_along(const struct builder *builder, const struct move *move, int axis)
{
    const struct problem *problem = builder->problem;
    struct job job = {.at = {move->at[INPUT], move->at[OUTPUT]},
                      .overlap = move->overlap,
                      .backward = problem->kind == BACKWARD || problem->kind == COMPLEX_TO_REAL,
                      .axis = move->elements.dims[axis],
                      .loops = clf_tensor_without(&move->elements, axis)};
    if (problem->kind == REAL_TO_REAL)
        clf_make_r2r(&job, problem->r2r[axis]);
    return job;
}

static int tightest_axis(const struct move *move, int count)
{
    const struct dim *dims = move->elements.dims;
    int tightest = count - 1;
    for (int axis = 0; axis < count; axis++)
        if (llabs(dims[axis].stride[INPUT]) < llabs(dims[tightest].stride[INPUT]))
            tightest = axis;
    return tightest;
}

/* The first job makes the move, along the input's tightest axis, and the rest stay in place. If
 * the output is called, they stay in scratch and the last one leaves it. */
static void add_axes(struct builder *builder, const struct move *move, int count)
{
    struct move first = *move;
    struct move last = staying_at(move, OUTPUT);
    if (count > 1 && move->at[OUTPUT].is_called) {
        last = *move;
        if (move->at[INPUT].arrays[REAL_PART] == ARRAY_SCRATCH)
            first = staying_at(move, INPUT);
        else
            break_at_scratch(builder, &first, &last, OUTPUT);
    }
    const int tightest = tightest_axis(move, count);
    struct job job = job_along(builder, &first, tightest);
    clf_add_axis(builder, &job);

    const struct move stay = staying_at(&first, OUTPUT);
    for (int axis = count - 1, left = count - 1; left > 0; axis--) {
        if (axis == tightest)
            continue;
        job = job_along(builder, --left > 0 ? &stay : &last, axis);
        clf_add_axis(builder, &job);
    }
}

static void add_real_axis(struct builder *builder, const struct move *move)
{
    const struct problem *problem = builder->problem;
    const int axis = problem->dims.rank - 1;
    struct job job = job_along(builder, move, axis);
    clf_make_real(&job, problem->kind == REAL_TO_COMPLEX ? INPUT : OUTPUT,
                  problem->dims.dims[axis].n);
    clf_add_axis(builder, &job);
}

static void add_real_to_complex(struct builder *builder, const struct move *move)
{
    const int leading = builder->problem->dims.rank - 1;
    struct move first = *move;
    struct move rest = staying_at(move, OUTPUT);
    if (leading > 0 && move->at[OUTPUT].is_called)
        break_at_scratch(builder, &first, &rest, OUTPUT);
    add_real_axis(builder, &first);
    if (leading > 0)
        add_axes(builder, &rest, leading);
}

/* The leading axes need somewhere to leave complex results: the input only if it is given up. */
static void add_complex_to_real(struct builder *builder, const struct move *move)
{
    const int leading = builder->problem->dims.rank - 1;
    struct move first = *move;
    struct move last = *move;
    if (leading > 0) {
        if (move->overlap == SAME_LINES && !move->at[INPUT].is_called &&
            clf_tensor_nests(&move->elements, INPUT, 2))
            first = staying_at(move, INPUT);
        else
            break_at_scratch(builder, &first, &last, INPUT);
        add_axes(builder, &first, leading);
    }
    add_real_axis(builder, &last);
}

static void add_rank_zero(struct builder *builder, const struct move *move)
{
    if (move->overlap == SAME_LINES && builder->scale == 1 && !move->at[INPUT].is_called &&
        !move->at[OUTPUT].is_called)
        return;
    struct move first = *move;
    struct move last = *move;
    if (move->overlap == TANGLED) {
        break_at_scratch(builder, &first, &last, OUTPUT);
        clf_add_copy(builder, first.at[INPUT], first.at[OUTPUT], &first.elements);
    }
    clf_add_copy(builder, last.at[INPUT], last.at[OUTPUT], &last.elements);
}

bool clf_schedule(const struct problem *problem, const struct target *target,
                  struct preference preference, struct schedule *schedule, struct error *error)
{
    if (problem->precision == DOUBLE && !target->has_double)
        return clf_fail(error, "the device has no double precision (cl_khr_fp64)");
    struct builder builder = {.problem = problem,
                              .target = target,
                              .preference = preference,
                              .scale = exp2(problem->gain / 2.0) *
                                       (problem->scale != 0 ? problem->scale : 1)};
    const struct move move = move_of(problem);
    if (problem->filters)
        clf_add_filter(&builder);
    else if (problem->kind == REAL_TO_COMPLEX)
        add_real_to_complex(&builder, &move);
    else if (problem->kind == COMPLEX_TO_REAL)
        add_complex_to_real(&builder, &move);
    else if (problem->dims.rank > 0)
        add_axes(&builder, &move, problem->dims.rank);
    else
        add_rank_zero(&builder, &move);

    *schedule = builder.schedule;
    if (!builder.out_of_memory && !isinf(builder.cost))
        return true;
    clf_schedule_free(schedule);
    return clf_fail(error, builder.out_of_memory
                               ? "out of memory while planning"
                               : "no kernel fits the device's local memory and work-group limit");
}
