#include "gen/emit.h"

#include <stdarg.h>
#include <string.h>

enum { MAX_EMIT = 2048, INDENT = 4 };

static void emit_line(struct text *text, const char *line, int length)
{
    const bool closes = length > 0 && line[0] == '}';
    const bool opens = length > 0 && line[length - 1] == '{';
    text->depth -= closes;
    fprintf(text->stream, "%*s%.*s\n", length > 0 ? INDENT * text->depth : 0, "", length, line);
    text->depth += opens;
}

void clf_emit(struct text *text, const char *format, ...)
{
    char lines[MAX_EMIT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(lines, sizeof lines, format, arguments);
    va_end(arguments);
    for (const char *line = lines;; line++) {
        const size_t length = strcspn(line, "\n");
        emit_line(text, line, (int)length);
        line += length;
        if (*line == '\0')
            break;
    }
}
