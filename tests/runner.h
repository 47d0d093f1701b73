/* What the main functions of the Check programs share. */
#ifndef CLFFTW_TESTS_RUNNER_H
#define CLFFTW_TESTS_RUNNER_H

#include <check.h>
#include <stdlib.h>

/* Runs each test in a process of its own, after `start`, which may be NULL. The cases end at a
 * NULL. Returns the program's exit status. */
static inline int run_cases(const char *name, TCase *const cases[], void (*start)(void))
{
    /* Only stops a hang: kernels may have to be compiled on a busy machine. */
    const double timeout_seconds = 900;
    Suite *suite = suite_create(name);
    for (; *cases; cases++) {
        tcase_add_checked_fixture(*cases, start, NULL);
        tcase_set_timeout(*cases, timeout_seconds);
        suite_add_tcase(suite, *cases);
    }
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_FORK);
    srunner_run_all(runner, CK_ENV);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

#endif
