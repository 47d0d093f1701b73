#include "inspect.h"

#include "api_plan.h"

#include <math.h>
#include <stdlib.h>

/* The customary 5 N log2 N operations of a complex transform are those of radix 2. */
enum { ADDITIONS_A_LEVEL = 3, MULTIPLICATIONS_A_LEVEL = 2 };

/* Complex points times log2 of the transform's length. A real point counts half. */
static double point_levels(const struct problem *problem)
{
    const double points = (double)clf_tensor_size(&problem->dims);
    const double share = problem->kind == FORWARD || problem->kind == BACKWARD ? 1 : 0.5;
    return share * points * log2(points) * (double)clf_tensor_size(&problem->loops);
}

static double nominal_cost(const struct api_plan *plan)
{
    return (ADDITIONS_A_LEVEL + MULTIPLICATIONS_A_LEVEL) * point_levels(&plan->problem);
}

void clf_inspect_flops(void *handle, enum precision precision, double *additions,
                       double *multiplications, double *fused)
{
    const struct delegate_plan real = clf_api_plan_on_fftw(handle, precision, "inspect");
    if (real.handle) {
        real.fftw->flops(real.handle, additions, multiplications, fused);
        return;
    }
    const struct api_plan *plan = handle;
    *additions = ADDITIONS_A_LEVEL * point_levels(&plan->problem);
    *multiplications = MULTIPLICATIONS_A_LEVEL * point_levels(&plan->problem);
    *fused = 0;
}

double clf_inspect_cost(void *handle, enum precision precision)
{
    const struct delegate_plan real = clf_api_plan_on_fftw(handle, precision, "inspect");
    return real.handle ? real.fftw->cost(real.handle) : nominal_cost(handle);
}

double clf_inspect_estimate_cost(void *handle, enum precision precision)
{
    const struct delegate_plan real = clf_api_plan_on_fftw(handle, precision, "inspect");
    return real.handle ? real.fftw->estimate_cost(real.handle) : nominal_cost(handle);
}

char *clf_inspect_text(void *handle, enum precision precision)
{
    const struct delegate_plan real = clf_api_plan_on_fftw(handle, precision, "inspect");
    if (real.handle)
        return real.fftw->sprint_plan(real.handle);
    const struct api_plan *plan = handle;
    char *text = NULL;
    const int length = asprintf(&text, "(clfftw \"%s\" \"%s\")",
                                clf_problem_name(&plan->problem).text, clf_api_plan_venue(plan));
    return length < 0 ? NULL : text;
}

void clf_inspect_print(void *handle, enum precision precision, FILE *file)
{
    char *text = clf_inspect_text(handle, precision);
    if (text)
        fputs(text, file);
    else
        clf_complain("print", NULL, "out of memory");
    free(text);
}
