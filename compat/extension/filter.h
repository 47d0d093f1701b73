/* The geometry of a convolution: its periods, and where the filter lies in them. No OpenCL. */
#ifndef CLFFTW_COMPAT_EXTENSION_FILTER_H
#define CLFFTW_COMPAT_EXTENSION_FILTER_H

#include "core/problem.h"

#include <clfftw.h>

struct convolution {
    enum precision precision;
    bool is_real, is_circular, correlates;
    int rank;
    struct filter_axis {
        int64_t n, m, outputs; /* lengths of the input, the filter and the output */
        int64_t start;         /* of the output, in the full convolution */
        int64_t period;
    } axes[MAX_FILTER_RANK];
};

/* Sets the rank and the axes. The other fields must be set already. */
bool clf_convolution_lay_out(struct convolution *convolution, clfftw_boundary boundary, int rank,
                             const size_t *n, const size_t *m, struct error *error);

bool clf_convolution_problem(const struct convolution *convolution, size_t batch,
                             struct problem *problem, struct error *error);

enum { MAX_LOADER_BYTES = 2048 };

/* A forward transform at the periods, whose load callback lays the filter out. */
void clf_preparation_problem(const struct convolution *convolution, struct problem *problem,
                             char loader[MAX_LOADER_BYTES]);

size_t clf_filter_element_bytes(const struct convolution *convolution);
size_t clf_filter_bytes(const struct convolution *convolution);

#endif
