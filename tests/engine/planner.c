/* The planner on made-up targets. */
#include "plan/planner.h"
#include "core/factor.h"
#include "suites.h"

#include <stdlib.h>

static const struct {
    int group_size, wave_size, local_kib, compute_units;
    bool is_cpu;
} targets[] = {
    {1024, 32, 226, 132, false}, {1024, 32, 48, 20, false}, {256, 64, 64, 60, false},
    {256, 32, 32, 24, false},    {32, 8, 16, 1, false},     {4096, 32, 2048, 2, true},
    {1, 32, 32, 8, true},
};

static struct target made_up(int index)
{
    return (struct target){.is_cpu = targets[index].is_cpu,
                           .uses_lanes = targets[index].is_cpu,
                           .has_double = true,
                           .compute_units = targets[index].compute_units,
                           .max_group_size = targets[index].group_size,
                           .wave_size = targets[index].wave_size,
                           .registers = 65536,
                           .local_bytes = targets[index].local_kib * INT64_C(1024)};
}

static void assert_fits(const struct kernel *kernel, const struct target *target)
{
    const struct shape *shape = &kernel->shape;
    ck_assert_int_ge(shape->group_size, 1);
    ck_assert_int_le(shape->group_size, target->max_group_size);
    ck_assert_int_le((int64_t)shape->exchange_points * complex_bytes(kernel->precision),
                     target->local_bytes);
    if (kernel->general && !kernel->in_lanes)
        ck_assert_int_ge(shape->exchange_points, INT64_C(2) * (kernel->length | 1) * shape->tile);
    else
        ck_assert_int_eq(clf_product(shape->radices, shape->radix_count),
                         kernel->copies ? 1 : kernel->length);
    if (shape->radix_count > 1)
        ck_assert_int_ge(shape->exchange_points, (int64_t)kernel->length * shape->tile);
    for (enum side side = INPUT; side <= OUTPUT; side++)
        ck_assert_int_ge(shape->exchange_points, (int64_t)kernel->maps[side].parked * shape->tile);
    ck_assert_int_eq(shape->tile % clf_sheaf_lines(kernel), 0);
}

/* As many of each magnitude. */
static int64_t random_length(int most_bits)
{
    const int64_t low = INT64_C(1) << lrand48() % most_bits;
    return low + lrand48() % low;
}

START_TEST(any_problem_gets_kernels_that_fit)
{
    const struct target target = made_up(_i / 2);
    srand48(_i);
    for (int trial = 0; trial < 20; trial++) {
        const int rank = 1 + trial % 3;
        int64_t lengths[3] = {0};
        for (int i = 0; i < rank; i++)
            lengths[i] = 1 + random_length(rank == 1 ? 22 : 20 / rank);
        const struct problem problem = batch_of((enum precision)(lrand48() % 2),
                                                (enum kind)(trial % 5), lengths, random_length(10));
        struct schedule schedule =
            schedule_with(&problem, &target, (struct preference){.general = _i % 2});
        ck_assert_int_ge(schedule.pass_count, 1);
        for (int i = 0; i < schedule.pass_count; i++)
            assert_fits(&schedule.passes[i].kernel, &target);
        clf_schedule_free(&schedule);
    }
}
END_TEST

static const struct {
    enum precision precision;
    enum kind kind;
    int64_t lengths[3], batch;
    int passes;
    bool needs_scratch;
} trips[] = {
    {SINGLE, FORWARD, {16384}, 1000, 1, false},
    {SINGLE, FORWARD, {2 * 3 * 5 * 7 * 11}, 1000, 1, false},
    {DOUBLE, BACKWARD, {1009}, 1000, 1, false},
    {SINGLE, FORWARD, {1 << 20}, 32, 2, false},
    {SINGLE, FORWARD, {1 << 27}, 1, 3, false},
    {SINGLE, FORWARD, {65537}, 100, 3, true},
    {DOUBLE, FORWARD, {512, 512, 512}, 1, 3, false},
    {SINGLE, FORWARD, {60, 100}, 1000, 1, false},
    {SINGLE, COMPLEX_TO_REAL, {25, 15}, 10000, 1, false},
    {SINGLE, BACKWARD, {256, 256, 256}, 1, 2, false},
    {DOUBLE, REAL_TO_COMPLEX, {192, 192, 192}, 4, 2, false},
    {SINGLE, FORWARD, {65536, 64}, 4, 2, false},
    {SINGLE, REAL_TO_COMPLEX, {1080, 1920}, 32, 2, false},
    {SINGLE, COMPLEX_TO_REAL, {1080, 1920}, 32, 2, true},
    {DOUBLE, REAL_TO_REAL, {1024, 1024}, 8, 2, false},
};

START_TEST(takes_few_trips_through_memory)
{
    const struct problem problem =
        batch_of(trips[_i].precision, trips[_i].kind, trips[_i].lengths, trips[_i].batch);
    struct schedule schedule = schedule_of(&problem, &large_gpu);
    ck_assert_int_eq(schedule.pass_count, trips[_i].passes);
    ck_assert_int_eq(schedule.scratch_bytes > 0, trips[_i].needs_scratch);
    clf_schedule_free(&schedule);
}
END_TEST

static int64_t points_moved(enum kind kind)
{
    const struct problem problem = batch_of(SINGLE, kind, (int64_t[3]){256, 256, 256}, 1);
    struct schedule schedule = schedule_of(&problem, &large_gpu);
    int64_t points = 0;
    for (int i = 0; i < schedule.pass_count; i++)
        points += schedule.passes[i].geometry.lines * schedule.passes[i].kernel.length *
                  clf_sheaf_lines(&schedule.passes[i].kernel);
    points /= schedule.pass_count;
    clf_schedule_free(&schedule);
    return points;
}

START_TEST(real_transforms_move_half_the_data)
{
    ck_assert_double_eq_tol((double)points_moved((enum kind)_i) / (double)points_moved(FORWARD),
                            0.5, 0.01);
}
END_TEST

START_TEST(a_prime_after_a_smooth_length_is_not_padded)
{
    const struct problem problem = batch_of(SINGLE, FORWARD, (int64_t[3]){4621}, 1000);
    struct schedule schedule = schedule_of(&problem, &large_gpu);
    ck_assert_int_eq(schedule.passes[0].kernel.length, 4620);
    clf_schedule_free(&schedule);
}
END_TEST

/* Splitting an axis of an array in place costs scratch, which a nearly full device lacks. */
START_TEST(speed_costs_little_memory)
{
    struct problem problem = batch_of(SINGLE, FORWARD, (int64_t[3]){256, 256, 256}, _i ? 64 : 1);
    problem.placement = IN_PLACE;
    struct schedule schedule = schedule_of(&problem, &large_gpu);
    ck_assert_int_eq(schedule.pass_count, _i ? 3 : 2);
    ck_assert_int_eq(schedule.scratch_bytes, _i ? 0 : 8 << 24);
    clf_schedule_free(&schedule);
}
END_TEST

START_TEST(a_cpu_spreads_a_lone_transform_over_its_cores)
{
    struct target target = made_up(COUNT(targets) - 2);
    target.compute_units = 16;
    const struct problem problem = batch_of(SINGLE, FORWARD, (int64_t[3]){1 << 18}, 1);
    struct schedule schedule = schedule_of(&problem, &target);
    for (const struct pass *pass = schedule.passes; pass < schedule.passes + schedule.pass_count;
         pass++)
        ck_assert_int_ge(pass->geometry.lines / pass->kernel.shape.tile, target.compute_units);
    clf_schedule_free(&schedule);
}
END_TEST

START_TEST(indices_are_wide_only_where_they_must_be)
{
    const struct problem problem =
        batch_of(SINGLE, FORWARD, (int64_t[3]){1024}, _i ? 1 << 20 : 1 << 19);
    struct schedule schedule = schedule_of(&problem, &large_gpu);
    ck_assert_int_eq(schedule.passes[0].kernel.wide, _i);
    clf_schedule_free(&schedule);
}
END_TEST

START_TEST(refuses_double_without_fp64)
{
    const struct problem problem = batch_of(DOUBLE, FORWARD, (int64_t[3]){8}, 1);
    struct target target = large_gpu;
    target.has_double = false;
    struct schedule schedule;
    struct error error;
    ck_assert(!clf_schedule(&problem, &target, (struct preference){0}, &schedule, &error));
    ck_assert_ptr_nonnull(strstr(error.text, "double precision"));
}
END_TEST

TCase *planner_tests(void)
{
    TCase *tests = tcase_create("planner");
    tcase_add_loop_test(tests, any_problem_gets_kernels_that_fit, 0, 2 * COUNT(targets));
    tcase_add_loop_test(tests, takes_few_trips_through_memory, 0, COUNT(trips));
    tcase_add_loop_test(tests, real_transforms_move_half_the_data, REAL_TO_COMPLEX,
                        REAL_TO_REAL + 1);
    tcase_add_test(tests, a_prime_after_a_smooth_length_is_not_padded);
    tcase_add_loop_test(tests, speed_costs_little_memory, 0, 2);
    tcase_add_test(tests, a_cpu_spreads_a_lone_transform_over_its_cores);
    tcase_add_loop_test(tests, indices_are_wide_only_where_they_must_be, 0, 2);
    tcase_add_test(tests, refuses_double_without_fp64);
    return tests;
}
