/* The command line of clfftw-wisdom. */
#ifndef CLFFTW_WISDOM_OPTIONS_H
#define CLFFTW_WISDOM_OPTIONS_H

#include "syntax.h"

struct options {
    unsigned flags; /* FFTW's, for the rigour */
    bool precisions[DOUBLE + 1];
    double hours; /* 0 for no limit */
    int threads;  /* 0 if FFTW's are not to be started */
    bool quiet;
    const char *output; /* NULL for standard output */
    const char **inputs;
    size_t input_count;
    struct request *requests; /* the smallest first */
    size_t request_count;
};

/* Exits on --help, --version and mistakes. The owner frees `inputs` and `requests`. */
struct options read_options(int count, char **arguments);

#endif
