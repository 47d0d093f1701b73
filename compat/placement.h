/* Tells from a call's pointers how its output lies relative to its input. */
#ifndef CLFFTW_COMPAT_PLACEMENT_H
#define CLFFTW_COMPAT_PLACEMENT_H

#include "core/problem.h"

/* What a problem's arrays cover, worked out once because every execute asks. */
struct footprint {
    int parts[2];         /* arrays, by side: 2 for split complex data, otherwise 1 */
    struct span bytes[2]; /* from the start of each array, by side */
};

struct footprint clf_footprint(const struct problem *problem);

enum placement clf_placement(const struct footprint *footprint, void *const arrays[ARRAY_COUNT]);

/* Whether an array that the problem has is NULL. */
bool clf_lacks_array(const struct footprint *footprint, void *const arrays[ARRAY_COUNT]);

#endif
