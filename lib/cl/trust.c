#include "cl/trust.h"

#include "cl/first_plan.h"
#include "cl/known_answer.h"

static bool passes_check(struct device *device, const struct problem *problem, struct plan *plan,
                         struct error *error)
{
    const enum verdict verdict = clf_check_answer(device, problem, plan, error);
    if (verdict == WRONG)
        device->miscompiles = true;
    return clf_device_is_usable(device, error) && verdict == RIGHT;
}

/* Between them they have each radix of the general kernels, columns, packing, a view and a chirp.
 * They are small, since the device may have little room. */
static const struct sample {
    enum kind kind;
    int rank;
    struct dim dims[2];
} samples[] = {{FORWARD, 1, {{360, {2, 2}}}},
               {REAL_TO_COMPLEX, 2, {{28, {22, 24}}, {22, {1, 2}}}},
               {FORWARD, 2, {{2, {6, 6}}, {3, {2, 2}}}},
               {REAL_TO_REAL, 1, {{202, {1, 1}}}}};

static bool passes_sample(struct device *device, enum precision precision, struct effort effort,
                          const struct sample *sample, struct error *error)
{
    struct problem problem = {.precision = precision, .kind = sample->kind, .r2r = {DCT2}};
    for (int i = 0; i < sample->rank; i++)
        clf_tensor_append(&problem.dims, sample->dims[i]);
    struct plan *plan = clf_first_plan(device, &problem, effort, error);
    const bool passes = plan && passes_check(device, &problem, plan, error);
    clf_plan_destroy(plan);
    return passes;
}

/* One kernel serves every general plan, so it is checked once. */
static bool trusts_general(struct device *device, enum precision precision, struct error *error)
{
    for (size_t i = 0; !device->general_is_right[precision] && i < sizeof samples / sizeof *samples;
         i++)
        if (!passes_sample(device, precision, GENERAL_KERNELS, &samples[i], error))
            return false;
    device->general_is_right[precision] = true;
    return true;
}

/* A plan that cannot be checked itself rests on some other that was. */
static bool trusts_specialised(struct device *device, const struct problem *problem,
                               struct plan *plan, struct error *error)
{
    atomic_bool *is_right = &device->specialised_is_right[problem->precision];
    const bool trusted =
        (clf_has_known_answer(problem) && passes_check(device, problem, plan, error)) ||
        (clf_device_is_usable(device, error) &&
         (*is_right || passes_sample(device, problem->precision, FIRST_CANDIDATE, samples, error)));
    if (trusted)
        *is_right = true;
    return trusted;
}

struct plan *clf_keep_if_trusted(struct device *device, const struct problem *problem,
                                 struct effort effort, struct plan *plan, struct error *error)
{
    if (!plan ||
        (clf_is_general(problem, effort) ? trusts_general(device, problem->precision, error)
                                         : trusts_specialised(device, problem, plan, error)))
        return plan;
    clf_plan_destroy(plan);
    return NULL;
}
