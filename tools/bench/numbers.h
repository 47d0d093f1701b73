/* Numbers in tables and in CSV. */
#ifndef CLFFTW_BENCH_NUMBERS_H
#define CLFFTW_BENCH_NUMBERS_H

#include <stdio.h>

/* A table's cell, with at least three significant digits, or blank for a NaN. */
void print_number(FILE *file, int width, double value);

/* A CSV field, empty for a NaN. */
void print_field(FILE *file, int digits, double value);

#endif
