#ifndef CLFFTW_BENCH_MPI_OPTIONS_H
#define CLFFTW_BENCH_MPI_OPTIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdnoreturn.h>

enum { MAX_LENGTHS = 8 };

struct options {
    int rank;
    ptrdiff_t n[MAX_LENGTHS];
    unsigned flags;
    bool out_of_place, alone;
    int repeats, fftw_threads, time_limit;
};

struct options options_read(int count, char **arguments);

/* For a failure that every rank has. The first prints it. */
noreturn void give_up(const char *subject, const char *cause);

#endif
