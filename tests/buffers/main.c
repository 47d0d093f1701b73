#include "rig.h"

#include <stdlib.h>

int main(void)
{
    TCase *(*const makers[])(void) = {transform_tests, refusal_tests,  ordering_tests,
                                      object_tests,    callback_tests, convolution_tests,
                                      absurd_tests};
    Suite *suite = suite_create("buffers");
    for (int i = 0; i < COUNT(makers); i++)
        suite_add_tcase(suite, makers[i]());
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_FORK);
    srunner_run_all(runner, CK_ENV);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
