#include "route_model.h"
#include "suites.h"

static const struct circumstances gpu_server = {.cpus = 16,
                                                .fftw_threads = 1,
                                                .copying_threads = 16,
                                                .device_class = DISCRETE_GPU,
                                                .compute_units = 132};

/* Complex floats whose elements lie `step` apart. */
static struct problem rows(int64_t n, int64_t batch, int64_t step)
{
    struct problem problem = {.precision = SINGLE, .kind = FORWARD};
    const struct dim axis = {n, {2 * step, 2 * step}}, loop = {batch, {2 * step * n, 2 * step * n}};
    struct error error;
    ck_assert(clf_problem_set_layout(&problem, &axis, 1, &loop, 1, &error));
    return problem;
}

static struct forecast forecast(struct problem problem, struct circumstances circumstances)
{
    return clf_forecast(&problem, circumstances);
}

static bool wins(int64_t n, int64_t batch, struct circumstances circumstances)
{
    return clf_device_wins(forecast(rows(n, batch, 1), circumstances));
}

static bool any_could_win(int64_t n, int64_t batch, struct circumstances circumstances)
{
    const struct problem problem = rows(n, batch, 1);
    return clf_any_device_could_win(&problem, circumstances);
}

START_TEST(no_device_wins_a_small_transform)
{
    for (int64_t n = 1; n <= 1024; n++)
        ck_assert(!any_could_win(n, 1, gpu_server));
    ck_assert(!any_could_win(16384, 1, gpu_server));
    ck_assert(!any_could_win(1 << 24, 0, gpu_server));
}
END_TEST

START_TEST(a_gpu_wins_large_transforms_and_large_batches)
{
    ck_assert(wins(1 << 20, 1, gpu_server));
    ck_assert(wins(1 << 24, 1, gpu_server));
    ck_assert(wins(256, 131072, gpu_server));
}
END_TEST

START_TEST(fftw_on_many_threads_outruns_the_bus_only_on_easy_lengths)
{
    struct circumstances threaded = gpu_server;
    threaded.fftw_threads = 16;
    ck_assert(!wins(256, 131072, threaded));
    ck_assert(wins(100003, 256, threaded));
    ck_assert(wins(1009, 32768, threaded));
    ck_assert(wins(2401, 14000, threaded));
    struct problem cosines = rows(1024, 65536, 1);
    cosines.kind = REAL_TO_REAL;
    cosines.r2r[0] = DCT2;
    cosines.dims.dims[0] = (struct dim){1024, {1, 1}};
    cosines.loops.dims[0] = (struct dim){65536, {1024, 1024}};
    ck_assert(clf_device_wins(forecast(cosines, threaded)));
    ck_assert(wins(1 << 24, 1, threaded));
}
END_TEST

START_TEST(threads_beyond_the_cpus_add_nothing)
{
    struct circumstances crowded = gpu_server, alone = gpu_server;
    crowded.cpus = alone.cpus = 1;
    crowded.fftw_threads = 64;
    const struct problem problem = rows(4096, 4096, 1);
    ck_assert(forecast(problem, crowded).fftw == forecast(problem, alone).fftw);
}
END_TEST

START_TEST(an_estimated_plan_must_gain_more)
{
    struct circumstances estimating = gpu_server;
    estimating.estimating = true;
    ck_assert(wins(1 << 18, 1, gpu_server));
    ck_assert(!wins(1 << 18, 1, estimating));
    ck_assert(wins(1 << 22, 1, estimating));
}
END_TEST

START_TEST(scattered_elements_and_few_threads_slow_the_copy)
{
    struct circumstances few = gpu_server;
    few.copying_threads = 2;
    const double adjacent = forecast(rows(4096, 4096, 1), few).device;
    ck_assert_double_gt(adjacent, forecast(rows(4096, 4096, 1), gpu_server).device);
    ck_assert_double_lt(adjacent, forecast(rows(4096, 4096, 5), few).device);
}
END_TEST

START_TEST(pinned_arrays_need_no_copying_threads)
{
    struct circumstances few = gpu_server;
    few.copying_threads = 1;
    few.pinned[INPUT] = few.pinned[OUTPUT] = true;
    const double device = forecast(rows(4096, 4096, 1), few).device;
    ck_assert_double_le(device, forecast(rows(4096, 4096, 1), gpu_server).device);
    ck_assert_double_gt(forecast(rows(4096, 4096, 2), few).device, 5 * device);
}
END_TEST

START_TEST(a_batch_crosses_the_bus_both_ways_at_once)
{
    ck_assert_double_lt(forecast(rows(4096, 4096, 1), gpu_server).device,
                        0.7 * forecast(rows(1 << 24, 1, 1), gpu_server).device);
}
END_TEST

static const struct circumstances two_cores = {.cpus = 2,
                                               .fftw_threads = 2,
                                               .copying_threads = 2,
                                               .device_class = CPU_DEVICE,
                                               .compute_units = 2};

START_TEST(a_cpu_device_wins_only_what_fftw_finds_hard)
{
    ck_assert(wins(1 << 22, 1, two_cores));
    ck_assert(any_could_win(1 << 22, 1, two_cores));
    ck_assert(wins(1009, 32768, two_cores));
    ck_assert(!wins(1 << 16, 1, two_cores));
    ck_assert(!wins(256, 4096, two_cores));
    ck_assert(!wins(7, 1 << 22, two_cores));
}
END_TEST

START_TEST(a_cpus_general_kernel_is_slow_on_scattered_elements)
{
    struct circumstances estimating = two_cores;
    estimating.estimating = true;
    const struct problem dense = rows(4096, 4096, 1), scattered = rows(4096, 4096, 3);
    ck_assert(forecast(dense, estimating).device == forecast(dense, two_cores).device);
    ck_assert_double_gt(forecast(scattered, two_cores).device,
                        1.5 * forecast(dense, two_cores).device);
    ck_assert_double_gt(forecast(scattered, estimating).device,
                        forecast(scattered, two_cores).device);
}
END_TEST

START_TEST(an_accelerator_never_wins)
{
    struct circumstances unknown = gpu_server;
    unknown.device_class = ACCELERATOR;
    ck_assert(!wins(1 << 24, 1, unknown));
}
END_TEST

TCase *model_tests(void)
{
    TCase *tests = tcase_create("model");
    tcase_add_test(tests, no_device_wins_a_small_transform);
    tcase_add_test(tests, a_gpu_wins_large_transforms_and_large_batches);
    tcase_add_test(tests, fftw_on_many_threads_outruns_the_bus_only_on_easy_lengths);
    tcase_add_test(tests, threads_beyond_the_cpus_add_nothing);
    tcase_add_test(tests, an_estimated_plan_must_gain_more);
    tcase_add_test(tests, scattered_elements_and_few_threads_slow_the_copy);
    tcase_add_test(tests, pinned_arrays_need_no_copying_threads);
    tcase_add_test(tests, a_batch_crosses_the_bus_both_ways_at_once);
    tcase_add_test(tests, a_cpu_device_wins_only_what_fftw_finds_hard);
    tcase_add_test(tests, a_cpus_general_kernel_is_slow_on_scattered_elements);
    tcase_add_test(tests, an_accelerator_never_wins);
    return tests;
}
