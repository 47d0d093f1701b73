/* Chooses how a transform's host arrays reach the device, and plans for that way. */
#ifndef CLFFTW_HOST_WAYS_H
#define CLFFTW_HOST_WAYS_H

#include "host/pool.h"
#include "host/staging.h"
#include "host/sweeps.h"

/* Each way is slower than the one before, and needs less of the device. */
enum way { NOTHING_TO_DO, WRAP, STAGE, SWEEP };

struct host_plan {
    enum way way;
    char recipe[MAX_RECIPE_BYTES];
    struct plan *halves[2]; /* only a split staging has an OUTER */
    struct device *device;
    struct reservation reservation;
    union {
        struct extents extents; /* WRAP */
        struct staging staging; /* STAGE */
        struct sweeps *sweeps;  /* SWEEP */
    };
};

/* Fills in a plan that is all zeros, for a problem that is not empty. */
bool clf_choose_way(struct host_plan *plan, const struct problem *problem, struct effort effort,
                    struct error *error);

void clf_drop_halves(struct host_plan *plan);

#endif
