/* The memory that clfftw-run shares with the processes that it reports on. They count straight
 * into it, so the counts of a process that crashes or forks need no care. */
#ifndef CLFFTW_COMPAT_TALLY_TABLE_H
#define CLFFTW_COMPAT_TALLY_TABLE_H

#include <stdint.h>

/* Holds the path of the table. */
#define TALLY_VARIABLE "CLFFTW_REPORT_TABLE"

/* "clfftw", and a number that changes with the layout below. */
#define TALLY_MAGIC UINT64_C(0x636c666674770001)

enum { TALLY_ROWS = 16384 };

struct tally_label {
    char transform[192], venue[64], reason[192];
};

struct tally_row {
    _Atomic uint64_t hash; /* of the label, or 0 in a free row */
    _Atomic uint64_t plans, planning_nanoseconds;
    _Atomic uint64_t executes, executing_nanoseconds;
    struct tally_label label;
};

struct tally_table {
    uint64_t magic;
    struct tally_row rows[TALLY_ROWS];
    struct tally_row overflow; /* for all that found no row, with no label */
};

#endif
