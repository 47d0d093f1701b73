#include "machine.h"
#include "suites.h"

#include <stdlib.h>
#include <string.h>

enum { FFTW, DEVICE };

/* Plans, checks where and what it computes, and that nothing was printed. */
static void assert_routed(int n, int venue)
{
    fftw_plan plan = plan_length(n, FFTW_ESTIMATE);
    ck_assert_int_eq(is_on_device(plan), venue);
    ck_assert(computes(plan, n));
    fftw_destroy_plan(plan);
    ck_assert_str_eq(stderr_text(), "");
}

START_TEST(small_transforms_never_start_opencl)
{
    for (int n = 2; n <= 4096; n *= 2)
        assert_routed(n, FFTW);
    fftw_cleanup();
    ck_assert(!machine.opencl_was_used);
}
END_TEST

START_TEST(a_gpu_gets_only_what_it_wins)
{
    machine.device = FAST_GPU;
    assert_routed(LARGE, DEVICE);
    assert_routed(SMALL, FFTW);
}
END_TEST

START_TEST(a_plan_keeps_its_route)
{
    set_route("device");
    fftw_plan first = plan_length(SMALL, FFTW_ESTIMATE);
    set_route("fftw");
    fftw_plan second = plan_length(SMALL, FFTW_ESTIMATE);
    ck_assert(computes(first, SMALL) && computes(second, SMALL));
    ck_assert(is_on_device(first) && !is_on_device(second));
    fftw_destroy_plan(first);
    fftw_destroy_plan(second);
}
END_TEST

START_TEST(fftw_gets_all_if_the_device_is_slow_missing_or_full)
{
    static const struct machine machines[] = {
        {.device = SLOW_GPU}, {.device = NO_DEVICE}, {.device = FAST_GPU, .device_is_full = true}};
    machine = machines[_i];
    assert_routed(LARGE, FFTW);
    ck_assert(machine.opencl_was_used);
}
END_TEST

START_TEST(the_device_gets_all_without_fftw)
{
    machine.hidden_libraries = "libfftw3";
    assert_routed(SMALL, DEVICE);
}
END_TEST

START_TEST(with_neither_the_message_says_what_to_install)
{
    machine = (struct machine){.hidden_libraries = "libfftw3", .device = NO_DEVICE};
    ck_assert_ptr_null(plan_length(SMALL, FFTW_ESTIMATE));
    assert_contains(stderr_text(), "install the OpenCL driver");
    assert_contains(stderr_text(), "libfftw3-double3");
}
END_TEST

START_TEST(the_device_route_never_loads_fftw)
{
    set_route(" Device\r\n");
    fftw_init_threads();
    fftw_plan_with_nthreads(2);
    fftw_set_timelimit(1);
    assert_routed(SMALL, DEVICE);
    ck_assert_ptr_null(plan_length(SMALL, FFTW_MEASURE | FFTW_WISDOM_ONLY));
    machine.device_is_full = true;
    ck_assert_ptr_null(plan_length(SMALL, FFTW_ESTIMATE));
    assert_contains(stderr_text(), "the device is full");
    fftw_forget_wisdom();
    fftw_cleanup_threads();
    ck_assert(!fftw_is_loaded());
}
END_TEST

START_TEST(the_fftw_route_never_starts_opencl)
{
    machine = (struct machine){.hidden_libraries = "libfftw3f", .device = FAST_GPU};
    set_route("FFTW");
    assert_routed(LARGE, FFTW);
    ck_assert_ptr_null(fftwf_plan_dft_1d(SMALL, NULL, NULL, FFTW_FORWARD, FFTW_ESTIMATE));
    assert_contains(stderr_text(), "libfftw3-single3");
    ck_assert(!machine.opencl_was_used);
}
END_TEST

START_TEST(a_bad_setting_is_named)
{
    static const char *const names[] = {"CLFFTW_ROUTE", "CLFFTW_THREADS"};
    setenv(names[_i], "gpu", 1);
    ck_assert_ptr_null(plan_length(SMALL, FFTW_ESTIMATE));
    assert_contains(stderr_text(), names[_i]);
    assert_contains(stderr_text(), "\"gpu\"");
}
END_TEST

START_TEST(a_named_device_that_is_missing_gets_one_warning)
{
    setenv("CLFFTW_DEVICE", "no such device", 1);
    for (int i = 0; i < 2; i++) {
        fftw_plan plan = plan_length(LARGE, FFTW_ESTIMATE);
        ck_assert(!is_on_device(plan));
        fftw_destroy_plan(plan);
    }
    assert_contains(stderr_text(), "matches none");
    ck_assert_str_eq(strchr(stderr_text(), '\n'), "\n");
}
END_TEST

START_TEST(negative_strides_go_to_a_device_if_there_is_one)
{
    machine.device = _i == DEVICE ? REAL_DEVICE : NO_DEVICE;
    double in[] = {1, 2, 3}, out[3];
    const fftw_iodim backwards = {3, -1, 1};
    fftw_plan plan = fftw_plan_guru_r2r(0, NULL, 1, &backwards, in + 2, out, NULL, FFTW_ESTIMATE);
    ck_assert_int_eq(is_on_device(plan), _i);
    fftw_execute(plan);
    ck_assert(out[0] == 3 && out[1] == 2 && out[2] == 1);
    fftw_destroy_plan(plan);
}
END_TEST

static const struct machine with_and_without_a_device[] = {
    {.device = REAL_DEVICE}, {.device = NO_DEVICE}, {.device = FAST_GPU, .device_is_full = true}};

/* Each row is constant, so only its first cosine is not 0. */
START_TEST(cosines_that_transpose_in_place_are_right)
{
    enum { POINTS = 3, ROWS = 25 };
    machine = with_and_without_a_device[_i];
    double data[POINTS * ROWS];
    for (int i = 0; i < POINTS * ROWS; i++)
        data[i] = i % ROWS;
    const fftw_iodim axis = {POINTS, ROWS, 1}, loop = {ROWS, 1, POINTS};
    const fftw_r2r_kind kind = FFTW_REDFT10;
    fftw_destroy_plan(fftw_plan_guru_r2r(1, &axis, 1, &loop, data, data, &kind, FFTW_ESTIMATE));
    fftw_plan plan =
        fftw_plan_guru_r2r(1, &axis, 1, &loop, data, data, &kind, FFTW_ESTIMATE | FFTW_WISDOM_ONLY);
    ck_assert_ptr_nonnull(plan);
    fftw_execute(plan);
    for (int i = 0; i < POINTS * ROWS; i++)
        ck_assert_double_eq_tol(data[i], i % POINTS ? 0 : 2 * i, 1e-12);
    fftw_destroy_plan(plan);
}
END_TEST

START_TEST(a_repeated_spectrum_gives_equal_rows)
{
    enum { POINTS = 32, ROWS = 3 };
    machine = with_and_without_a_device[_i];
    fftw_complex in[POINTS / 2 + 1] = {{5, 0}, [POINTS / 2] = {1, 0}};
    double out[POINTS * ROWS];
    const fftw_iodim axis = {POINTS, 1, 1}, loop = {ROWS, 0, POINTS};
    fftw_plan plan = fftw_plan_guru_dft_c2r(1, &axis, 1, &loop, in, out, FFTW_ESTIMATE);
    ck_assert_int_eq(is_on_device(plan), machine.device == REAL_DEVICE);
    fftw_execute(plan);
    for (int i = 0; i < POINTS * ROWS; i++)
        ck_assert_double_eq_tol(out[i], i % 2 ? 4 : 6, 1e-12);
    fftw_destroy_plan(plan);
}
END_TEST

START_TEST(the_device_gets_what_fftw_refuses)
{
    fftw_complex in[4 * 3] = {{5, 0}};
    double out[4 * 4];
    fftw_plan plan = fftw_plan_dft_c2r_2d(4, 4, in, out, FFTW_ESTIMATE | FFTW_PRESERVE_INPUT);
    ck_assert(is_on_device(plan));
    fftw_execute(plan);
    for (int i = 0; i < COUNT(out); i++)
        ck_assert_double_eq_tol(out[i], 5, 1e-14);
    fftw_destroy_plan(plan);
}
END_TEST

START_TEST(fftw_does_not_measure_on_null_arrays)
{
    fftw_plan plan = fftw_plan_dft_1d(SMALL, NULL, NULL, FFTW_FORWARD, FFTW_PATIENT);
    ck_assert(!is_on_device(plan));
    ck_assert(computes(plan, SMALL));
    fftw_destroy_plan(plan);
}
END_TEST

TCase *routing_tests(void)
{
    TCase *tests = tcase_create("routing");
    tcase_add_test(tests, small_transforms_never_start_opencl);
    tcase_add_test(tests, a_gpu_gets_only_what_it_wins);
    tcase_add_test(tests, a_plan_keeps_its_route);
    tcase_add_loop_test(tests, fftw_gets_all_if_the_device_is_slow_missing_or_full, 0, 3);
    tcase_add_test(tests, the_device_gets_all_without_fftw);
    tcase_add_test(tests, with_neither_the_message_says_what_to_install);
    tcase_add_test(tests, the_device_route_never_loads_fftw);
    tcase_add_test(tests, the_fftw_route_never_starts_opencl);
    tcase_add_loop_test(tests, a_bad_setting_is_named, 0, 2);
    tcase_add_test(tests, a_named_device_that_is_missing_gets_one_warning);
    tcase_add_loop_test(tests, negative_strides_go_to_a_device_if_there_is_one, FFTW, DEVICE + 1);
    tcase_add_loop_test(tests, cosines_that_transpose_in_place_are_right, 0, 3);
    tcase_add_loop_test(tests, a_repeated_spectrum_gives_equal_rows, 0, 3);
    tcase_add_test(tests, the_device_gets_what_fftw_refuses);
    tcase_add_test(tests, fftw_does_not_measure_on_null_arrays);
    return tests;
}
