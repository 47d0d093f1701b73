/* The Fortran 77 subroutines in a process where the real FFTW comes first in every lookup. */
#include <check.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { N = 4, EXIT_SKIP = 77, TIMEOUT_SECONDS = 600 };

static const char ours_path[] = "../../compat/.libs/libclfftw.so";
static void *fftw, *ours;
static double in[N][2], out[N][2];

static void load_both(void)
{
    fftw = dlopen("libfftw3.so.3", RTLD_NOW | RTLD_GLOBAL);
    ck_assert_msg(fftw, "%s", dlerror());
    ours = dlopen(ours_path, RTLD_NOW | RTLD_LOCAL);
    ck_assert_msg(ours, "%s", dlerror());
}

static void find(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);
    ck_assert_msg(address, "%s", dlerror());
    memcpy(function, &address, sizeof address);
}

static void *plan_in(void *library)
{
    static const int n = N, forward = -1, estimate = 64;
    void (*plan_dft_1d)(void **, const int *, void *, void *, const int *, const int *) = NULL;
    void *plan = NULL;
    find(library, "dfftw_plan_dft_1d_", &plan_dft_1d);
    plan_dft_1d(&plan, &n, in, out, &forward, &estimate);
    return plan;
}

/* Only this library can fail for want of a device. */
START_TEST(planning_reaches_this_library)
{
    setenv("CLFFTW_ROUTE", "device", 1);
    setenv("CLFFTW_DEVICE", "nonesuch", 1);
    load_both();
    ck_assert_ptr_nonnull(plan_in(fftw));
    ck_assert_ptr_null(plan_in(ours));
}
END_TEST

START_TEST(foreign_plans_and_ours_both_run)
{
    static const double expected[N][2] = {{1, 0}, {0, -1}, {-1, 0}, {0, 1}};
    void (*execute_dft)(void **, void *, void *) = NULL;
    void (*destroy_plan)(void **) = NULL;
    setenv("CLFFTW_ROUTE", _i / 2 ? "device" : "auto", 1);
    load_both();
    find(ours, "dfftw_execute_dft_", &execute_dft);
    find(ours, "dfftw_destroy_plan_", &destroy_plan);

    void *plan = plan_in(_i % 2 ? ours : fftw);
    ck_assert_ptr_nonnull(plan);
    in[1][0] = 1;
    execute_dft(&plan, in, out);
    for (int k = 0; k < N; k++)
        for (int part = 0; part < 2; part++)
            ck_assert_double_eq_tol(out[k][part], expected[k][part], 1e-15);
    destroy_plan(&plan);
}
END_TEST

int main(void)
{
    if (access(ours_path, F_OK) != 0) {
        puts("SKIPPED: the shared library was not built");
        return EXIT_SKIP;
    }
    TCase *tests = tcase_create("beside FFTW");
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    tcase_add_test(tests, planning_reaches_this_library);
    tcase_add_loop_test(tests, foreign_plans_and_ours_both_run, 0, 4);
    Suite *suite = suite_create("fortran");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
