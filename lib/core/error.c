#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

bool clf_fail(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    return false;
}

bool clf_logging(void)
{
    static const char *const negatives[] = {"0", "no", "off", "false"};
    const char *setting = getenv("CLFFTW_LOG");
    char word[8];
    if (!setting || sscanf(setting, "%7s", word) != 1)
        return false;
    for (size_t i = 0; i < sizeof negatives / sizeof *negatives; i++)
        if (strcasecmp(word, negatives[i]) == 0)
            return false;
    return true;
}

void clf_log(const char *format, ...)
{
    if (!clf_logging())
        return;
    va_list arguments;
    va_start(arguments, format);
    flockfile(stderr);
    fputs("clfftw: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    funlockfile(stderr);
    va_end(arguments);
}
