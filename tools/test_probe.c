/* The benchmark's O(N) check must accept a transform by the definition, and nothing else. */
#include "bench/noise.h"
#include "bench/probe.h"

#include <check.h>
#include <complex.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_REALS = 512, SEED = 1 };

static const struct job jobs[] = {
    {DOUBLE, JOB_C2C, 1, {16}, 3},   {DOUBLE, JOB_C2C, 3, {3, 4, 5}, 2},
    {DOUBLE, JOB_R2C, 1, {15}, 2},   {DOUBLE, JOB_R2C, 2, {5, 6}, 2},
    {DOUBLE, JOB_C2R, 2, {4, 7}, 2}, {DOUBLE, JOB_C2R, 3, {3, 4, 6}, 2},
    {DOUBLE, JOB_DCT2, 1, {16}, 3},  {DOUBLE, JOB_DCT2, 3, {5, 1, 6}, 2},
};

static double input[MAX_REALS], output[MAX_REALS];

/* The phase, in turns, between a stored input element and a stored output element. */
static double turns(const struct job *job, int64_t in, int64_t out)
{
    double sum = 0;
    for (int axis = job->rank - 1; axis >= 0; axis--) {
        const bool last = axis == job->rank - 1;
        const int64_t in_length = last ? job_row_length(job, INPUT) : job->n[axis];
        const int64_t out_length = last ? job_row_length(job, OUTPUT) : job->n[axis];
        sum += (double)(in % in_length * (out % out_length)) / (double)job->n[axis];
        in /= in_length;
        out /= out_length;
    }
    return sum;
}

static double complex dft_element(const struct job *job, int64_t out)
{
    const int64_t count = job_elements(job, INPUT);
    const int64_t first = out / job_elements(job, OUTPUT) * count;
    double complex sum = 0;
    for (int64_t in = first; in < first + count; in++) {
        double complex x = job->kind == JOB_R2C ? input[in] : input[2 * in] + I * input[2 * in + 1];
        const int64_t column = in % job_row_length(job, INPUT);
        if (job->kind == JOB_C2R && 2 * column % job->n[job->rank - 1] != 0)
            x *= 2; /* its mirror image adds as much to the real part */
        sum += x * cexp(I * (2 * M_PI * job_sign(job) * turns(job, in, out)));
    }
    return sum;
}

static double dct_element(const struct job *job, int64_t out)
{
    const int64_t count = job_points(job), first = out / count * count;
    double sum = 0;
    for (int64_t in = first; in < first + count; in++) {
        double term = input[in];
        int64_t j = in, k = out;
        for (int axis = job->rank - 1; axis >= 0; axis--) {
            const int64_t n = job->n[axis];
            term *= 2 * cos(M_PI * (double)((2 * (j % n) + 1) * (k % n)) / (double)(2 * n));
            j /= n;
            k /= n;
        }
        sum += term;
    }
    return sum;
}

static struct probe *transform(const struct job *job)
{
    const int width = job_width(job, OUTPUT);
    noise_fill(job, SEED, input);
    for (int64_t out = 0; out < job->batch * job_elements(job, OUTPUT); out++) {
        const double complex y =
            job->kind == JOB_DCT2 ? dct_element(job, out) : dft_element(job, out);
        output[out * width] = creal(y);
        if (width == 2)
            output[out * width + 1] = cimag(y);
    }
    return probe_create(job, SEED, input);
}

START_TEST(accepts_the_definition)
{
    struct probe *probe = transform(&jobs[_i]);
    ck_assert_double_lt(probe_error(probe, output), 1e-13);
    probe_destroy(probe);
}
END_TEST

START_TEST(sees_a_fault_in_any_real)
{
    struct probe *probe = transform(&jobs[_i]);
    for (size_t i = 0; i < job_bytes(&jobs[_i], OUTPUT) / sizeof *output; i++) {
        const double right = output[i];
        output[i] = right + 1e-8;
        ck_assert_double_gt(probe_error(probe, output), probe_tolerance(DOUBLE));
        output[i] = nan("");
        ck_assert_double_gt(probe_error(probe, output), probe_tolerance(DOUBLE));
        output[i] = right;
    }
    probe_destroy(probe);
}
END_TEST

int main(void)
{
    const int count = sizeof jobs / sizeof *jobs;
    TCase *tests = tcase_create("probe");
    tcase_add_loop_test(tests, accepts_the_definition, 0, count);
    tcase_add_loop_test(tests, sees_a_fault_in_any_real, 0, count);
    Suite *suite = suite_create("bench");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
