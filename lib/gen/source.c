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
static const char *const general_driver[] = {
#include "gen/general.cl.inc"
};

#define EMIT_FILE(text, lines)                                                                     \
    for (size_t i = 0; i < sizeof(lines) / sizeof *(lines); i++)                                   \
    fputs((lines)[i], (text)->stream)

struct trait {
    const char *name;
    int value;
};

struct traits {
    struct trait at[TRAIT_COUNT];
};

/* What the .cl files ask about a kernel. */
static struct traits traits_of(const struct kernel *kernel)
{
    const struct map *in = &kernel->maps[INPUT];
    const struct map *out = &kernel->maps[OUTPUT];
    return (struct traits){{
        // clang-format off
        {"IN_STORAGE", (int)in->storage},  {"OUT_STORAGE", (int)out->storage},
        {"IN_VIEW", (int)in->view},        {"OUT_VIEW", (int)out->view},
        {"IN_PACKING", (int)in->packing},  {"OUT_PACKING", (int)out->packing},
        {"IN_CONTIGUOUS", in->contiguous}, {"OUT_CONTIGUOUS", out->contiguous},
        {"IN_BY_COLUMN", in->by_column},   {"OUT_BY_COLUMN", out->by_column},
        {"IN_PARTIAL", in->partial},       {"OUT_PARTIAL", out->partial},
        {"IN_BOUNDED", in->bounded},       {"OUT_BOUNDED", out->bounded},
        {"IN_CHIRPED", in->chirped},       {"OUT_CHIRPED", out->chirped},
        // clang-format on
        {"LENGTH", kernel->length},
        {"TILE", kernel->shape.tile},
        {"LOOP_COUNT", kernel->loop_count},
        {"TRANSFORMS", kernel->copies ? 0 : 1 + kernel->convolves},
        {"TWIDDLED", kernel->twiddled},
        {"SCALED", kernel->scaled},
    }};
}

void clf_trait_values(const struct kernel *kernel, int32_t values[TRAIT_COUNT])
{
    const struct traits traits = traits_of(kernel);
    for (int i = 0; i < TRAIT_COUNT; i++)
        values[i] = traits.at[i].value;
}

/* This is all that makes the shared code specialised or general. */
static void emit_traits(struct text *text, const struct kernel *kernel)
{
    const struct traits traits = traits_of(kernel);
    for (int i = 0; i < TRAIT_COUNT; i++)
        if (kernel->general)
            clf_emit(text, "#define %s c->traits[%d]", traits.at[i].name, i);
        else
            clf_emit(text, "#define %s %d", traits.at[i].name, traits.at[i].value);
    clf_emit(text, "#define LOOP_ROOM %d\n#define GROUP %d\nstruct traits { int at[%d]; };\n",
             clf_loop_room(kernel), kernel->shape.group_size, TRAIT_COUNT);
}

/* These are constants in a general kernel too, which has none of what they describe. */
static void emit_extra_traits(struct text *text, const struct kernel *kernel)
{
    for (enum side side = INPUT; side <= OUTPUT; side++) {
        const char *name = side == INPUT ? "IN" : "OUT";
        const struct map *map = &kernel->maps[side];
        const enum callee callee = map->callee;
        clf_emit(text, "#define %s_CALLEE %d\n#define %s_VALUE %s", name, callee, name,
                 callee == CALLS_WITH_REALS ? "real" : "cplx");
        clf_emit(text, "#define %s_PARKED %d\n#define %s_PITCH %d\n#define %s_SLOT_STEP %d", name,
                 map->parked, name, kernel->shape.pitches[side], name,
                 map->parked && map->by_column ? clf_kernel_width(kernel) : 1);
    }
    clf_emit(text, "#define FACTORS %d\n#define PERMUTED %d\n", kernel->factors,
             kernel->maps[INPUT].permuted);
}

static int sheaf_radix(const struct kernel *kernel, int step)
{
    const int first = kernel->sheaf.lines > 0 ? kernel->shape.sheaf_radix : 1;
    return step == 0 ? first : clf_sheaf_lines(kernel) / first;
}

static void emit_sheaf_traits(struct text *text, const struct kernel *kernel)
{
    const struct sheaf *across = &kernel->sheaf;
    clf_emit(text,
             "#define SHEAF %d\n#define WIDTH %d\n#define SHEAF_SIDE %s\n#define SHEAF_TWIDDLED %d",
             clf_sheaf_lines(kernel), clf_kernel_width(kernel),
             across->side == INPUT ? "IN" : "OUT", across->twiddled);
    clf_emit(text, "#define IN_STAYS %d\n#define OUT_STAYS %d",
             clf_stays_with_a_sheaf(kernel, INPUT), clf_stays_with_a_sheaf(kernel, OUTPUT));
    for (int i = 0; i < 2; i++)
        clf_emit(text, "#define SHEAF_RADIX_%d %d\n#define SHEAF_DFT_%d dft%d", i,
                 sheaf_radix(kernel, i), i, sheaf_radix(kernel, i));
}

static void emit_types(struct text *text, const struct kernel *kernel)
{
    const char *real = kernel->precision == DOUBLE ? "double" : "float";
    const char *index = kernel->wide || kernel->general ? "long" : "int";
    if (kernel->precision == DOUBLE)
        clf_emit(text, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable");
    clf_emit(text, "typedef %s real;\ntypedef %s2 cplx;\ntypedef %s idx;\ntypedef u%s uidx;\n",
             real, real, index, index);
}

static void emit_butterflies(struct text *text, enum precision precision, const int *radices,
                             int count)
{
    bool written[MAX_RADIX + 1] = {false};
    for (int i = 0; i < count; i++) {
        if (!written[radices[i]])
            clf_emit_butterfly(text, precision, radices[i]);
        written[radices[i]] = true;
    }
}

bool clf_takes_argument(const struct kernel *kernel, enum argument argument)
{
    if (argument < ARGUMENT_TABLES)
        return argument % 2 == REAL_PART || kernel->general ||
               kernel->maps[argument / 2].storage == PLANAR;
    if (argument < ARGUMENT_GEOMETRY)
        return kernel->slots >> (argument - ARGUMENT_TABLES) & 1;
    if (argument == ARGUMENT_TRAITS)
        return kernel->general;
    return argument == ARGUMENT_GEOMETRY || clf_kernel_has_extras(kernel);
}

#define TABLE(slot, name) [ARGUMENT_TABLES + (slot)] = "global const cplx *restrict " name

static const char *const parameters[ARGUMENT_COUNT] = {
    "global const real *in",
    "global const real *in_imag",
    "global real *out",
    "global real *out_imag",
    TABLE(SLOT_TWIDDLES, "twiddles"),
    TABLE(SLOT_MIRROR_TWIDDLES, "mirror_twiddles"),
    TABLE(SLOT_ROOTS, "roots"),
    TABLE(SLOT_DIGIT_ROOTS, "digit_roots"),
    TABLE(SLOT_CHIRP, "chirp"),
    TABLE(SLOT_SPECTRUM, "spectrum"),
    TABLE(SLOT_INPUT_ROOTS, "in_roots"),
    TABLE(SLOT_OUTPUT_ROOTS, "out_roots"),
    [ARGUMENT_TABLES + SLOT_ORDER] = "global const ushort *restrict order",
    [ARGUMENT_GEOMETRY] = "const struct geometry g",
    [ARGUMENT_TRAITS] = "const struct traits traits",
    [ARGUMENT_USER] = "global char *user",
    [ARGUMENT_EXTRAS] = "const struct extras extras",
};

/* The buffers that a kernel does not take are null variables, for the shared code to name. */
static void emit_parameters(struct text *text, const struct kernel *kernel)
{
    for (enum argument argument = 0; argument < ARGUMENT_COUNT; argument++)
        if (clf_takes_argument(kernel, argument))
            clf_emit(text, "  %s %s", argument == 0 ? " " : ",", parameters[argument]);
    clf_emit(text, ") {");
    for (enum argument argument = 0; argument < ARGUMENT_GEOMETRY; argument++)
        if (!clf_takes_argument(kernel, argument))
            clf_emit(text, "%s = 0;", parameters[argument]);
    if (clf_input_can_be_implied(kernel))
        clf_emit(text, "in = in ? in : out;");
}

static void emit_extras(struct text *text)
{
    clf_emit(text, "call.called[IN] = (global char *)in + extras.called[IN];\n"
                   "call.called[OUT] = (global char *)out + extras.called[OUT];\n"
                   "call.user = user + extras.user;\n"
                   "spectrum += extras.spectrum / sizeof(cplx);");
}

static void open_entry(struct text *text, const struct kernel *kernel)
{
    /* NVIDIA's compiler ignores a limit on registers if it is told the group's size. */
    if (kernel->shape.register_limit == 0)
        clf_emit(text, "__attribute__((reqd_work_group_size(GROUP, 1, 1)))");
    clf_emit(text, "kernel void " KERNEL_NAME "(");
    emit_parameters(text, kernel);
    clf_emit(text,
             "struct call call = {in + g.start[IN][0], in_imag + g.start[IN][1],\n"
             "    out + g.start[OUT][0], out_imag + g.start[OUT][1], roots, chirp,\n"
             "    {in_roots, out_roots}, digit_roots, order, &g, %s};\n"
             "const struct call *c = &call;",
             kernel->general ? "traits.at" : "0");
    if (clf_kernel_has_extras(kernel))
        emit_extras(text);
}

static void emit_specialised(struct text *text, const struct kernel *kernel)
{
    int radices[2 + MAX_RADICES] = {sheaf_radix(kernel, 0), sheaf_radix(kernel, 1)};
    memcpy(radices + 2, kernel->shape.radices, sizeof kernel->shape.radices);
    emit_butterflies(text, kernel->precision, radices, 2 + kernel->shape.radix_count);
    emit_sheaf_traits(text, kernel);
    EMIT_FILE(text, sheaf);
    if (kernel->elements_ahead > 0) {
        clf_emit(text, "#define ELEMENTS_AHEAD %d", kernel->elements_ahead);
        EMIT_FILE(text, ahead);
    }
    open_entry(text, kernel);
    clf_emit_gpu_stages(text, kernel);
    clf_emit(text, "}");
}

static void emit_general(struct text *text, const struct kernel *kernel)
{
    static const int radices[] = {2, 3, 4, 5, 7, 8};
    const int points = kernel->shape.exchange_points;
    emit_butterflies(text, kernel->precision, radices, sizeof radices / sizeof *radices);
    EMIT_FILE(text, general_driver);
    open_entry(text, kernel);
    clf_emit(text,
             "local cplx points[%d];\nrun_pass(c, points, points + %d, twiddles, spectrum);\n}",
             points, points / 2);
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
    emit_traits(&text, kernel);
    emit_extra_traits(&text, kernel);
    EMIT_FILE(&text, prelude);
    EMIT_FILE(&text, memory);
    EMIT_FILE(&text, views);
    EMIT_FILE(&text, maps);
    EMIT_FILE(&text, product);
    (kernel->general ? emit_general : emit_specialised)(&text, kernel);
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
