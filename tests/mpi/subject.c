#include "trial.h"

static enum form simplest_form(const struct trial *trial)
{
    if (trial->howmany != 1 || trial->blocks[INPUT] || trial->blocks[OUTPUT])
        return MANY;
    return trial->form == BY_LENGTHS && (trial->rank < 1 || trial->rank > 3) ? BY_RANK
                                                                             : trial->form;
}

#define API(name) fftwf_##name
#define OWN(name) name##_single
#include "subject.h"

#define API(name) fftw_##name
#define OWN(name) name##_double
#include "subject.h" /* NOLINT(readability-duplicate-include) */

const struct subject subjects[] = {
    [SINGLE] = {local_size_single, plan_single, execute_single, destroy_single},
    [DOUBLE] = {local_size_double, plan_double, execute_double, destroy_double},
};
