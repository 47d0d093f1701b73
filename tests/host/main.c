#include "suites.h"

#include <stdlib.h>

/* Only stops a hang: kernels may have to be compiled on a busy machine. */
enum { TIMEOUT_SECONDS = 300 };

struct problem with_rows(struct problem problem, struct dim axis, struct dim loop)
{
    struct error error;
    ck_assert_msg(clf_problem_set_layout(&problem, &axis, 1, &loop, 1, &error), "%s", error.text);
    return problem;
}

void assert_mentions(const struct error *error, const char *text)
{
    ck_assert_msg(strstr(error->text, text), "\"%s\" lacks \"%s\"", error->text, text);
}

int main(void)
{
    TCase *(*const makers[])(void) = {choice_tests, settings_tests, packing_tests,  slicing_tests,
                                      stream_tests, regions_tests,  crew_tests,     manager_tests,
                                      pool_tests,   execute_tests,  planning_tests, staging_tests,
                                      pins_tests};
    Suite *suite = suite_create("host");
    for (int i = 0; i < COUNT(makers); i++) {
        TCase *tests = makers[i]();
        tcase_set_timeout(tests, TIMEOUT_SECONDS);
        suite_add_tcase(suite, tests);
    }
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_FORK);
    srunner_run_all(runner, CK_ENV);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
