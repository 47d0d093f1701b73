/* Each fault has its own status and names its cause, and nothing is enqueued. */
#include "rig.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

enum { N = 16, BYTES = N * 2 * sizeof(float) };

#define REFUSES(status, cause, call) (start_counting(), assert_refusal(call, status, cause))

static void start_counting(void)
{
    calls.launches = 0;
}

static void assert_refusal(clfftw_status got, clfftw_status wanted, const char *cause)
{
    ck_assert_msg(got == wanted && strstr(clfftw_last_error(), cause),
                  "wanted %d and \"%s\", but got %d and \"%s\"", wanted, cause, got,
                  clfftw_last_error());
    ck_assert_int_eq(calls.launches, 0);
}

static clfftw_status try_plan(clfftw_precision precision, clfftw_kind kind, size_t n,
                              const clfftw_options *options)
{
    clfftw_plan plan = (clfftw_plan)&plan;
    const clfftw_status status =
        clfftw_plan_contiguous(&plan, rig.context, rig.device, precision, kind, 1, &n, 0, options);
    ck_assert(!status == (plan != NULL));
    return status;
}

START_TEST(planners_refuse_bad_arguments)
{
    clfftw_plan plan;
    const size_t n = N, huge = SIZE_MAX;
    const clfftw_precision single = CLFFTW_SINGLE;
    const clfftw_kind forward = CLFFTW_FORWARD;
    cl_context context = rig.context;
    cl_device_id id = rig.device;
    REFUSES(CLFFTW_NULL_ARGUMENT, "the plan",
            clfftw_plan_contiguous(NULL, context, id, single, forward, 1, &n, 1, NULL));
    REFUSES(CLFFTW_NULL_ARGUMENT, "the context",
            clfftw_plan_contiguous(&plan, NULL, id, single, forward, 1, &n, 1, NULL));
    REFUSES(CLFFTW_NULL_ARGUMENT, "the device",
            clfftw_plan_contiguous(&plan, context, NULL, single, forward, 1, &n, 1, NULL));
    REFUSES(CLFFTW_NULL_ARGUMENT, "lengths",
            clfftw_plan_contiguous(&plan, context, id, single, forward, 1, NULL, 1, NULL));
    REFUSES(CLFFTW_NULL_ARGUMENT, "loops",
            clfftw_plan_guru(&plan, context, id, single, forward, 0, NULL, 1, NULL, NULL));
    REFUSES(CLFFTW_BAD_ARGUMENT, "negative",
            clfftw_plan_contiguous(&plan, context, id, single, forward, -1, &n, 1, NULL));
    REFUSES(CLFFTW_BAD_ARGUMENT, "2^40",
            clfftw_plan_contiguous(&plan, context, id, single, CLFFTW_R2C, 1, &huge, huge, NULL));
    REFUSES(CLFFTW_BAD_ARGUMENT, "at least 1", try_plan(single, forward, 0, NULL));
    REFUSES(CLFFTW_BAD_ARGUMENT, "DCT-I", try_plan(single, CLFFTW_DCT1, 1, NULL));
    REFUSES(CLFFTW_BAD_ARGUMENT, "7 is not a kind", try_plan(single, 7, N, NULL));
    REFUSES(CLFFTW_BAD_ARGUMENT, "2 is not a precision", try_plan(2, forward, N, NULL));
    REFUSES(CLFFTW_NULL_ARGUMENT, "axis_kinds", try_plan(single, CLFFTW_R2R, N, NULL));
    REFUSES(CLFFTW_NULL_ARGUMENT, "FFTW's plan", clfftw_plan_from_fftw(&plan, NULL, NULL));
    REFUSES(CLFFTW_BAD_ARGUMENT, "FFTW itself",
            clfftw_plan_from_fftw(&plan, &(void *){&plan}, NULL));
    for (ptrdiff_t distance = 0; distance < N; distance += N - 1)
        REFUSES(CLFFTW_BAD_OVERLAP, "two elements",
                clfftw_plan_guru(&plan, context, id, single, forward, 1, &(clfftw_dim){N, 1, 1}, 1,
                                 &(clfftw_dim){4, N, distance}, NULL));
    rig_target()->has_double = false;
    REFUSES(CLFFTW_NO_DOUBLE, "cl_khr_fp64", try_plan(CLFFTW_DOUBLE, forward, N, NULL));
}
END_TEST

START_TEST(the_earliest_refusal_clears_the_log)
{
    clfftw_plan plan;
    char *log = (char *)&plan;
    REFUSES(CLFFTW_NULL_ARGUMENT, "FFTW's plan",
            clfftw_plan_from_fftw(&plan, NULL, CLFFTW_OPTIONS(.build_log = &log)));
    ck_assert_ptr_null(log);
}
END_TEST

START_TEST(a_bad_setting_has_its_own_status)
{
    clfftw_plan plan;
    const struct rig other = rig_on(rig.device);
    setenv("CLFFTW_KERNELS", "fast", 1);
    setenv("CLFFTW_ROUTE", "fast", 1);
    REFUSES(CLFFTW_BAD_SETTING, "CLFFTW_KERNELS",
            clfftw_plan_contiguous(&plan, other.context, other.device, CLFFTW_SINGLE,
                                   CLFFTW_FORWARD, 1, (size_t[]){N}, 1, NULL));
    REFUSES(CLFFTW_BAD_SETTING, "CLFFTW_KERNELS", clfftw_default_context(NULL, NULL, NULL));
    REFUSES(CLFFTW_BAD_SETTING, "CLFFTW_ROUTE", clfftw_pin((char[N]){0}, N));
}
END_TEST

static clfftw_status try_options(const clfftw_options *options)
{
    return try_plan(CLFFTW_SINGLE, CLFFTW_FORWARD, N, options);
}

START_TEST(options_are_checked_and_can_grow)
{
    REFUSES(CLFFTW_BAD_ARGUMENT, "sizeof(clfftw_options)", try_options(&(clfftw_options){0}));
    REFUSES(CLFFTW_BAD_ARGUMENT, "0x20", try_options(CLFFTW_OPTIONS(.flags = CLFFTW_CORRELATE)));
    REFUSES(CLFFTW_BAD_ARGUMENT, "rigour", try_options(CLFFTW_OPTIONS(.rigour = 9)));
    REFUSES(CLFFTW_BAD_ARGUMENT, "scale", try_options(CLFFTW_OPTIONS(.scale = NAN)));
    REFUSES(CLFFTW_BAD_ARGUMENT, "time limit", try_options(CLFFTW_OPTIONS(.time_limit = -1)));
    REFUSES(CLFFTW_BAD_ARGUMENT, "split",
            try_options(CLFFTW_OPTIONS(.flags = CLFFTW_SPLIT, .load = "")));
    REFUSES(CLFFTW_BAD_ARGUMENT, "#include",
            try_options(CLFFTW_OPTIONS(.store = "#if 1\n # include <x>")));
    struct {
        clfftw_options known;
        size_t later;
    } newer = {.known.size = sizeof newer};
    SUCCEEDS(try_options(&newer.known));
    newer.later = 1;
    REFUSES(CLFFTW_BAD_ARGUMENT, "newer libclfftw", try_options(&newer.known));
}
END_TEST

static clfftw_status try_convolution(clfftw_boundary boundary, int rank, size_t m, unsigned flags)
{
    clfftw_plan plan;
    return clfftw_plan_convolution(&plan, rig.context, rig.device, CLFFTW_SINGLE, CLFFTW_REAL,
                                   boundary, rank, (size_t[]){N, N, N, N}, (size_t[]){m, m, m, m},
                                   1, CLFFTW_OPTIONS(.flags = flags));
}

START_TEST(convolutions_refuse_bad_shapes)
{
    REFUSES(CLFFTW_BAD_ARGUMENT, "from 1 to 3", try_convolution(CLFFTW_FULL, 4, 3, 0));
    REFUSES(CLFFTW_BAD_ARGUMENT, "16 and 0", try_convolution(CLFFTW_FULL, 1, 0, 0));
    REFUSES(CLFFTW_BAD_ARGUMENT, "17 exceeds", try_convolution(CLFFTW_VALID, 1, 17, 0));
    REFUSES(CLFFTW_BAD_ARGUMENT, "17 exceeds", try_convolution(CLFFTW_CIRCULAR, 1, 17, 0));
    REFUSES(CLFFTW_BAD_ARGUMENT, "2^40 points", try_convolution(CLFFTW_SAME, 3, 1 << 30, 0));
    REFUSES(CLFFTW_BAD_ARGUMENT, "not a boundary", try_convolution(4, 1, 3, 0));
    REFUSES(CLFFTW_BAD_OVERLAP, "shape", try_convolution(CLFFTW_FULL, 1, 3, CLFFTW_IN_PLACE));
    clfftw_plan plan = quick_plan(rig, CLFFTW_FORWARD, N, 1, 0);
    REFUSES(CLFFTW_BAD_ARGUMENT, "not a convolution",
            clfftw_prepare_spectrum(plan, rig.queue, NULL, 0, NULL, NULL));
    ck_assert_uint_eq(clfftw_spectrum_bytes(plan), 0);
}
END_TEST

static clfftw_status try_arrays(clfftw_plan plan, cl_mem in, size_t in_at, cl_mem out,
                                size_t out_at)
{
    return clfftw_enqueue(plan, rig.queue, in, in_at, out, out_at, 0, NULL, NULL);
}

static cl_mem buffer_with(cl_mem_flags flags, void *host)
{
    return clCreateBuffer(rig.context, flags, BYTES, host, NULL);
}

START_TEST(an_enqueue_refuses_bad_buffers)
{
    static _Alignas(64) char host[BYTES + 4];
    clfftw_plan plan = quick_plan(rig, CLFFTW_FORWARD, N, 1, 0);
    cl_mem a = buffer_in(rig.context, NULL, BYTES), b = buffer_in(rig.context, NULL, 3 * BYTES);
    REFUSES(CLFFTW_NULL_ARGUMENT, "the plan", try_arrays(NULL, a, 0, b, 0));
    REFUSES(CLFFTW_NULL_ARGUMENT, "the input", try_arrays(plan, NULL, 0, b, 0));
    REFUSES(CLFFTW_NULL_ARGUMENT, "the output", try_arrays(plan, a, 0, NULL, 0));
    REFUSES(CLFFTW_NULL_ARGUMENT, "arrays",
            clfftw_enqueue_arrays(plan, rig.queue, NULL, 0, NULL, NULL));
    REFUSES(CLFFTW_BUFFER_TOO_SMALL, "to 127 from its offset of 8, but its buffer has 128",
            try_arrays(plan, a, 8, b, 0));
    REFUSES(CLFFTW_BUFFER_TOO_SMALL, "the output", try_arrays(plan, a, 0, b, SIZE_MAX - 7));
    REFUSES(CLFFTW_MISALIGNED, "multiple of 8", try_arrays(plan, a, 0, b, 4));
    REFUSES(CLFFTW_MISALIGNED, "host memory",
            try_arrays(plan, buffer_with(CL_MEM_USE_HOST_PTR, host + 4), 0, b, 0));
    REFUSES(CLFFTW_BAD_ARGUMENT, "READ_ONLY",
            try_arrays(plan, a, 0, buffer_with(CL_MEM_READ_ONLY, NULL), 0));
    REFUSES(CLFFTW_BAD_ARGUMENT, "WRITE_ONLY",
            try_arrays(plan, buffer_with(CL_MEM_WRITE_ONLY, NULL), 0, b, 0));
    REFUSES(CLFFTW_BAD_ARGUMENT, "WRITE_ONLY",
            try_arrays(plan, a, 0, buffer_with(CL_MEM_WRITE_ONLY, NULL), 0));
    SUCCEEDS(try_arrays(quick_plan(rig, CLFFTW_DCT2, N, 1, CLFFTW_SPLIT), a, 0, b, 4));
    SUCCEEDS(try_arrays(quick_plan(rig, CLFFTW_FORWARD, N, 1, CLFFTW_UNALIGNED), a, 0, b, 4));

    const clfftw_dim backwards = {N, -1, 1};
    SUCCEEDS(clfftw_plan_guru(&plan, rig.context, rig.device, CLFFTW_SINGLE, CLFFTW_FORWARD, 1,
                              &backwards, 0, NULL, CLFFTW_OPTIONS(.rigour = CLFFTW_ESTIMATE)));
    REFUSES(CLFFTW_BUFFER_TOO_SMALL, "bytes -120 to 7", try_arrays(plan, a, BYTES - 16, b, 0));
    SUCCEEDS(try_arrays(plan, a, BYTES - 8, b, 0));
    clFinish(rig.queue);
}
END_TEST

START_TEST(an_enqueue_refuses_overlaps)
{
    clfftw_plan apart = quick_plan(rig, CLFFTW_FORWARD, N, 1, 0);
    clfftw_plan in_place = quick_plan(rig, CLFFTW_FORWARD, N, 1, CLFFTW_IN_PLACE);
    cl_mem whole = buffer_in(rig.context, NULL, 8192);
    cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                    &(cl_buffer_region){4096, 4096}, NULL);
    REFUSES(CLFFTW_BAD_OVERLAP, "CLFFTW_IN_PLACE", try_arrays(apart, whole, 0, whole, 0));
    REFUSES(CLFFTW_BAD_OVERLAP, "overlaps", try_arrays(apart, whole, BYTES - 8, whole, 0));
    REFUSES(CLFFTW_BAD_OVERLAP, "overlaps", try_arrays(apart, whole, 4096 - 8, part, 0));
    REFUSES(CLFFTW_BAD_OVERLAP, "in place", try_arrays(in_place, whole, 0, whole, BYTES));
    SUCCEEDS(try_arrays(apart, whole, BYTES, whole, 0));
    SUCCEEDS(
        try_arrays(quick_plan(rig, CLFFTW_FORWARD, N, 1, CLFFTW_ANY_OVERLAP), whole, 8, whole, 0));
    clFinish(rig.queue);
}
END_TEST

START_TEST(an_enqueue_checks_the_callers_scratch)
{
    clfftw_plan plan = quick_plan(rig, CLFFTW_FORWARD, SCRATCHY, 1, CLFFTW_CALLER_SCRATCH);
    cl_mem in = impulse_in(rig.context, SCRATCHY, 1);
    cl_mem out = buffer_in(rig.context, NULL, clfftw_scratch_bytes(plan));
    REFUSES(CLFFTW_NULL_ARGUMENT, "the scratch", try_arrays(plan, in, 0, out, 0));
    for (size_t offset = 0; offset <= 8; offset += 8)
        REFUSES(offset ? CLFFTW_BUFFER_TOO_SMALL : CLFFTW_BAD_OVERLAP, "the scratch",
                clfftw_enqueue_arrays(
                    plan, rig.queue,
                    CLFFTW_ARRAYS(.in = {in, 0}, .out = {out, 0}, .scratch = {out, offset}), 0,
                    NULL, NULL));
}
END_TEST

START_TEST(an_enqueue_refuses_foreign_objects)
{
    const struct rig other = rig_on(rig.device);
    clfftw_plan plan = quick_plan(rig, CLFFTW_FORWARD, N, 1, CLFFTW_IN_PLACE);
    cl_mem ours = buffer_in(rig.context, NULL, BYTES),
           theirs = buffer_in(other.context, NULL, BYTES);
    cl_event events[] = {clCreateUserEvent(other.context, NULL), NULL};
#define ON(queue, count, waits) clfftw_enqueue(plan, queue, ours, 0, ours, 0, count, waits, NULL)
    REFUSES(CLFFTW_FOREIGN_CONTEXT, "the input", try_arrays(plan, theirs, 0, theirs, 0));
    REFUSES(CLFFTW_FOREIGN_CONTEXT, "the queue", ON(other.queue, 0, NULL));
    REFUSES(CLFFTW_FOREIGN_CONTEXT, "event 0", ON(rig.queue, 1, events));
    REFUSES(CLFFTW_NULL_ARGUMENT, "the queue", ON(NULL, 0, NULL));
    REFUSES(CLFFTW_NULL_ARGUMENT, "the wait list", ON(rig.queue, 1, NULL));
    REFUSES(CLFFTW_NULL_ARGUMENT, "an event", ON(rig.queue, 1, events + 1));
}
END_TEST

START_TEST(every_status_has_its_own_words)
{
    for (clfftw_status a = 0; a <= CLFFTW_OPENCL_FAILED + 1; a++)
        for (clfftw_status b = 0; b < a; b++)
            ck_assert_str_ne(clfftw_status_string(a), clfftw_status_string(b));
}
END_TEST

TCase *refusal_tests(void)
{
    TCase *tests = rigged_case("refusals");
    tcase_add_test(tests, planners_refuse_bad_arguments);
    tcase_add_test(tests, the_earliest_refusal_clears_the_log);
    tcase_add_test(tests, a_bad_setting_has_its_own_status);
    tcase_add_test(tests, options_are_checked_and_can_grow);
    tcase_add_test(tests, convolutions_refuse_bad_shapes);
    tcase_add_test(tests, an_enqueue_refuses_bad_buffers);
    tcase_add_test(tests, an_enqueue_refuses_overlaps);
    tcase_add_test(tests, an_enqueue_checks_the_callers_scratch);
    tcase_add_test(tests, an_enqueue_refuses_foreign_objects);
    tcase_add_test(tests, every_status_has_its_own_words);
    return tests;
}
