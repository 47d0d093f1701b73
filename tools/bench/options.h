/* The command line. */
#ifndef CLFFTW_BENCH_OPTIONS_H
#define CLFFTW_BENCH_OPTIONS_H

#include "parse.h"
#include "planning.h"
#include "report.h"

enum { EXIT_USAGE = 2 };

struct options {
    struct job_list list;
    struct lineup lineups[MODE_COUNT]; /* wanted, but not yet started */
    bool contenders_named;
    struct settings settings;
    struct planning_parts planning;
    bool routing, csv, list_only;
};

/* Exits on --help, on --version and on an error. */
struct options options_parse(int argc, char **argv);

#endif
