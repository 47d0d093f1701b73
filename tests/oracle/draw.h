/* Seeded random problems: any rank, loops, order, gaps, direction and placement. */
#ifndef CLFFTW_ORACLE_DRAW_H
#define CLFFTW_ORACLE_DRAW_H

#include "spec.h"

/* What a family of random problems draws from. */
struct palette {
    int first_stream;
    const int *lengths;
    int length_count;
    int max_rank, max_loop_rank, max_loop;
    ptrdiff_t max_points;
    bool is_r2r;
    const fftw_r2r_kind *kinds; /* one for each length, so that kernels recur; NULL for any */
};

struct spec draw_problem(const struct palette *palette, int index);

#endif
