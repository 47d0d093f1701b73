/* The tests of the kernel cache. Each runs in a process of its own, in an empty folder. */
#ifndef CLFFTW_TESTS_CACHE_SUITES_H
#define CLFFTW_TESTS_CACHE_SUITES_H

#include <check.h>
#include <stdbool.h>

TCase *file_tests(void);
TCase *kernel_tests(void);

/* How many paths match a shell pattern. */
int count_files(const char *pattern);

/* The one path that matches, until the next call. */
const char *only_file(const char *pattern);

#endif
