/* Counts and times transforms for clfftw-run --report. Thread-safe. */
#ifndef CLFFTW_COMPAT_TALLY_H
#define CLFFTW_COMPAT_TALLY_H

#include "tally_table.h"

#include <stdbool.h>

bool clf_tallying(void);

/* The row with this label, for the life of the process. NULL if no report is wanted. */
struct tally_row *clf_tally_row(const char *transform, const char *venue, const char *reason);

/* `start` is from clf_now. */
void clf_tally_plan(struct tally_row *row, double start);
void clf_tally_execute(struct tally_row *row, double start);

#endif
