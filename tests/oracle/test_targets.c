/* The kernels that the planner chooses for other devices, run on this one. */
#include "accuracy.h"
#include "core/factor.h"
#include "host/host.h"
#include "settings.h"
#include "suites.h"
#include "verify.h"

static const struct limits {
    int group_size, wave_size, local_kib;
} limits[] = {
    {1024, 32, 226}, /* a large NVIDIA GPU */
    {256, 64, 32},   /* the least that OpenCL promises, with AMD's waves */
    {32, 8, 16},
    {1, 1, 1},
};

/* Depth 1 takes the first few. */
enum { QUICK_PROBLEMS = 3 };
static const char *const problems[] = {
    "f r2c 20,1920 3 in",
    "d bwd 331 5 out",
    "f dct2,dst4 96,75 - out",
    "f fwd 16384 3 out",
    "f fwd 4096,24 - in",
    "d c2r 384,130 2 out",
    "f bwd 100003 - in",
    "d r2c 3375 7 out",
    "f c2r 2187 5 in",
    "d dct1,dht 257,62 - in",
    "f fwd - 200:301:1,301:1:200 in",
    "f fwd 13 1000 out",
};

static void pose_as(struct limits other)
{
    struct error error;
    struct device *device = clf_host_device(&error);
    ck_assert_msg(device, "%s", error.text);
    struct target *target = &device->target;
    target->is_cpu = false;
    target->compute_units = 1; /* so that few lines make full tiles */
    target->limits_registers = false;
    target->wave_size = other.wave_size;
    target->max_group_size = (int)min64(target->max_group_size, other.group_size);
    target->local_bytes = min64(target->local_bytes, other.local_kib * INT64_C(1024));
}

START_TEST(kernels_for_other_devices_are_right)
{
    pose_as(limits[_i % COUNT(limits)]);
    accuracy_count_this_process();
    for (int i = 0; i < (settings.depth > 1 ? COUNT(problems) : QUICK_PROBLEMS); i++) {
        const struct spec spec = spec_with(_i / COUNT(limits), spec_parse("%s", problems[i]));
        mark_problem(&spec);
        ck_assert_msg(verify_spec(&spec), "%s is WRONG", problems[i]);
    }
}
END_TEST

Suite *targets_suite(void)
{
    Suite *suite = suite_create("targets");
    TCase *tcase = add_case(suite, "posing");
    for (int i = 0; i < WAYS * COUNT(limits); i++)
        if (my_turn())
            tcase_add_loop_test(tcase, kernels_for_other_devices_are_right, i, i + 1);
    return suite;
}
