#include "stand_in.h"

#include "allocate.h"
#include "fftw_flaws.h"
#include "stand_in_packed.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_KEPT = 8 };

/* What a plan of FFTW's counts on in its arrays. The device takes any. */
struct fit {
    uintptr_t in_place;
    uintptr_t misalignments[ARRAY_SCRATCH];
    uintptr_t part_gaps[2]; /* of split arrays, by side */
};

struct stand_in {
    struct fit fit;
    struct delegate_plan plan;
    struct stand_in *next;
};

static uintptr_t part_gap(const void *real, const void *imaginary)
{
    return imaginary ? (uintptr_t)imaginary - (uintptr_t)real : 0;
}

static struct fit fit_of(void *const arrays[ARRAY_COUNT])
{
    struct fit fit = {.in_place = arrays[ARRAY_IN] == arrays[ARRAY_OUT],
                      .part_gaps = {part_gap(arrays[ARRAY_IN], arrays[ARRAY_IN_IMAG]),
                                    part_gap(arrays[ARRAY_OUT], arrays[ARRAY_OUT_IMAG])}};
    for (int array = 0; array < ARRAY_SCRATCH; array++)
        fit.misalignments[array] = (uintptr_t)arrays[array] % FFTW_ALIGNMENT;
    return fit;
}

static const struct stand_in *find(const struct api_plan *plan, const struct fit *fit)
{
    const struct stand_in *each = plan->stand_ins;
    while (each &&
           (memcmp(&each->fit, fit, sizeof *fit) != 0 || !delegate_plan_can_run(each->plan)))
        each = each->next;
    return each;
}

/* The list only grows while the plan lives, so it is read without a lock. */
static bool keep(struct api_plan *plan, struct stand_in made)
{
    int count = 0;
    for (const struct stand_in *each = plan->stand_ins; each; each = each->next)
        count++;
    struct stand_in *kept = count < MOST_KEPT ? malloc(sizeof *kept) : NULL;
    if (!kept)
        return false;
    *kept = made;
    while (!atomic_compare_exchange_weak(&plan->stand_ins, &kept->next, kept))
        ;
    return true;
}

/* False if FFTW cannot take the arrays as they lie. */
static bool execute_directly(struct api_plan *plan, const struct call *call)
{
    struct stand_in made = {.fit = fit_of(call->arrays)};
    const struct stand_in *found = find(plan, &made.fit);
    if (found) {
        delegate_plan_execute_on(found->plan, *call);
        return true;
    }
    struct error ignored;
    const unsigned flags =
        FFTW_ESTIMATE | (plan->flags & (FFTW_PRESERVE_INPUT | FFTW_DESTROY_INPUT));
    if (!clf_delegate_plan_create(&made.plan, &plan->axes, call, flags, &ignored))
        return false;
    delegate_plan_execute_on(made.plan, *call);
    if (!keep(plan, made))
        clf_delegate_plan_destroy(made.plan, call->precision);
    return true;
}

bool clf_stand_in_execute(struct api_plan *plan, const struct call *call, struct error *error)
{
    struct problem problem = plan->problem;
    if (clf_problem_is_empty(&problem))
        return true;
    problem.placement = clf_placement(&plan->footprint, call->arrays);
    struct call signed_call = *call;
    signed_call.kind = plan->call.kind;
    return (problem.placement != OVERLAPPING && !clf_fftw_mishandles(&problem) &&
            execute_directly(plan, &signed_call)) ||
           clf_execute_packed(&problem, call->arrays, error);
}

void clf_stand_ins_destroy(struct api_plan *plan)
{
    for (struct stand_in *each = plan->stand_ins, *next; each; each = next) {
        next = each->next;
        clf_delegate_plan_destroy(each->plan, plan->problem.precision);
        free(each);
    }
}
