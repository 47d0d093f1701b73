/* What the source of a kernel depends on decides how often one has to be compiled. */
#include "gen/source.h"
#include "suites.h"

#include <stdlib.h>

static char *source_of(enum precision precision, enum kind kind, int64_t batch)
{
    const struct problem problem = batch_of(precision, kind, (int64_t[3]){4096}, batch);
    struct schedule schedule = schedule_of(&problem, &large_gpu);
    char *source = clf_generate(&schedule.passes[0].kernel);
    clf_schedule_free(&schedule);
    ck_assert_ptr_nonnull(source);
    return source;
}

START_TEST(one_kernel_serves_both_directions_and_any_large_batch)
{
    char *forward = source_of(SINGLE, FORWARD, 10000),
         *backward = source_of(SINGLE, BACKWARD, 77777);
    ck_assert(strcmp(forward, backward) == 0);
    free(forward);
    free(backward);
}
END_TEST

START_TEST(single_precision_needs_no_fp64)
{
    char *source = source_of(SINGLE, (enum kind)_i, 100);
    ck_assert_ptr_null(strstr(source, "double"));
    for (const char *at = strstr(source, "0."); at; at = strstr(at + 2, "0.")) {
        const size_t digits = strspn(at + 2, "0123456789");
        ck_assert_msg(digits == 0 || at[2 + digits] == 'f', "a double constant: %.30s", at);
    }
    free(source);
}
END_TEST

START_TEST(one_general_kernel_serves_every_pass)
{
    char *first = NULL;
    for (int64_t n = 2; n < 500000; n = 3 * n + 1) {
        const struct problem problem =
            batch_of(DOUBLE, (enum kind)(n % 7 % 5), (int64_t[3]){3, n}, n);
        struct schedule schedule =
            schedule_with(&problem, &large_gpu, (struct preference){.general = true});
        first = first ? first : clf_generate(&schedule.passes[0].kernel);
        for (int i = 0; i < schedule.pass_count; i++) {
            char *source = clf_generate(&schedule.passes[i].kernel);
            ck_assert(strcmp(source, first) == 0);
            free(source);
        }
        clf_schedule_free(&schedule);
    }
    free(first);
}
END_TEST

START_TEST(one_kernel_serves_every_smooth_complex_pass_on_a_cpu)
{
    struct target cpu = large_gpu;
    cpu.is_cpu = cpu.uses_lanes = true;
    char *first = NULL;
    for (int64_t n = 10; n < 5000000; n *= 6) {
        const struct problem problem = batch_of(SINGLE, FORWARD, (int64_t[3]){22, n}, 3);
        struct schedule schedule = schedule_of(&problem, &cpu);
        first = first ? first : clf_generate(&schedule.passes[0].kernel);
        for (int i = 0; i < schedule.pass_count; i++) {
            char *source = clf_generate(&schedule.passes[i].kernel);
            ck_assert(strcmp(source, first) == 0);
            free(source);
        }
        clf_schedule_free(&schedule);
    }
    ck_assert_ptr_null(strstr(first, "barrier("));
    free(first);
}
END_TEST

TCase *source_tests(void)
{
    TCase *tests = tcase_create("source");
    tcase_add_test(tests, one_kernel_serves_both_directions_and_any_large_batch);
    tcase_add_loop_test(tests, single_precision_needs_no_fp64, 0, REAL_TO_REAL + 1);
    tcase_add_test(tests, one_general_kernel_serves_every_pass);
    tcase_add_test(tests, one_kernel_serves_every_smooth_complex_pass_on_a_cpu);
    return tests;
}
