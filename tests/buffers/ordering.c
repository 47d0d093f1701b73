/* Wait lists, events, and a plan's own scratch. A user event holds the work back, so an enqueue
 * that waited for the device would hang. */
#include "rig.h"

#include <pthread.h>

/* PoCL aborts if a chain of commands really fails. */
static cl_event seems_failed;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
__typeof__(clGetEventInfo) __real_clGetEventInfo, __wrap_clGetEventInfo;

cl_int __wrap_clGetEventInfo(cl_event event, cl_event_info name, size_t size, void *value,
                             size_t *used)
{
    const cl_int status = __real_clGetEventInfo(event, name, size, value, used);
    if (event == seems_failed && name == CL_EVENT_COMMAND_EXECUTION_STATUS)
        *(cl_int *)value = -1;
    return status;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static cl_command_queue new_queue(bool out_of_order)
{
    cl_command_queue_properties offered = 0;
    clGetDeviceInfo(rig.device, CL_DEVICE_QUEUE_PROPERTIES, sizeof offered, &offered, NULL);
    return clCreateCommandQueue(rig.context, rig.device,
                                out_of_order ? offered & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE : 0,
                                NULL);
}

static bool is_complete(cl_event event)
{
    cl_int state;
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state == CL_COMPLETE;
}

START_TEST(an_enqueue_only_enqueues_and_follows_its_wait_list)
{
    clfftw_plan plan = quick_plan(rig, CLFFTW_FORWARD, SCRATCHY, 1, 0);
    cl_command_queue queue = new_queue(_i);
    cl_mem in = impulse_in(rig.context, SCRATCHY, 1), out = impulse_in(rig.context, SCRATCHY, 0);
    cl_event gate = clCreateUserEvent(rig.context, NULL), written, done;
    const float value = 5;
    clEnqueueWriteBuffer(rig.queue, in, CL_FALSE, 0, sizeof value, &value, 1, &gate, &written);
    clFlush(rig.queue);
    calls = (struct calls){0};
    SUCCEEDS(clfftw_enqueue(plan, queue, in, 0, out, 0, 1, &written, &done));
    ck_assert(calls.builds == 0 && calls.buffers == 0 && calls.launches > 1);
    clfftw_destroy(plan);
    clFlush(queue);
    ck_assert(!is_complete(done));
    clSetUserEventStatus(gate, CL_COMPLETE);
    ck_assert_int_eq(clWaitForEvents(1, &done), CL_SUCCESS);
    assert_flat(rig.queue, out, SCRATCHY, value);
}
END_TEST

START_TEST(a_plan_with_nothing_to_do_still_passes_events_on)
{
    clfftw_plan plan = quick_plan(rig, CLFFTW_FORWARD, 1, (size_t)_i, CLFFTW_IN_PLACE);
    cl_mem data = impulse_in(rig.context, 1, 2);
    cl_event gate = clCreateUserEvent(rig.context, NULL), done;
    SUCCEEDS(clfftw_enqueue(plan, new_queue(true), data, 0, data, 0, 1, &gate, &done));
    ck_assert(!is_complete(done));
    clSetUserEventStatus(gate, CL_COMPLETE);
    ck_assert_int_eq(clWaitForEvents(1, &done), CL_SUCCESS);
    assert_flat(rig.queue, data, 1, 2);
}
END_TEST

/* The first is held back. One with its own scratch overtakes it, and one without does not. */
START_TEST(only_enqueues_that_share_scratch_take_turns)
{
    clfftw_plan plan = quick_plan(rig, CLFFTW_FORWARD, SCRATCHY, 1, CLFFTW_IN_PLACE);
    cl_command_queue first = new_queue(_i),
                     queues[] = {first, _i ? first : new_queue(false), rig.queue};
    cl_mem scratch = buffer_in(rig.context, NULL, clfftw_scratch_bytes(plan)), data[3];
    cl_event gate = clCreateUserEvent(rig.context, NULL), done[3];
    for (int i = 0; i < 3; i++) {
        data[i] = impulse_in(rig.context, SCRATCHY, (float)(i + 1));
        SUCCEEDS(clfftw_enqueue_arrays(plan, queues[i],
                                       CLFFTW_ARRAYS(.in = {data[i], 0}, .out = {data[i], 0},
                                                     .scratch = {i == 2 ? scratch : NULL, 0}),
                                       i == 0, &gate, &done[i]));
        clFlush(queues[i]);
    }
    assert_flat(rig.queue, data[2], SCRATCHY, 3);
    ck_assert(!is_complete(done[1]));
    clSetUserEventStatus(gate, CL_COMPLETE);
    ck_assert_int_eq(clWaitForEvents(1, &done[1]), CL_SUCCESS);
    ck_assert(is_complete(done[0]));
    assert_flat(rig.queue, data[0], SCRATCHY, 1);
    assert_flat(rig.queue, data[1], SCRATCHY, 2);
}
END_TEST

/* The second seems to fail at once, without waiting for the first. */
START_TEST(a_failed_enqueue_does_not_let_the_next_overtake)
{
    clfftw_plan plan = quick_plan(rig, CLFFTW_FORWARD, SCRATCHY, 1, CLFFTW_IN_PLACE);
    cl_event gates[] = {clCreateUserEvent(rig.context, NULL), clCreateUserEvent(rig.context, NULL)};
    cl_event done[3];
    cl_mem data[3];
    for (int i = 0; i < 3; i++) {
        data[i] = impulse_in(rig.context, SCRATCHY, 4);
        calls.launches = 0;
        SUCCEEDS(clfftw_enqueue(plan, new_queue(false), data[i], 0, data[i], 0, i < 2,
                                &gates[i % 2], &done[i]));
        if (i == 1)
            seems_failed = done[1];
    }
    ck_assert_int_eq(calls.first_waits, 1);
    clSetUserEventStatus(gates[0], CL_COMPLETE);
    ck_assert_int_eq(clWaitForEvents(1, &done[2]), CL_SUCCESS);
    assert_flat(rig.queue, data[2], SCRATCHY, 4);
    clSetUserEventStatus(gates[1], CL_COMPLETE);
    clWaitForEvents(1, &done[1]);
}
END_TEST

enum { THREADS = 6, ROUNDS = 20 };

struct worker {
    pthread_t thread;
    clfftw_plan plan;
    int number;
};

static void *work(void *argument)
{
    const struct worker *worker = argument;
    const float value = (float)(1 + worker->number);
    clfftw_plan own = worker->number % 3 ? NULL : quick_plan(rig, CLFFTW_BACKWARD, SCRATCHY, 1, 0);
    cl_command_queue queue = new_queue(worker->number % 2);
    cl_mem in = impulse_in(rig.context, SCRATCHY, value), out[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        out[i] = impulse_in(rig.context, SCRATCHY, 0);
        SUCCEEDS(clfftw_enqueue(own ? own : worker->plan, queue, in, 0, out[i], 0, 0, NULL, NULL));
    }
    clfftw_destroy(own);
    clFinish(queue);
    for (int i = 0; i < ROUNDS; i++)
        assert_flat(queue, out[i], SCRATCHY, value);
    return NULL;
}

START_TEST(threads_plan_and_share_a_plan_on_queues_of_both_kinds)
{
    struct worker workers[THREADS];
    clfftw_plan plan = quick_plan(rig, CLFFTW_FORWARD, SCRATCHY, 1, 0);
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (struct worker){.plan = plan, .number = i};
        ck_assert_int_eq(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
}
END_TEST

TCase *ordering_tests(void)
{
    TCase *tests = rigged_case("ordering");
    tcase_add_loop_test(tests, an_enqueue_only_enqueues_and_follows_its_wait_list, 0, 2);
    tcase_add_loop_test(tests, a_plan_with_nothing_to_do_still_passes_events_on, 0, 2);
    tcase_add_loop_test(tests, only_enqueues_that_share_scratch_take_turns, 0, 2);
    tcase_add_test(tests, a_failed_enqueue_does_not_let_the_next_overtake);
    tcase_add_test(tests, threads_plan_and_share_a_plan_on_queues_of_both_kinds);
    return tests;
}
