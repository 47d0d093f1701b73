/* Problems beyond the reference's reach, and layouts that need 64-bit indices. */
#include "accuracy.h"
#include "chirp.h"
#include "host/host.h"
#include "settings.h"
#include "subject.h"
#include "suites.h"

/* Little data, far apart. */
static const char *const sparse[] = {
    "f fwd 6:1:1 3:1100000000:-1100000000 out",
    "f r2c 4:1500000000:800000000,6:1:1 - out",
    "d c2r 4:4:6,6:1:1 2:1100000000:2200000000 out",
    "d bwd 6:500000000:500000000 3:1:1 in",
};

static const char *const dense[] = {
    "f fwd 134217728 - out", /* 2^27 */
    "d bwd 134217728 - in",      "f r2c 134217728 - in",
    "f c2r 134217728 - out",     "f fwd 20000006 - in", /* twice a prime */
    "f fwd 512,512,512 - in",    "d r2c 512,512,512 - out",
    "f c2r 512,512,512 - in",    "f fwd 1024 1048580 in", /* over 2^31 reals */
    "f bwd 2048,1024,1080 - in",                          /* over 2^32 reals */
};

/* Leaves room for the input, the output and scratch of up to twice their size. */
static bool fits_the_device(const struct spec *spec)
{
    struct error error;
    const struct device *device = clf_host_device(&error);
    ck_assert_msg(device, "%s", error.text);
    const enum spec_side complex_side = spec->kind == R2C ? OUT : IN;
    const int64_t bytes = spec_elements(spec, complex_side) * 2 * (int64_t)spec_real_bytes(spec);
    return bytes <= device->target.buffer_bytes && 4 * bytes <= device->target.memory_bytes;
}

static void check_with_chirp(const char *text)
{
    const struct spec spec = spec_parse("%s", text);
    if (!fits_the_device(&spec)) {
        printf("SKIPPED: %s: the device's memory is too small\n", text);
        return;
    }
    mark_problem(&spec);
    struct arena arena = arena_create(&spec);
    void *plan = subject_plan(&arena, FFTW_ESTIMATE);
    ck_assert_msg(plan, "%s: the plan is NULL", text);
    chirp_fill(&arena);
    mark_problem(&spec);
    subject_execute(&spec, plan);
    const double error = chirp_error(&arena);
    printf("Huge: %s: %.2f units of roundoff\n", text, error);
    ck_assert_msg(error <= MAX_ERROR, "%s: the error is %.3g units of roundoff", text, error);
    subject_destroy(&spec, plan);
    arena_destroy(&arena);
}

START_TEST(far_strides_work)
{
    check_with_chirp(sparse[_i]);
}
END_TEST

START_TEST(huge_arrays_work)
{
    check_with_chirp(dense[_i]);
}
END_TEST

Suite *huge_suite(void)
{
    Suite *suite = suite_create("huge");
    if (my_turn())
        tcase_add_loop_test(add_case(suite, "sparse"), far_strides_work, 0, COUNT(sparse));
    /* All in one shard, so that they never compete for memory. */
    if (settings.depth > 1 && my_turn())
        tcase_add_loop_test(add_case(suite, "dense"), huge_arrays_work, 0, COUNT(dense));
    return suite;
}
