/* No execute returns with wrong data: it is finished on FFTW, or aborts with the cause. */
#include "faults.h"
#include "host/pool.h"
#include "layer.h"
#include "rig.h"
#include "suites.h"
#include "verify.h"

#include <clfftw.h>
#include <stdlib.h>
#include <string.h>

enum { REPEATS = 5, TINY = 32 << 10 };

static const struct scenario {
    const char *staging, *spec;
    int64_t memory_bytes;
} scenarios[] = {
    {"auto", "f c2r 6,8 3 out", 0},
    {"auto", "f fwd 6,8 3 in", 0},
    {"auto", "f fwd 6,8 3 in moved", 0}, /* which is planned during the execute */
    {"copy", "f r2c 16 900 out", TINY},  /* in slices */
    {"copy", "f fwd 16 900 in", TINY},
    {"copy", "f fwd 16 900 out pinned", TINY},
    {"copy", "f fwd 16 900 in pinned", TINY},
    {"copy", "f c2r 96,75 - out", TINY}, /* in two sweeps */
    {"copy", "f fwd 96,75 - in", TINY},
    {"copy", "f fwd 96:1:75 75:96:1 in", TINY},
};

struct outcomes {
    int finished, aborted;
};

static struct trial plan_scenario(const struct scenario *scenario)
{
    struct trial trial = trial_begin(scenario->spec);
    struct spec spec = trial.arena.spec;
    ck_assert(trial_is_on_device(&trial));
    if (spec.options & MOVED) {
        arena_destroy(&trial.arena);
        spec.place = APART;
        trial.arena = arena_create(&spec);
    }
    arena_randomise(&trial.arena, random_stream(1, 0));
    ck_assert(!(spec.options & PINNED) || !clfftw_pin(trial.arena.memory, trial.arena.bytes));
    return trial;
}

/* Lets the next round have the device, which in truth is sound. */
static void revive(struct device *device)
{
    struct reservation any = {.device = device};
    struct workspace *workspace = clf_pool_take(&any);
    workspace->is_stuck = false;
    ck_assert(clf_workspace_settle(workspace));
    clf_pool_give_back(workspace);
    device->is_lost = false;
}

static void judge_abort(const struct trial *trial, const char *text, enum fault_kind kind)
{
    assert_contains(text, "cannot execute");
    if (kind == LASTING_FAULT && (strstr(text, "may still be writing") || strstr(text, "memory")))
        return;
    ck_assert_msg(trial->arena.spec.place == SAME, "%s", text);
    assert_contains(text, "the input is already overwritten");
}

/* The plan goes on working, and says no more. */
static void judge_return(struct trial *trial, const struct arena *before, const char *text)
{
    ck_assert_msg(verify_result(before, &trial->arena), "WRONG after: %s", text);
    ck_assert(trial_is_on_device(trial) == !*text);
    if (*text) {
        assert_contains(text, "now runs on FFTW, because the device failed");
        ck_assert_str_eq(strchr(text, '\n'), "\n");
    }
    ck_assert(trial_is_right(trial));
    ck_assert_str_eq(take_stderr(), "");
}

static struct outcomes sweep(const struct scenario *scenario, enum fault_kind kind)
{
    struct outcomes outcomes = {0, 0};
    faults_begin(kind, REPEATS);
    for (const char *function = ""; function;) {
        struct trial trial = plan_scenario(scenario);
        struct arena before = arena_copy(&trial.arena);
        faults_arm();
        const bool aborted = trial_aborts(&trial);
        function = faults_disarm();
        const char *text = take_stderr();
        outcomes.aborted += aborted;
        outcomes.finished += !aborted && *text;
        if (aborted)
            judge_abort(&trial, text, kind);
        else
            judge_return(&trial, &before, text);
        revive(the_device());
        clfftw_unpin(trial.arena.memory);
        arena_destroy(&before);
        trial_end(trial);
    }
    return outcomes;
}

START_TEST(executing_survives_each_fault)
{
    const struct scenario *scenario = &scenarios[_i];
    setenv("CLFFTW_STAGING", scenario->staging, 1);
    if (scenario->memory_bytes)
        the_device()->target.memory_bytes = scenario->memory_bytes;
    ck_assert_int_gt(sweep(scenario, ONE_FAULT).finished, 3);
    const int objects = layer.objects;
    ck_assert_int_gt(sweep(scenario, LASTING_FAULT).finished, 3);
    ck_assert_int_eq(layer.objects, objects);
}
END_TEST

static const char *abort_at_first_fault(const struct trial *trial)
{
    faults_begin(ONE_FAULT, 1);
    faults_arm();
    ck_assert(trial_aborts(trial));
    faults_disarm();
    return take_stderr();
}

START_TEST(the_device_route_aborts_with_the_cause)
{
    set_route("device");
    const struct trial trial = trial_begin("f fwd 6 3 out");
    assert_contains(abort_at_first_fault(&trial), ": CL_");
    ck_assert(trial_is_right(&trial));
    trial_end(trial);
}
END_TEST

START_TEST(without_fftw_an_execute_aborts_with_both_causes)
{
    layer.lacks_fftw = true;
    const struct trial trial = trial_begin("f fwd 6 3 out");
    const char *text = abort_at_first_fault(&trial);
    assert_contains(text, ": CL_");
    assert_contains(text, "FFTW was not found");
    trial_end(trial);
}
END_TEST

START_TEST(a_device_that_cannot_be_waited_for_gets_no_more_work)
{
    setenv("CLFFTW_STAGING", "copy", 1);
    const struct trial first = trial_begin("f fwd 6 3 out"), second = trial_begin("f bwd 6 3 in");
    faults_begin(LASTING_FAULT, 1);
    faults_arm();
    ck_assert(!trial_aborts(&first));
    faults_disarm();
    take_stderr();
    ck_assert(trial_is_right(&second));
    assert_contains(take_stderr(), "has stopped responding");
    assert_only_fftw_runs("f fwd 6 3 out", "has stopped responding");
    trial_end(first);
    trial_end(second);
}
END_TEST

TCase *execute_fault_tests(void)
{
    TCase *tests = tcase_create("execute-faults");
    tcase_add_loop_test(tests, executing_survives_each_fault, 0, COUNT(scenarios));
    tcase_add_test(tests, the_device_route_aborts_with_the_cause);
    tcase_add_test(tests, without_fftw_an_execute_aborts_with_both_causes);
    tcase_add_test(tests, a_device_that_cannot_be_waited_for_gets_no_more_work);
    return tests;
}
