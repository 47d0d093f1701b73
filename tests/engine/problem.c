#include "suites.h"

START_TEST(drops_lengths_of_one_and_merges_loops)
{
    const struct dim dims[] = {{1, {0, 0}}, {8, {2, 2}}, {1, {7, 9}}};
    const struct dim loops[] = {{5, {48, 48}}, {1, {1, 1}}, {3, {16, 16}}};
    struct problem problem = {.kind = FORWARD};
    struct error error;
    ck_assert(clf_problem_set_layout(&problem, dims, 3, loops, 3, &error));
    ck_assert_int_eq(problem.dims.rank, 1);
    ck_assert_int_eq(problem.loops.rank, 1);
    ck_assert_int_eq(problem.loops.dims[0].n, 15);
    ck_assert_int_eq(problem.loops.dims[0].stride[INPUT], 16);
}
END_TEST

START_TEST(keeps_the_gain_of_a_dropped_r2r_axis)
{
    const struct dim dims[] = {{1, {0, 0}}, {8, {1, 1}}, {1, {0, 0}}};
    const enum r2r_kind kinds[] = {DCT2, DST3, DCT4};
    struct problem problem = {.kind = REAL_TO_REAL};
    struct error error;
    ck_assert(clf_problem_set_r2r_layout(&problem, dims, kinds, 3, NULL, 0, &error));
    ck_assert_int_eq(problem.dims.rank, 1);
    ck_assert_int_eq(problem.r2r[0], DST3);
    ck_assert_int_eq(problem.gain, 3);
}
END_TEST

static const struct {
    struct dim dims[2];
    const char *cause;
} refusals[] = {
    {{{0, {2, 2}}, {4, {2, 2}}}, "at least 1"},
    {{{INT64_MAX, {2, 2}}, {INT64_MAX, {2, 2}}}, "2^40 points"},
    {{{4, {INT64_MIN, 2}}, {4, {2, 2}}}, "strides reach"},
};

START_TEST(refuses_what_is_past_its_limits)
{
    struct problem problem = {.kind = FORWARD};
    struct error error;
    ck_assert(!clf_problem_set_layout(&problem, refusals[_i].dims, 2, NULL, 0, &error));
    ck_assert_msg(strstr(error.text, refusals[_i].cause), "%s", error.text);
}
END_TEST

TCase *problem_tests(void)
{
    TCase *tests = tcase_create("problem");
    tcase_add_test(tests, drops_lengths_of_one_and_merges_loops);
    tcase_add_test(tests, keeps_the_gain_of_a_dropped_r2r_axis);
    tcase_add_loop_test(tests, refuses_what_is_past_its_limits, 0, COUNT(refusals));
    return tests;
}
