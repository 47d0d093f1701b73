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

/* void dft<radix>(cplx *x): a forward transform in registers. */
void clf_emit_butterfly(struct text *text, enum precision precision, int radix);

/* cplx load(call, line, k) and void store(call, line, k, value). For a store that is folded by a
 * stage, unchirp(call, k, value) and store_pair(call, line, k, value, partner). */
void clf_emit_maps(struct text *text, const struct kernel *kernel);

/* The inside of a map's innermost functions, where it has a view. The macros come first. */
void clf_emit_view_macros(struct text *text, const struct kernel *kernel);
void clf_emit_view_load(struct text *text, enum view view);
void clf_emit_view_store(struct text *text, enum view view);

/* The kernel's body for a GPU: points in registers, exchanged through local memory. */
void clf_emit_gpu_stages(struct text *text, const struct kernel *kernel);

#endif
