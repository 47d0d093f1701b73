/* Builds passes in several shapes each, and times every one alone. */
#ifndef CLFFTW_CL_TRIALS_H
#define CLFFTW_CL_TRIALS_H

#include "cl/stopwatch.h"
#include "core/pass.h"

enum { MAX_SHAPES = 48 };

struct trial {
    const struct pass *original;
    int rank; /* of the shape, by the cost model */
    struct shape shape;
    struct plan *plan;
    double seconds;
};

struct trials {
    struct device *device;
    double deadline; /* by clf_now */
    int count;
    struct trial *list;
    atomic_int next_build;
};

/* Adds the first shapes of a pass, up to `slack` times the cost of the best. The pass must stay
 * where it is. False if memory is short. */
bool clf_trials_add(struct trials *trials, const struct pass *pass, int most, double slack);

/* A shape that cannot be built, or not before the deadline, is left out. */
void clf_trials_run(struct trials *trials, const struct stopwatch *stopwatch);

/* Gives `shaped` the fastest shape of a pass, and returns its seconds. If none was timed, those
 * are infinite and the pass stays as it is. */
double clf_trials_fastest(const struct trials *trials, const struct pass *pass,
                          struct pass *shaped);

void clf_trials_clear(struct trials *trials);

#endif
