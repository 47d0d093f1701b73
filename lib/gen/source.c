#include "gen/source.h"

#include "gen/emit.h"

#include <stdlib.h>

static void emit_types(struct text *text, const struct kernel *kernel)
{
    const char *real = kernel->precision == DOUBLE ? "double" : "float";
    if (kernel->precision == DOUBLE)
        clf_emit(text, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable");
    clf_emit(text,
             "#define INLINE static inline __attribute__((always_inline))\n"
             "#define UNROLL _Pragma(\"unroll\")\n"
             "typedef %s real;\n"
             "typedef %s2 cplx;\n"
             "typedef %s idx;\n"
             "typedef u%s uidx;\n",
             real, real, kernel->wide ? "long" : "int", kernel->wide ? "long" : "int");
}

/* The twins of enum side, enum coordinate and struct geometry. */
static void emit_geometry(struct text *text, const struct kernel *kernel)
{
    clf_emit(text,
             "enum { IN, OUT, POSITION, DIGIT, REST, COORDINATES };\n"
             "struct geometry {\n"
             "long start[2][2], stride[2], length[2], sign[2];\n"
             "long lines, position_step, rest_step, digit_count, root_shift, mirror_period;\n"
             "long reals, flip;\n"
             "real scale[8 / sizeof(real)];\n"
             "long origin[COORDINATES];\n"
             "struct { long n, step[COORDINATES]; } loops[%d];\n"
             "};\n"
             "struct call {\n"
             "global const real *in, *in_imag;\n"
             "global real *out, *out_imag;\n"
             "global const cplx *roots, *chirp, *view_roots[2];\n"
             "const struct geometry *g;\n"
             "};\n",
             kernel->loop_count);
}

static void emit_arithmetic(struct text *text)
{
    clf_emit(text, "INLINE cplx conjugate(cplx a) { return (cplx)(a.x, -a.y); }\n"
                   "INLINE cplx over_i(cplx a) { return (cplx)(a.y, -a.x); }\n"
                   "INLINE cplx mul(cplx a, cplx b) {\n"
                   "return (cplx)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);\n"
                   "}\n"
                   "INLINE cplx two_level_root(const struct call *c, idx power) {\n"
                   "const int shift = (int)c->g->root_shift;\n"
                   "const idx fine = (idx)1 << shift;\n"
                   "const cplx coarse = c->roots[fine + (power >> shift)];\n"
                   "return coarse + mul(coarse, c->roots[power & (fine - 1)]);\n"
                   "}\n");
}

/* A group's spare lines repeat the last one, so only stores need to ask whether a line exists. */
static void emit_locate(struct text *text, const struct kernel *kernel)
{
    clf_emit(text, "struct line { idx at[COORDINATES]; bool exists; };\n"
                   "INLINE struct line locate(const struct call *c, idx number) {\n"
                   "struct line line;\n"
                   "line.exists = number < (idx)c->g->lines;\n"
                   "uidx left = line.exists ? number : (idx)c->g->lines - 1, i;\n"
                   "UNROLL for (int a = 0; a < COORDINATES; a++) line.at[a] = c->g->origin[a];");
    for (int loop = 0; loop < kernel->loop_count; loop++) {
        if (loop + 1 < kernel->loop_count)
            clf_emit(text, "i = left %% (uidx)c->g->loops[%d].n, left /= (uidx)c->g->loops[%d].n;",
                     loop, loop);
        else
            clf_emit(text, "i = left;");
        clf_emit(text,
                 "UNROLL for (int a = 0; a < COORDINATES; a++) "
                 "line.at[a] += (idx)i * (idx)c->g->loops[%d].step[a];",
                 loop);
    }
    clf_emit(text, "return line;\n}\n");
}

static void emit_butterflies(struct text *text, const struct kernel *kernel)
{
    bool written[MAX_RADIX + 1] = {false};
    for (int i = 0; i < kernel->shape.radix_count; i++) {
        const int radix = kernel->shape.radices[i];
        if (!written[radix])
            clf_emit_butterfly(text, kernel->precision, radix);
        written[radix] = true;
    }
}

static void emit_entry(struct text *text, const struct kernel *kernel)
{
    /* NVIDIA's compiler ignores a limit on registers if it is told the group's size. */
    if (kernel->shape.register_limit == 0)
        clf_emit(text, "__attribute__((reqd_work_group_size(%d, 1, 1)))", kernel->shape.group_size);
    clf_emit(text,
             "kernel void " KERNEL_NAME "(\n"
             "global const real *in, global const real *in_imag,\n"
             "global real *out, global real *out_imag,\n"
             "global const cplx *restrict twiddles, global const cplx *restrict mirror_twiddles,\n"
             "global const cplx *restrict roots, global const cplx *restrict digit_roots,\n"
             "global const cplx *restrict chirp, global const cplx *restrict spectrum,\n"
             "global const cplx *restrict in_roots, global const cplx *restrict out_roots,\n"
             "const struct geometry g) {\n"
             "const struct call call = {in + g.start[IN][0], in_imag + g.start[IN][1],\n"
             "    out + g.start[OUT][0], out_imag + g.start[OUT][1], roots, chirp,\n"
             "    {in_roots, out_roots}, &g};\n"
             "const struct call *c = &call;");
    clf_emit_gpu_stages(text, kernel);
    clf_emit(text, "}");
}

char *clf_generate(const struct kernel *kernel)
{
    char *source = NULL;
    size_t size = 0;
    struct text text = {.stream = open_memstream(&source, &size)};
    if (!text.stream)
        return NULL;
    emit_types(&text, kernel);
    emit_geometry(&text, kernel);
    emit_arithmetic(&text);
    emit_locate(&text, kernel);
    clf_emit_maps(&text, kernel);
    emit_butterflies(&text, kernel);
    emit_entry(&text, kernel);
    const bool failed = ferror(text.stream);
    if (fclose(text.stream) == 0 && !failed)
        return source;
    free(source);
    return NULL;
}
