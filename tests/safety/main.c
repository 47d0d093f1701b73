#include "settings.h"
#include "spec.h"
#include "suites.h"

#include <stdlib.h>
#include <unistd.h>

/* Only stops a hang: kernels may have to be compiled on a busy machine. */
enum { TIMEOUT_SECONDS = 300 };

static void start_afresh(void)
{
    unsetenv("CLFFTW_ROUTE");
    unsetenv("CLFFTW_LOG");
    setenv("CLFFTW_CACHE_DIR", "off", 1); /* it would hide a broken compiler, or keep its work */
    FILE *captured = tmpfile();
    ck_assert_ptr_nonnull(captured);
    ck_assert_int_eq(dup2(fileno(captured), STDERR_FILENO), STDERR_FILENO);
    fclose(captured);
}

int main(void)
{
    TCase *(*const makers[])(void) = {process_tests,    fork_tests,          stand_in_tests,
                                      plan_fault_tests, execute_fault_tests, weak_tests};
    setvbuf(stdout, NULL, _IOLBF, 0);
    settings_read();
    Suite *suite = suite_create("safety");
    for (int i = 0; i < COUNT(makers); i++) {
        TCase *tests = makers[i]();
        tcase_add_checked_fixture(tests, start_afresh, NULL);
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
