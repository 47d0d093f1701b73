/* Joins the user's source to a kernel's. Theirs comes last, so that its macros cannot reach ours.
 * Before it, our macros are undefined, and macros have given our other global names a prefix. */
#include "gen/emit.h"

#include <string.h>

static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Moves past a comment or a directive, if one starts here. */
static const char *skip_non_code(const char *at)
{
    if (starts_with(at, "/*"))
        return strstr(at, "*/") + 2;
    if (*at == '#')
        do
            at = strchr(at + 1, '\n');
        while (at[-1] == '\\');
    return at;
}

/* At file scope, that is a name before one of "({;", or any name in an enum. */
static void for_each_global(FILE *stream, const char *at,
                            void (*visit)(FILE *, int length, const char *name))
{
    int depth = 0;
    bool in_enum = false;
    while (*(at = skip_non_code(at))) {
        const int length = (int)strspn(at, letters);
        if (length == 0) {
            depth += (*at == '(' || *at == '{') - (*at == ')' || *at == '}');
            in_enum &= *at++ != '}';
            continue;
        }
        const bool is_declared = depth == 0 && strchr("({;", at[length + (at[length] == ' ')]);
        if (starts_with(at, "enum {"))
            in_enum = true;
        else if ((in_enum || is_declared) && !starts_with(at, "__") && !starts_with(at, "clfftw_"))
            visit(stream, length, at);
        at += length;
    }
}

static void add_prefix(FILE *stream, int length, const char *name)
{
    fprintf(stream, "#define %.*s clfftw_own_%.*s\n", length, name, length, name);
}

static void undefine(FILE *stream, int length, const char *name)
{
    fprintf(stream, "#undef %.*s\n", length, name);
}

void clf_emit_with_callbacks(FILE *stream, const char *ours, const char *callbacks)
{
    static const char define[] = "#define ";
    for_each_global(stream, ours, add_prefix);
    fputs(ours, stream);
    for_each_global(stream, ours, undefine);
    for (const char *at = strstr(ours, define); at; at = strstr(at, define)) {
        at += strlen(define);
        undefine(stream, (int)strspn(at, letters), at);
    }
    fputs(callbacks, stream);
}
