#include "gen/source.h"

#include "gen/emit.h"

#include <stdlib.h>
#include <string.h>

/* The build turns each .cl file into a list of lines. */
static const char *const prelude[] = {
#include "gen/prelude.cl.inc"
};
static const char *const memory[] = {
#include "gen/memory.cl.inc"
};
static const char *const views[] = {
#include "gen/views.cl.inc"
};
static const char *const maps[] = {
#include "gen/maps.cl.inc"
};
static const char *const product[] = {
#include "gen/product.cl.inc"
};
static const char *const sheaf[] = {
#include "gen/sheaf.cl.inc"
};
static const char *const ahead[] = {
#include "gen/ahead.cl.inc"
};
static const char *const lanes[] = {
#include "gen/lanes.cl.inc"
};
static const char *const cpu_driver[] = {
#include "gen/cpu_views.cl.inc"

#include "gen/views.cl.inc" // NOLINT(readability-duplicate-include): again, for bunches

#include "gen/cpu_stages.cl.inc"

#include "gen/cpu_maps.cl.inc"

#include "gen/cpu.cl.inc"
};
static const char *const general_driver[] = {
#include "gen/general.cl.inc"
};

#define EMIT_FILE(text, lines)                                                                     \
    for (size_t i = 0; i < sizeof(lines) / sizeof *(lines); i++)                                   \
    fputs((lines)[i], (text)->stream)

static void emit_types(struct text *text, const struct kernel *kernel)
{
    const char *real = kernel->precision == DOUBLE ? "double" : "float";
    const char *index = kernel->wide || kernel->general || kernel->in_lanes ? "long" : "int";
    if (kernel->precision == DOUBLE)
        clf_emit(text, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable");
    clf_emit(text, "typedef %s real;\ntypedef %s2 cplx;\ntypedef %s idx;\ntypedef u%s uidx;\n",
             real, real, index, index);
}

static void emit_butterflies(struct text *text, const struct kernel *kernel, const int *radices,
                             int count)
{
    bool written[MAX_RADIX + 1] = {false};
    for (int i = 0; i < count; i++) {
        if (!written[radices[i]])
            clf_emit_butterfly(text, kernel, radices[i]);
        written[radices[i]] = true;
    }
}

/* For a driver whose radices are arguments: it has a stage for each of these, and sums for others.
 */
static void emit_radices(struct text *text, const struct kernel *kernel, const int *radices,
                         int count)
{
    emit_butterflies(text, kernel, radices, count);
    clf_emit(text, "#define FOR_RADICES(DO) \\");
    for (int i = 0; i < count; i++)
        clf_emit(text, "DO(%d)%s", radices[i], i + 1 < count ? " \\" : "");
}

static void emit_specialised(struct text *text, const struct kernel *kernel)
{
    int radices[2 + MAX_RADICES] = {clf_sheaf_radix(kernel, 0), clf_sheaf_radix(kernel, 1)};
    memcpy(radices + 2, kernel->shape.radices, sizeof kernel->shape.radices);
    emit_butterflies(text, kernel, radices, 2 + kernel->shape.radix_count);
    clf_emit_sheaf_traits(text, kernel);
    EMIT_FILE(text, sheaf);
    if (kernel->elements_ahead > 0) {
        clf_emit(text, "#define ELEMENTS_AHEAD %d", kernel->elements_ahead);
        EMIT_FILE(text, ahead);
    }
    clf_emit_entry(text, kernel);
    clf_emit_gpu_stages(text, kernel);
    clf_emit(text, "}");
}

static void emit_general(struct text *text, const struct kernel *kernel)
{
    static const int radices[] = {2, 3, 4, 5, 7, 8};
    const int points = kernel->shape.exchange_points;
    emit_radices(text, kernel, radices, sizeof radices / sizeof *radices);
    EMIT_FILE(text, general_driver);
    clf_emit_entry(text, kernel);
    clf_emit(text,
             "local cplx points[%d];\nrun_pass(c, points, points + %d, twiddles, spectrum);\n}",
             points, points / 2);
}

static void emit_for_cpu(struct text *text, const struct kernel *kernel)
{
    static const int radices[] = {2, 3, 4, 5, 7, 8, 9};
    const char *real = kernel->precision == DOUBLE ? "double" : "float";
    const int count = clf_lanes(kernel->precision);
    clf_emit(text, "typedef %s%d lanes;\ntypedef %s%d bunch;", real, count, real, 2 * count);
    clf_emit(text,
             "#define LANES %d\n#define MAX_TILE %d\n#define MAX_RADICES %d\n"
             "#define MAX_PRIME_RADIX %d\n#define MAY_MIRROR %d",
             count, count * MAX_BUNCHES, MAX_RADICES, MAX_PRIME_RADIX,
             kernel->general || kernel->convolves);
    EMIT_FILE(text, lanes);
    emit_radices(text, kernel, radices, sizeof radices / sizeof *radices);
    EMIT_FILE(text, cpu_driver);
    clf_emit_entry(text, kernel);
    clf_emit(text, "run_pass(c, points, twiddles, spectrum);\n}");
}

/* Closes a stream of open_memstream's, and returns its text or NULL. */
static char *finish(FILE *stream, char *const *source)
{
    const bool failed = ferror(stream);
    if (fclose(stream) == 0 && !failed)
        return *source;
    free(*source);
    return NULL;
}

static char *generate_ours(const struct kernel *kernel)
{
    char *source = NULL;
    size_t size = 0;
    struct text text = {.stream = open_memstream(&source, &size)};
    if (!text.stream)
        return NULL;
    emit_types(&text, kernel);
    clf_emit_traits(&text, kernel);
    EMIT_FILE(&text, prelude);
    EMIT_FILE(&text, memory);
    EMIT_FILE(&text, views);
    EMIT_FILE(&text, maps);
    EMIT_FILE(&text, product);
    (kernel->in_lanes  ? emit_for_cpu
     : kernel->general ? emit_general
                       : emit_specialised)(&text, kernel);
    return finish(text.stream, &source);
}

char *clf_generate(const struct kernel *kernel)
{
    char *ours = generate_ours(kernel);
    if (!ours || !kernel->callbacks)
        return ours;
    char *source = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&source, &size);
    if (stream)
        clf_emit_with_callbacks(stream, ours, kernel->callbacks);
    free(ours);
    return stream ? finish(stream, &source) : NULL;
}
