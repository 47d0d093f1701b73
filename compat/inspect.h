/* What a plan tells about itself. FFTW answers for the plans that it runs. */
#ifndef CLFFTW_COMPAT_INSPECT_H
#define CLFFTW_COMPAT_INSPECT_H

#include "core/problem.h"

#include <stdio.h>

void clf_inspect_flops(void *handle, enum precision precision, double *additions,
                       double *multiplications, double *fused);

double clf_inspect_cost(void *handle, enum precision precision);
double clf_inspect_estimate_cost(void *handle, enum precision precision);

/* Release the result with free. NULL if memory runs out. */
char *clf_inspect_text(void *handle, enum precision precision);

void clf_inspect_print(void *handle, enum precision precision, FILE *file);

#endif
