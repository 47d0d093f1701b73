/* FFTW takes only wisdom that was made after the same sequence of calls to start its threads and
 * clean up. So those calls are passed on as they come, and no other is added. On the device route,
 * where they must not load FFTW, their effect is kept until something else does. */
#include "delegate.h"

#include "forks.h"
#include "route_setting.h"

#include <pthread.h>
#include <stdatomic.h>

enum presence { UNTRIED, PRESENT, ABSENT };

/* What the program asked for. */
struct wishes {
    bool threads;
    int thread_count;
    double time_limit; /* negative for none */
    parallel_loop *loop;
    void *loop_data;
};

struct delegate {
    pthread_mutex_t lock; /* recursive, since FFTW's cleanup_threads calls our cleanup */
    struct wishes wishes;
    struct fftw_core core;
    struct fftw_threads threads;
    enum precision precision;
    _Atomic enum presence core_presence;
    enum presence threads_presence;
    bool threads_started;
    struct error absence; /* why there is no core library */
};

#define DELEGATE(which)                                                                            \
    [which] = {.lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP,                                     \
               .precision = (which),                                                               \
               .wishes = {.thread_count = 1, .time_limit = FFTW_NO_TIMELIMIT}}

static struct delegate delegates[] = {DELEGATE(SINGLE), DELEGATE(DOUBLE)};

/* For both precisions, since with OpenMP they share their workers. */
static atomic_bool has_planned_threads;
bool clf_fftw_threads_are_lost;

static void in_child(void)
{
    clf_fftw_threads_are_lost = has_planned_threads;
}

__attribute__((constructor(101))) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, in_child);
}

void clf_delegate_lock(enum precision precision)
{
    clf_hold_forks();
    pthread_mutex_lock(&delegates[precision].lock);
}

void clf_delegate_unlock(enum precision precision)
{
    pthread_mutex_unlock(&delegates[precision].lock);
    clf_release_forks();
}

static bool has_threads_library(struct delegate *delegate)
{
    if (delegate->core_presence == PRESENT && delegate->threads_presence == UNTRIED) {
        struct error error;
        const bool found = clf_fftw_open_threads(delegate->precision, &delegate->threads, &error);
        delegate->threads_presence = found ? PRESENT : ABSENT;
        if (!found)
            clf_log("FFTW will use one thread: %s", error.text);
    }
    return delegate->threads_presence == PRESENT;
}

static void start_threads(struct delegate *delegate)
{
    delegate->threads_started = has_threads_library(delegate) && delegate->threads.init_threads();
}

static int usable_threads(const struct delegate *delegate)
{
    return delegate->threads_started && !clf_fftw_threads_are_lost ? delegate->wishes.thread_count
                                                                   : 1;
}

static void pass_thread_count(const struct delegate *delegate)
{
    if (delegate->threads_started)
        delegate->threads.plan_with_nthreads(usable_threads(delegate));
}

static void pass_callback(struct delegate *delegate)
{
    if (has_threads_library(delegate) && delegate->threads.threads_set_callback)
        delegate->threads.threads_set_callback(delegate->wishes.loop, delegate->wishes.loop_data);
}

static void catch_up(struct delegate *delegate)
{
    if (delegate->wishes.threads)
        start_threads(delegate);
    pass_thread_count(delegate);
    if (delegate->wishes.loop)
        pass_callback(delegate);
    if (delegate->wishes.time_limit >= 0)
        delegate->core.set_timelimit(delegate->wishes.time_limit);
}

/* Takes the lock, and looks for FFTW unless the answer is known. */
static struct delegate *enter(enum precision precision, enum loading loading)
{
    struct delegate *delegate = &delegates[precision];
    clf_delegate_lock(precision);
    if (delegate->core_presence != UNTRIED)
        return delegate;
    if (clf_fftw_open_core(precision, loading, &delegate->core, &delegate->absence)) {
        delegate->core_presence = PRESENT;
        catch_up(delegate);
    } else if (loading == LOAD) {
        delegate->core_presence = ABSENT;
    }
    return delegate;
}

/* FFTW is told even on the device route if it is loaded, since its MPI library plans with it. */
static struct delegate *enter_to_configure(enum precision precision)
{
    enum route route;
    struct error ignored; /* the first plan reports it */
    const bool may_load = clf_route_read(&route, &ignored) && route != ROUTE_DEVICE;
    return enter(precision, may_load ? LOAD : IF_LOADED);
}

static void leave(const struct delegate *delegate)
{
    clf_delegate_unlock(delegate->precision);
}

const struct fftw_core *clf_delegate(enum precision precision, enum loading loading,
                                     struct error *error)
{
    if (delegates[precision].core_presence == PRESENT)
        return &delegates[precision].core; /* an execute must not wait for a planner */
    const struct delegate *delegate = enter(precision, loading);
    const bool present = delegate->core_presence == PRESENT;
    if (!present)
        *error = delegate->absence;
    leave(delegate);
    return present ? &delegate->core : NULL;
}

bool clf_delegate_ready_threads(enum precision precision)
{
    if (clf_fftw_threads_are_lost)
        pass_thread_count(&delegates[precision]);
    const bool threaded = usable_threads(&delegates[precision]) > 1;
    if (threaded)
        has_planned_threads = true;
    return threaded;
}

int clf_delegate_usable_threads(enum precision precision)
{
    const struct delegate *delegate = &delegates[precision];
    clf_delegate_lock(precision);
    const int count = usable_threads(delegate);
    leave(delegate);
    return count;
}

double clf_delegate_time_limit(enum precision precision)
{
    clf_delegate_lock(precision);
    const double seconds = delegates[precision].wishes.time_limit;
    clf_delegate_unlock(precision);
    return seconds;
}

void clf_delegate_init_threads(enum precision precision)
{
    struct delegate *delegate = enter_to_configure(precision);
    delegate->wishes.threads = true;
    start_threads(delegate);
    leave(delegate);
}

void clf_delegate_plan_with_nthreads(enum precision precision, int count)
{
    struct delegate *delegate = enter_to_configure(precision);
    if (!delegate->wishes.threads) { /* FFTW makes up for a missing init_threads in this way */
        clf_delegate_cleanup(precision);
        clf_delegate_init_threads(precision);
    }
    delegate->wishes.thread_count = count > 1 ? count : 1;
    pass_thread_count(delegate);
    leave(delegate);
}

int clf_delegate_planner_nthreads(enum precision precision)
{
    clf_delegate_lock(precision);
    const int count = delegates[precision].wishes.thread_count;
    clf_delegate_unlock(precision);
    return count;
}

void clf_delegate_cleanup_threads(enum precision precision)
{
    struct delegate *delegate = enter(precision, IF_LOADED);
    if (delegate->threads_started && !clf_fftw_threads_are_lost) /* it waits for the workers */
        delegate->threads.cleanup_threads();
    delegate->threads_started = delegate->wishes.threads = false;
    leave(delegate);
}

/* Our own planning is always safe. This extends that to libraries that plan with FFTW directly. */
void clf_delegate_make_planner_thread_safe(enum precision precision)
{
    struct delegate *delegate = enter(precision, IF_LOADED);
    if (has_threads_library(delegate) && delegate->threads.make_planner_thread_safe)
        delegate->threads.make_planner_thread_safe();
    leave(delegate);
}

void clf_delegate_threads_set_callback(enum precision precision, parallel_loop *loop, void *data)
{
    struct delegate *delegate = enter_to_configure(precision);
    delegate->wishes.loop = loop;
    delegate->wishes.loop_data = data;
    pass_callback(delegate);
    leave(delegate);
}

void clf_delegate_set_timelimit(enum precision precision, double seconds)
{
    struct delegate *delegate = enter_to_configure(precision);
    delegate->wishes.time_limit = seconds;
    if (delegate->core_presence == PRESENT)
        delegate->core.set_timelimit(seconds);
    leave(delegate);
}

void clf_delegate_forget_wisdom(enum precision precision)
{
    const struct delegate *delegate = enter_to_configure(precision);
    if (delegate->core_presence == PRESENT)
        delegate->core.forget_wisdom();
    leave(delegate);
}

void clf_delegate_cleanup(enum precision precision)
{
    struct delegate *delegate = enter(precision, IF_LOADED);
    delegate->wishes.thread_count = 1;
    delegate->wishes.time_limit = FFTW_NO_TIMELIMIT;
    if (delegate->core_presence == PRESENT)
        delegate->core.cleanup();
    leave(delegate);
}
