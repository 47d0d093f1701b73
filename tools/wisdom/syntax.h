/* Problems in the syntax of fftw-wisdom, such as cif12x13, rob65536*8 and ki10hx20e01. */
#ifndef CLFFTW_WISDOM_SYNTAX_H
#define CLFFTW_WISDOM_SYNTAX_H

#include "core/problem.h"

#include <clfftw/fftw3.h>

enum { MAX_AXES = 16, MAX_WORD_BYTES = 256 };

struct request {
    char word[MAX_WORD_BYTES];
    enum kind kind;
    bool in_place;
    int rank;
    int lengths[MAX_AXES];
    fftw_r2r_kind kinds[MAX_AXES];
    int batch;
    bool interleaved; /* the batch is the fastest index, not the slowest */
    int64_t points;   /* in the whole batch */
};

bool parse_request(const char *word, struct request *request, struct error *error);

#endif
