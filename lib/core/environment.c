#include "core/environment.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"

char *clf_path_setting(const char *name)
{
    const char *value = secure_getenv(name);
    if (!value)
        return NULL;
    value += strspn(value, BLANKS);
    int length = (int)strlen(value);
    while (length > 0 && strchr(BLANKS, value[length - 1]))
        length--;
    const char *home = secure_getenv("HOME");
    const bool is_at_home = home && strncmp(value, "~/", 2) == 0;
    char *path;
    if (length == 0 || asprintf(&path, "%s%.*s", is_at_home ? home : "", length - is_at_home,
                                value + is_at_home) < 0)
        return NULL;
    return path;
}

/* Avoids tolower, which follows the program's locale. */
void clf_settings_fold(const char *text, char *folded, size_t size)
{
    size_t used = 0;
    for (; text && *text && used + 1 < size; text++)
        if (!strchr(BLANKS, *text))
            folded[used++] = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
    folded[used] = '\0';
}

bool clf_auto_or(const char *name, const char *word, bool *is_word, struct error *error)
{
    char value[64];
    clf_settings_fold(getenv(name), value, sizeof value);
    *is_word = strcmp(value, word) == 0;
    return !*value || *is_word || strcmp(value, "auto") == 0 ||
           clf_fail(error, "%s is \"%s\"; it must be auto or %s", name, value, word);
}

bool clf_means_off(const char *text)
{
    static const char *const words[] = {"off", "none", "no", "false", "0"};
    char word[8];
    clf_settings_fold(text, word, sizeof word);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strcmp(word, words[i]) == 0)
            return true;
    return false;
}
