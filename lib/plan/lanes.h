/* Shapes a pass for a CPU, whose kernels have one line in each lane of a vector. */
#ifndef CLFFTW_PLAN_LANES_H
#define CLFFTW_PLAN_LANES_H

#include "plan/shape.h"

enum { MAX_LANE_SHAPES = 12 };

int64_t clf_longest_lane_line(const struct target *target);

/* In no order. Returns their number. */
int clf_list_lane_shapes(const struct pass *pass, const struct target *target,
                         struct candidate candidates[MAX_LANE_SHAPES]);

void clf_apply_lane_shape(struct pass *pass, const struct shape *shape,
                          const struct target *target);

#endif
