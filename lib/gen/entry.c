/* A kernel's arguments, and the start of its function. */
#include "gen/emit.h"
#include "gen/source.h"

bool clf_takes_argument(const struct kernel *kernel, enum argument argument)
{
    if (argument < ARGUMENT_TABLES)
        return argument % 2 == REAL_PART || kernel->general ||
               kernel->maps[argument / 2].storage == PLANAR;
    if (argument < ARGUMENT_GEOMETRY)
        return kernel->slots >> (argument - ARGUMENT_TABLES) & 1;
    if (argument == ARGUMENT_POINTS)
        return kernel->in_lanes;
    if (argument == ARGUMENT_TRAITS)
        return kernel->general || kernel->in_lanes;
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
    [ARGUMENT_POINTS] = "local bunch *points",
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

void clf_emit_entry(struct text *text, const struct kernel *kernel)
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
             clf_takes_argument(kernel, ARGUMENT_TRAITS) ? "traits.at" : "0");
    if (clf_kernel_has_extras(kernel))
        emit_extras(text);
}
