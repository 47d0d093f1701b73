/* The ways to cut one pass up among work-groups and work-items, and what each should cost. */
#ifndef CLFFTW_PLAN_SHAPE_H
#define CLFFTW_PLAN_SHAPE_H

#include "core/target.h"
#include "plan/recipe.h"

struct candidate {
    struct shape shape; /* with no exchanges yet */
    double cost;
};

/* No longer line has a shape. */
int64_t clf_longest_line(const struct target *target, enum precision precision);

/* Lists the cheapest shapes that fit the target, best first. Returns their number. */
int clf_rank_shapes(const struct pass *pass, const struct target *target, struct candidate *ranked,
                    int capacity);

/* Whether any shape that fits the target is spelt like that. */
bool clf_find_shape(const struct pass *pass, const struct target *target, const struct word *wanted,
                    struct candidate *found);

/* Gives a pass a shape, with the layout of its local memory and the tables that it reads. */
void clf_apply_shape(struct pass *pass, const struct shape *shape, const struct target *target);

#endif
