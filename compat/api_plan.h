/* What an fftw_plan or fftwf_plan points to: a plan of ours, or a foreign one. The real FFTW makes
 * those for its MPI library, and they reach our functions like any other. */
#ifndef CLFFTW_COMPAT_API_PLAN_H
#define CLFFTW_COMPAT_API_PLAN_H

#include "delegate_plan.h"
#include "device_plan.h"
#include "placement.h"
#include "tally.h"

#include <string.h>

/* A plan of FFTW's starts with an aligned pointer, which an odd number cannot be. */
#define OUR_MARK ((uintptr_t)0xc1ff7701U)

struct stand_in;

struct api_plan {
    uintptr_t mark;
    struct delegate_plan on_fftw; /* at most one of these two exists */
    struct device_plan *on_device;
    struct tally_row *tally; /* NULL unless a report is wanted */
    _Atomic size_t references;
    bool may_fall_back;
    _Atomic bool has_left_device; /* for good, after a failure */
    struct stand_in *_Atomic stand_ins;
    struct call call; /* this, the flags and the axes are as given to the planner */
    unsigned flags;
    struct axes axes;
    struct footprint footprint;
    struct problem problem;
};

/* NULL for a foreign plan or none. */
static inline struct api_plan *our_plan(void *handle)
{
    uintptr_t mark = 0;
    if (handle)
        memcpy(&mark, handle, sizeof mark);
    return mark == OUR_MARK ? handle : NULL;
}

/* The real FFTW's plan behind a handle, with a NULL handle where there is none. Aborts on
 * what is no plan at all. `action` is a verb for the message. */
struct delegate_plan clf_api_plan_on_fftw(void *handle, enum precision precision,
                                          const char *action);

/* Whether a plan that was made on the device now runs on FFTW. */
bool clf_api_plan_avoids_device(const struct api_plan *plan);

/* "FFTW", or the name of the device. */
const char *clf_api_plan_venue(const struct api_plan *plan);

/* Another reference to the same plan. NULL is allowed. */
void *clf_api_plan_copy(void *handle, enum precision precision);

/* Drops one reference. NULL is allowed. */
void clf_api_plan_destroy(void *handle, enum precision precision);

/* Prints why something failed, since FFTW's functions have no way to return a cause. The problem
 * may be NULL. */
void clf_complain(const char *action, const struct problem *problem, const char *cause);

#endif
