/* Requests that nothing could fulfil are refused with their cause, before any work is done. */
#include "../caps.h"
#include "machine.h"
#include "suites.h"

#include <limits.h>
#include <stdint.h>
#include <sys/mman.h>

#define REFUSES(cause, call) assert_refusal(call, cause)

static const unsigned rigours[] = {FFTW_ESTIMATE, FFTW_MEASURE, FFTW_EXHAUSTIVE};

static const ptrdiff_t TERA = INT64_C(1) << 40, PRIME_BELOW_TERA = (INT64_C(1) << 40) - 87;

/* Far too small for any of these requests, so a planner that writes to them is caught. */
static fftw_complex in[SMALL], out[SMALL];
static double *const reals = (double *)in;

void dfftw_plan_dft_(fftw_plan *plan, const int *rank, const int *n, fftw_complex *in,
                     fftw_complex *out, const int *sign, const int *flags);

/* Returns the flags. */
static unsigned set_up(int index)
{
    set_route(routes[index % COUNT(routes)]);
    cap_memory_and_time();
    return rigours[index / COUNT(routes)];
}

static void assert_refusal(const void *plan, const char *cause)
{
    ck_assert_msg(!plan, "there is a plan despite \"%s\"", cause);
    assert_contains(stderr_text(), cause);
    ck_assert(!machine.opencl_was_used && !fftw_is_loaded());
    ck_assert(ftruncate(STDERR_FILENO, 0) == 0 && lseek(STDERR_FILENO, 0, SEEK_SET) == 0);
}

static fftw_plan plan_guru(fftw_iodim64 dim, fftw_iodim64 loop, unsigned flags)
{
    return fftw_plan_guru64_dft(1, &dim, 1, &loop, in, out, FFTW_FORWARD, flags);
}

static fftw_plan plan_line(ptrdiff_t n, ptrdiff_t stride, unsigned flags)
{
    return plan_guru((fftw_iodim64){n, stride, stride}, (fftw_iodim64){1, 0, 0}, flags);
}

START_TEST(sizes_that_overflow_are_refused)
{
    const unsigned flags = set_up(_i);
    const int most[] = {INT_MAX, INT_MAX, INT_MAX}, twos[] = {2, 2, 2};
    const int wrapping[] = {1 << 16, 1 << 16, 1 << 16, 1 << 16}; /* to 0, in 32 and in 64 bits */
    const fftw_iodim64 half = {INT64_C(1) << 32, 1, 1};
    REFUSES("2^40 points", fftw_plan_dft(3, most, in, out, FFTW_FORWARD, flags));
    REFUSES("2^40 points", fftw_plan_dft_r2c(4, wrapping, reals, in, flags));
    REFUSES("2^40 points", fftwf_plan_dft_c2r(3, most, NULL, NULL, flags));
    REFUSES("2^40 points", fftw_plan_many_dft(1, most, INT_MAX, in, NULL, 1, INT_MAX, out, NULL, 1,
                                              INT_MAX, FFTW_FORWARD, flags));
    REFUSES("2^40 points", plan_guru(half, half, flags));
    REFUSES("2^40 points", plan_line(PTRDIFF_MAX, 1, flags));
    REFUSES("at least 1", plan_line(PTRDIFF_MIN, 1, flags));
    REFUSES("2^52 reals", plan_line(2, PTRDIFF_MAX, flags));
    REFUSES("2^52 reals", plan_line(2, PTRDIFF_MIN, flags));
    REFUSES("2^52 reals", fftw_plan_many_dft(3, twos, 1, in, most, INT_MAX, 0, out, most, INT_MIN,
                                             0, FFTW_FORWARD, flags));
}
END_TEST

START_TEST(more_than_memory_is_refused)
{
    const unsigned flags = set_up(_i);
    const fftw_iodim64 small = {SMALL, 1, 1}, many = {TERA / SMALL, SMALL, SMALL};
    REFUSES("17592186044416 bytes, but this process", plan_line(TERA, 1, flags));
    REFUSES("memory", plan_line(PRIME_BELOW_TERA, 1, flags));
    REFUSES("memory", plan_line(PRIME_BELOW_TERA, -1, flags));
    REFUSES("memory", plan_line(PRIME_BELOW_TERA, 0, flags));
    REFUSES("memory", plan_guru(small, many, flags));
    REFUSES("memory", fftw_plan_guru64_split_dft(1, &small, 1, &many, reals, reals + 1, reals,
                                                 reals + 1, flags));
    REFUSES("memory", fftw_plan_dft_c2r_3d(10007, 10007, 10007, NULL, NULL, flags));
    REFUSES("memory",
            fftwf_plan_r2r_2d(1000003, 1000003, NULL, NULL, FFTW_REDFT00, FFTW_DHT, flags));
}
END_TEST

START_TEST(more_than_the_limit_on_memory_is_refused)
{
    const unsigned flags = set_up(_i);
    const ptrdiff_t n = (ptrdiff_t)((bytes_mapped() + 2 * (rlim_t)SPARE_BYTES) / sizeof *out);
    REFUSES("memory", plan_line(n < TERA ? n : TERA, 1, flags));
}
END_TEST

START_TEST(an_array_that_is_mapped_may_exceed_memory)
{
    set_route(routes[_i]);
    const fftw_iodim64 small = {SMALL, 1, 1},
                       many = {TERA / SMALL / (ptrdiff_t)sizeof *out, SMALL, SMALL};
    fftw_complex *array = mmap(NULL, TERA, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert(array != MAP_FAILED);
    fftw_plan plan = fftw_plan_guru64_dft(1, &small, 1, &many, array, array, 1, FFTW_ESTIMATE);
    ck_assert_msg(plan, "%s", stderr_text());
    fftw_destroy_plan(plan);
}
END_TEST

START_TEST(unknown_kinds_are_refused)
{
    const unsigned flags = set_up(_i);
    REFUSES("11 is not an r2r kind", fftw_plan_r2r_1d(SMALL, reals, reals, 11, flags));
    REFUSES("-1 is not an r2r kind", fftw_plan_r2r_2d(2, 1, reals, reals, FFTW_DHT, -1, flags));
    REFUSES("2147483647 is not an r2r kind", fftwf_plan_r2r_1d(1, NULL, NULL, INT_MAX, flags));
}
END_TEST

START_TEST(wild_ranks_and_missing_lists_are_refused)
{
    const unsigned flags = set_up(_i);
    const int n = SMALL, wild = INT_MAX;
    const fftw_iodim dim = {SMALL, 1, 1};
    fftw_plan plan;
    REFUSES("rank is 2147483647", fftw_plan_dft(wild, &n, in, out, FFTW_FORWARD, flags));
    REFUSES("rank is -2147483648", fftw_plan_dft_r2c(INT_MIN, &n, reals, out, flags));
    REFUSES("rank is 1000000", fftw_plan_guru_dft(1, &dim, 1000000, &dim, in, out, 1, flags));
    dfftw_plan_dft_(&plan, &wild, &n, in, out, &(int){FFTW_FORWARD}, &(int){(int)flags});
    REFUSES("rank is 2147483647", plan);
    REFUSES("lengths is NULL", fftw_plan_dft(1, NULL, in, out, FFTW_FORWARD, flags));
    REFUSES("lengths is NULL", fftw_plan_guru64_dft(1, NULL, 0, NULL, in, out, 1, flags));
    REFUSES("loops is NULL", fftw_plan_guru_dft(1, &dim, 1, NULL, in, out, 1, flags));
    REFUSES("kinds is NULL", fftw_plan_r2r(1, &n, reals, reals, NULL, flags));
}
END_TEST

TCase *absurd_tests(void)
{
    const int ways = COUNT(routes) * COUNT(rigours);
    TCase *tests = tcase_create("absurd");
    tcase_add_loop_test(tests, sizes_that_overflow_are_refused, 0, ways);
    tcase_add_loop_test(tests, more_than_memory_is_refused, 0, ways);
    tcase_add_loop_test(tests, more_than_the_limit_on_memory_is_refused, 0, ways);
    tcase_add_loop_test(tests, an_array_that_is_mapped_may_exceed_memory, 0, COUNT(routes));
    tcase_add_loop_test(tests, unknown_kinds_are_refused, 0, ways);
    tcase_add_loop_test(tests, wild_ranks_and_missing_lists_are_refused, 0, ways);
    return tests;
}
