/* Reading environment variables as people type them. */
#ifndef CLFFTW_CORE_ENVIRONMENT_H
#define CLFFTW_CORE_ENVIRONMENT_H

#include "core/error.h"

#include <stdbool.h>
#include <stddef.h>

/* A variable that names a file or folder, without the white space around it and with a leading "~/"
 * expanded. Release it with free. NULL if it is blank, or if the process has privileges that its
 * user lacks. */
char *clf_path_setting(const char *name);

/* The form in which other settings are compared: lower case, with no white space. NULL is empty. */
void clf_settings_fold(const char *text, char *folded, size_t size);

/* Whether a setting is one of the words that people use to turn a thing off. */
bool clf_means_off(const char *text);

/* Reads a variable that must be unset, "auto" or `word`. */
bool clf_auto_or(const char *name, const char *word, bool *is_word, struct error *error);

#endif
