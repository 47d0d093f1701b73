/* What the planner's solvers share: the job that each takes, and the schedule that they add to. */
#ifndef CLFFTW_PLAN_BUILDER_H
#define CLFFTW_PLAN_BUILDER_H

#include "plan/planner.h"
#include "plan/recipe.h"

struct builder {
    const struct problem *problem;
    const struct target *target;
    struct preference preference; /* its recipe is what remains to be followed */
    struct schedule schedule;
    int job; /* the one being added, and its route */
    struct route route;
    int64_t scratch_floor; /* reals of scratch that are in use */
    double cost;           /* of the passes so far; infinite if one does not fit the target */
    double scale;          /* that the next pass applies */
    bool trial;            /* only the cost is wanted */
    bool out_of_memory;
};

/* Where one side's data lies. Arrays of two are by part. */
struct region {
    enum array arrays[2];
    int64_t start[2]; /* in reals */
    bool is_real;
    bool is_called; /* so it cannot hold partial results */
};

enum overlap {
    DISJOINT,
    SAME_LINES, /* a line's output may cover its own input, but no other line's */
    TANGLED,    /* all must be read before anything is written */
};

/* Complex transforms along one axis. Arrays of two are by side. */
struct job {
    struct region at[2];
    enum packing packing[2];
    enum view views[2];
    struct table view_roots[2];
    int64_t reals, flip; /* of the views, as in struct geometry */
    enum overlap overlap;
    bool backward;
    struct dim axis;
    struct tensor loops;
    int64_t stored[2]; /* elements along the axis; 0 for all */
    struct job_filter {
        bool applies; /* the job multiplies by the caller's spectrum and transforms back */
        enum factors factors;
        int64_t step, loop_steps[MAX_FILTER_RANK]; /* in the spectrum; later loops have none */
    } filter;
    struct job_sheaf {
        bool applies; /* one of the loops is transformed too */
        bool twiddled;
        enum side side;
        int loop, digit_loop; /* the second counts only if it is twiddled */
    } sheaf;
};

/* That one has shapes and limits of its own. A CPU's has the same as its specialised kernels. */
static inline bool clf_plans_for_general_gpu_kernel(const struct builder *builder)
{
    return builder->preference.general && !builder->target->uses_lanes;
}

/* Only a GPU's specialised kernels do, so only they have sheaves and Rader's algorithm. */
static inline bool clf_can_park(const struct builder *builder)
{
    return !builder->preference.general && !builder->target->uses_lanes;
}

struct region clf_region_of_side(const struct problem *problem, enum side side);

/* Gives one side of a tensor the strides of a packed array in scratch, above the floor, which
 * it raises. */
struct region clf_builder_scratch(struct builder *builder, struct tensor *elements, enum side side,
                                  bool is_real);

/* A pass between two regions, with no loops yet. */
struct pass clf_pass_between(struct region from, struct region to, int length);

void clf_pass_add_loop(struct pass *pass, struct loop loop);

/* Orders a pass's loops, chooses its storage, index width and shape, and appends it. */
void clf_builder_add(struct builder *builder, struct pass *pass);

/* Turns a complex job into a transform of n reals to or from half of their spectrum. */
void clf_make_real(struct job *job, enum side real_side, int64_t n);

/* Makes one complex number of two neighbouring reals on one side. */
void clf_pair_up(struct job *job, enum side side);

/* Turns a job between two real regions into an r2r transform. */
void clf_make_r2r(struct job *job, enum r2r_kind kind);

/* The solvers. */
void clf_add_copy(struct builder *builder, struct region from, struct region to,
                  const struct tensor *elements);
void clf_add_route(struct builder *builder, const struct job *job, const struct route *route);
void clf_add_axis(struct builder *builder, const struct job *job);
void clf_add_transform(struct builder *builder);
void clf_add_filter(struct builder *builder);

/* The complex points of a row, and of the next axis out. */
void clf_inner_lengths(const struct problem *problem, int64_t lengths[2]);

/* The other two need a problem that has groupings. They work as their like in shape.h do. */
bool clf_has_groupings(const struct builder *builder);
int clf_list_groupings(const struct builder *builder, struct grouping *ranked, int capacity);
bool clf_find_grouping(const struct builder *builder, const struct word *wanted,
                       struct grouping *found);

#endif
