#include "numbers.h"

#include <math.h>

void print_number(FILE *file, int width, double value)
{
    if (isnan(value))
        fprintf(file, " %*s", width - 1, "");
    else
        fprintf(file, " %*.*f", width - 1, (int)fmin(fmax(2 - floor(log10(value)), 0), 6), value);
}

void print_field(FILE *file, int digits, double value)
{
    if (isnan(value))
        fputc(',', file);
    else
        fprintf(file, ",%.*g", digits, value);
}
