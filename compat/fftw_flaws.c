#include "fftw_flaws.h"

static bool steps_back(const struct tensor *tensor)
{
    for (int i = 0; i < tensor->rank; i++)
        if (tensor->dims[i].stride[INPUT] < 0 || tensor->dims[i].stride[OUTPUT] < 0)
            return true;
    return false;
}

static bool has_axis_between(const struct problem *problem, enum r2r_kind first, enum r2r_kind last)
{
    for (int i = 0; problem->kind == REAL_TO_REAL && i < problem->dims.rank; i++)
        if (problem->r2r[i] >= first && problem->r2r[i] <= last)
            return true;
    return false;
}

/* FFTW 3.3.10 gives wrong results for cosines and sines that change their layout in place, and
 * where it works in an input whose elements overlap. */
bool clf_fftw_miscomputes(const struct problem *problem)
{
    if (clf_problem_is_empty(problem))
        return false;
    if (problem->placement != OUT_OF_PLACE)
        return has_axis_between(problem, DCT1, DST4) && !clf_problem_keeps_lines_apart(problem);
    const struct tensor input = clf_problem_elements(problem, INPUT);
    if (problem->kind == COMPLEX_TO_REAL)
        return !clf_tensor_nests(&input, INPUT, problem->split ? 1 : 2);
    return has_axis_between(problem, HC2R, HC2R) && !clf_tensor_nests(&input, INPUT, 1);
}

/* It also overflows its stack while planning some layouts with negative strides. */
bool clf_fftw_mishandles(const struct problem *problem)
{
    return clf_fftw_miscomputes(problem) ||
           (!clf_problem_is_empty(problem) &&
            (steps_back(&problem->dims) || steps_back(&problem->loops)));
}
