/* The table that --report prints. */
#ifndef CLFFTW_RUN_REPORT_H
#define CLFFTW_RUN_REPORT_H

#include "tally_table.h"

#include <stdbool.h>
#include <stdio.h>

/* Makes the memory that programs count into, and names it in the environment. */
const struct tally_table *report_begin(void);

/* Prints nothing, and returns false, if no transform was counted. */
bool report_print(const struct tally_table *table, FILE *file);

#endif
