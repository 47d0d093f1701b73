#include "cl/lifetime.h"

#include "cl/loaded.h"
#include "core/system.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

/* Longer than a kernel takes to compile. A runtime may itself call exit, on a thread of its own. */
static const double MOST_EXIT_SECONDS = 30;

/* A runtime makes its static objects as it starts, first compiles and first launches. */
enum { MOST_WATCHES = 6 };

static atomic_bool was_started;
static atomic_bool exit_has_begun, destructors_are_due;
static bool is_child, is_inherited;

static atomic_int users; /* threads that entered before exit began */
static _Thread_local struct {
    int depth;
    bool is_user;
    bool serves_exit;
} thread;

/* The program may have started OpenCL by itself. A child does not look,
 * since the list of objects may have been locked when it was forked. */
static void before_fork(void)
{
    if (!was_started && !is_child && clf_runtime_is_loaded())
        was_started = true;
}

static void in_child(void)
{
    is_child = true;
    users = (int)thread.is_user;
    is_inherited = was_started;
}

bool clf_opencl_is_inherited(void)
{
    return is_inherited;
}

bool clf_opencl_is_ours(struct error *error)
{
    return !is_inherited ||
           clf_fail(error, "this process was forked from one that had started OpenCL, which a "
                           "child cannot use");
}

bool clf_opencl_is_ending(void)
{
    return destructors_are_due || (exit_has_begun && !thread.serves_exit);
}

bool clf_opencl_serves_exit(void)
{
    return thread.serves_exit;
}

void clf_opencl_serve_exit(void)
{
    thread.serves_exit = true;
}

bool clf_opencl_can_release(void)
{
    return !is_inherited && !clf_opencl_is_ending();
}

/* A signal handler may call exit while its own thread is a user. */
static void begin_exit(void *unused)
{
    const double deadline = clf_now() + MOST_EXIT_SECONDS;
    (void)unused;
    thread.serves_exit = true;
    if (atomic_exchange(&exit_has_begun, true) || is_inherited)
        return;
    while (users > (int)thread.is_user && clf_now() < deadline)
        usleep(1000);
}

static void before_destructors(void)
{
    destructors_are_due = true;
    begin_exit(NULL);
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier): what C++ has for thread_local objects. */
int __cxa_thread_atexit_impl(void (*destroy)(void *), void *object, void *address_in_library);

/* A runtime that is starting adds destructors ahead of any handler of ours. Only those of the
 * exiting thread's own objects come before them all, and the main thread's run at no other time. */
__attribute__((constructor(101))) static void watch_process(void)
{
    pthread_atfork(before_fork, NULL, in_child);
    if (gettid() == getpid())
        __cxa_thread_atexit_impl(begin_exit, NULL, &is_child);
}

void clf_opencl_watch_exit(void)
{
    static atomic_int watches;
    was_started = true;
    if (watches < MOST_WATCHES && atexit(before_destructors) == 0)
        watches++;
}

static void stop_being_user(void)
{
    if (thread.is_user)
        users--;
    thread.is_user = false;
}

void clf_opencl_enter(void)
{
    if (thread.depth++ > 0)
        return;
    users++;
    thread.is_user = true;
    if (clf_opencl_is_ending())
        stop_being_user();
}

void clf_opencl_leave(void)
{
    if (--thread.depth == 0)
        stop_being_user();
}
