#include "spec.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static const char *const precisions[] = {"f", "d"};
static const char *const kinds[] = {"fwd", "bwd", "r2c", "c2r"};
static const char *const places[] = {"out", "in", "crossed"};
static const char *const forms[] = {"guru64", "guru", "many", "many-plain", "basic", "sized"};
static const char *const options[] = {"split",  "unaligned", "new",    "moved",
                                      "pinned", "buffers",   "loaded", "stored"};
static const char *const efforts[] = {"estimate", "first", "measure", "patient"};

const char *const spec_r2r_names[R2R_KINDS] = {
    [FFTW_R2HC] = "r2hc",    [FFTW_HC2R] = "hc2r",    [FFTW_DHT] = "dht",
    [FFTW_REDFT00] = "dct1", [FFTW_REDFT10] = "dct2", [FFTW_REDFT01] = "dct3",
    [FFTW_REDFT11] = "dct4", [FFTW_RODFT00] = "dst1", [FFTW_RODFT10] = "dst2",
    [FFTW_RODFT01] = "dst3", [FFTW_RODFT11] = "dst4"};

ptrdiff_t spec_length(const struct spec *spec, enum spec_side side, int axis)
{
    const bool halved = spec_is_real(spec) && spec_parts(spec, side) == 2 && spec->rank > 0 &&
                        axis == spec_axis_count(spec) - 1;
    return halved ? spec->axes[axis].n / 2 + 1 : spec->axes[axis].n;
}

ptrdiff_t spec_elements(const struct spec *spec, enum spec_side side)
{
    ptrdiff_t count = 1;
    for (int i = 0; i < spec_axis_count(spec); i++)
        count *= spec_length(spec, side, i);
    return count;
}

ptrdiff_t spec_points(const struct spec *spec)
{
    ptrdiff_t points = 1;
    for (int i = spec->loop_rank; i < spec_axis_count(spec); i++)
        points *= spec->axes[i].n;
    return points;
}

ptrdiff_t spec_locate(const struct spec *spec, enum spec_side side, ptrdiff_t element,
                      int64_t index[MAX_AXES])
{
    ptrdiff_t offset = 0;
    for (int i = spec_axis_count(spec) - 1; i >= 0; i--) {
        const ptrdiff_t length = spec_length(spec, side, i);
        index[i] = element % length;
        element /= length;
        offset += index[i] * spec->axes[i].stride[side];
    }
    return offset * spec_unit(spec, side);
}

ptrdiff_t spec_offset(const struct spec *spec, enum spec_side side, ptrdiff_t element)
{
    int64_t index[MAX_AXES];
    return spec_locate(spec, side, element, index);
}

/* Row-major, with FFTW's padding for real rows in place. */
static void make_contiguous(struct spec *spec)
{
    const int last = spec_axis_count(spec) - 1;
    for (enum spec_side side = IN; side <= OUT; side++) {
        const bool padded = spec->place == SAME && spec_is_real(spec) &&
                            spec_parts(spec, side) == 1 && spec->rank > 0;
        ptrdiff_t stride = 1;
        for (int i = last; i >= 0; i--) {
            spec->axes[i].stride[side] = stride;
            const ptrdiff_t length = spec_length(spec, side, i);
            stride *= padded && i == last ? 2 * (length / 2 + 1) : length;
        }
    }
}

static int index_of(const char *word, const char *const *words, int count)
{
    for (int i = 0; i < count; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    return -1;
}

/* Appends a list to the axes, counting it in `rank`, which is one of the spec's two. */
static bool parse_axes(struct spec *spec, char *list, int *rank)
{
    if (strcmp(list, "-") == 0)
        return true;
    for (const char *item = strsep(&list, ","); item; item = strsep(&list, ",")) {
        if (spec_axis_count(spec) == MAX_AXES)
            return false;
        struct axis *axis = &spec->axes[spec_axis_count(spec)];
        char *end = NULL;
        axis->n = strtoll(item, &end, 10);
        for (enum spec_side side = IN; side <= OUT && *end == ':'; side++)
            axis->stride[side] = strtoll(end + 1, &end, 10);
        if (end == item || *end)
            return false;
        ++*rank;
    }
    return true;
}

/* Needs the rank. The list has an r2r kind for each axis, or one kind for them all. */
static bool parse_kinds(struct spec *spec, char *list)
{
    const int kind = index_of(list, kinds, COUNT(kinds));
    spec->kind = kind < 0 ? R2R : (enum spec_kind)kind;
    if (spec->kind != R2R)
        return true;
    int count = 0;
    for (const char *item = strsep(&list, ","); item; item = strsep(&list, ",")) {
        const int r2r = index_of(item, spec_r2r_names, R2R_KINDS);
        if (r2r < 0 || count == MAX_AXES)
            return false;
        for (int i = count++; i < MAX_AXES; i++)
            spec->r2r[i] = (fftw_r2r_kind)r2r;
    }
    return count == 1 || count == spec->rank;
}

static bool parse_options(struct spec *spec, const char *text)
{
    char word[16];
    for (int used = 0; sscanf(text, "%15s%n", word, &used) == 1; text += used) {
        const int form = index_of(word, forms, COUNT(forms));
        const int option = index_of(word, options, COUNT(options));
        const int effort = index_of(word, efforts, COUNT(efforts));
        if (form >= 0)
            spec->form = (enum spec_form)form;
        else if (effort >= 0)
            spec->effort = (enum spec_effort)effort;
        else if (option >= 0)
            spec->options |= 1U << option;
        else
            return false;
    }
    return spec->kind != R2R || !((spec->options & SPLIT) || spec->place == CROSSED);
}

static bool parse(struct spec *spec, const char *text)
{
    char words[2][16], kind[SPEC_TEXT], dims[SPEC_TEXT], loops[SPEC_TEXT];
    int used = 0;
    if (sscanf(text, "%15s %1023s %1023s %1023s %15s%n", words[0], kind, dims, loops, words[1],
               &used) != 5)
        return false;
    const int precision = index_of(words[0], precisions, COUNT(precisions));
    const int place = index_of(words[1], places, COUNT(places));
    if (precision < 0 || place < 0)
        return false;
    *spec = (struct spec){.is_double = precision, .place = (enum spec_place)place};
    if (!parse_axes(spec, loops, &spec->loop_rank) || !parse_axes(spec, dims, &spec->rank) ||
        !parse_kinds(spec, kind))
        return false;
    if (!strchr(text, ':'))
        make_contiguous(spec);
    return parse_options(spec, text + used);
}

struct spec spec_parse(const char *format, ...)
{
    char text[SPEC_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    struct spec spec;
    if (!parse(&spec, text)) {
        fprintf(stderr, "\"%s\" is not a problem; docs/testing.md gives the syntax\n", text);
        exit(EXIT_FAILURE);
    }
    return spec;
}

static void print_axes(FILE *stream, const struct axis *axes, int count)
{
    fputs(count ? "" : " -", stream);
    for (int i = 0; i < count; i++)
        fprintf(stream, "%c%td:%td:%td", i ? ',' : ' ', axes[i].n, axes[i].stride[IN],
                axes[i].stride[OUT]);
}

void spec_format(const struct spec *spec, char text[SPEC_TEXT])
{
    FILE *stream = fmemopen(text, SPEC_TEXT, "w");
    fprintf(stream, "%s %s", precisions[spec->is_double],
            spec->kind == R2R ? spec_r2r_names[spec->r2r[0]] : kinds[spec->kind]);
    for (int i = 1; i < spec->rank && spec->kind == R2R; i++)
        fprintf(stream, ",%s", spec_r2r_names[spec->r2r[i]]);
    print_axes(stream, spec->axes + spec->loop_rank, spec->rank);
    print_axes(stream, spec->axes, spec->loop_rank);
    fprintf(stream, " %s", places[spec->place]);
    if (spec->form != GURU64)
        fprintf(stream, " %s", forms[spec->form]);
    for (int i = 0; i < COUNT(options); i++)
        if (spec->options & 1U << i)
            fprintf(stream, " %s", options[i]);
    if (spec->effort != ESTIMATED)
        fprintf(stream, " %s", efforts[spec->effort]);
    fclose(stream);
}
