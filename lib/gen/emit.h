/* The parts of the generator. Each writes OpenCL C that later parts call. */
#ifndef CLFFTW_GEN_EMIT_H
#define CLFFTW_GEN_EMIT_H

#include "core/kernel.h"

#include <stdio.h>

struct text {
    FILE *stream;
    int depth; /* of open braces */
};

/* Writes lines, indented by their braces. Never give it a floating-point number: the caller's
 * locale may print a comma. */
void clf_emit(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* The macros that every kernel has, and those that sheaf.cl adds. */
void clf_emit_traits(struct text *text, const struct kernel *kernel);
void clf_emit_sheaf_traits(struct text *text, const struct kernel *kernel);

/* The kernel's function, up to where `c` points to its struct call. */
void clf_emit_entry(struct text *text, const struct kernel *kernel);

/* void dft<radix>(cplx *x): a forward transform in registers. In lanes, it takes bunches. */
void clf_emit_butterfly(struct text *text, const struct kernel *kernel, int radix);

/* The kernel's body for a GPU: points in registers, exchanged through local memory. */
void clf_emit_gpu_stages(struct text *text, const struct kernel *kernel);

/* The library's text and then the user's, who may use any name that does not start with clfftw_. */
void clf_emit_with_callbacks(FILE *stream, const char *ours, const char *callbacks);

#endif
