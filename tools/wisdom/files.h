/* The files that clfftw-wisdom reads and writes. Each function exits with a message on failure. */
#ifndef CLFFTW_WISDOM_FILES_H
#define CLFFTW_WISDOM_FILES_H

#include "core/problem.h"

/* Also marks in `precisions` those that the file has wisdom for. */
void load_wisdom(const char *path, bool precisions[DOUBLE + 1]);

/* Loads a regular file, and replaces it in one step with all that is known, or creates it. Runs
 * that share the file take turns. */
void merge_wisdom(const char *path, bool precisions[DOUBLE + 1]);

/* For what cannot be replaced, such as a pipe. A NULL path is standard output. */
void print_wisdom(const char *path, const bool precisions[DOUBLE + 1]);

#endif
