/* The crew works on one posted job at a time. Pieces take microseconds, so they are claimed with
 * atomics: threads that queued for a lock would spend longer waking up than copying. */
#include "host/crew.h"

#include "host/guard.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/* How long a thread polls before it sleeps: about the time that one slot spends on the bus. */
enum { POLL_NANOSECONDS = 200000 };

static struct {
    pthread_mutex_t owner; /* held by the thread whose job this is */
    piece_function *function;
    const void *job;
    atomic_int unclaimed, unfinished;
} board = {.owner = PTHREAD_MUTEX_INITIALIZER};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t posted = PTHREAD_COND_INITIALIZER;
static pthread_cond_t finished = PTHREAD_COND_INITIALIZER;
static int helper_count;

static bool has_work(void)
{
    return board.unclaimed > 0;
}

static bool is_finished(void)
{
    return board.unfinished == 0;
}

static int64_t nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* May return without `is_ready`, since a helper that wakes too late should poll again. */
static void await(bool (*is_ready)(void), pthread_cond_t *change)
{
    const int64_t deadline = nanoseconds() + POLL_NANOSECONDS;
    while (nanoseconds() < deadline)
        if (is_ready())
            return;
    pthread_mutex_lock(&lock);
    if (!is_ready())
        pthread_cond_wait(change, &lock);
    pthread_mutex_unlock(&lock);
}

/* Passing through the lock means that a thread has either seen the change or is asleep. */
static void announce(pthread_cond_t *change)
{
    pthread_mutex_lock(&lock);
    pthread_mutex_unlock(&lock);
    pthread_cond_broadcast(change);
}

/* The job is read only after a claim, which keeps it on the board until the piece is finished. */
static void do_posted_pieces(void)
{
    for (int left = board.unclaimed; left > 0; left = board.unclaimed) {
        if (!atomic_compare_exchange_weak(&board.unclaimed, &left, left - 1))
            continue;
        board.function(board.job, left - 1);
        if (--board.unfinished == 0)
            announce(&finished);
    }
}

static void *help(void *unused)
{
    for (;;) {
        await(has_work, &posted);
        do_posted_pieces();
    }
    return unused;
}

void clf_crew_hire(int threads)
{
    const sigset_t mask = clf_block_signals();
    pthread_t thread;
    pthread_mutex_lock(&lock);
    for (; helper_count < threads - 1 && pthread_create(&thread, NULL, help, NULL) == 0;
         helper_count++) {
        pthread_setname_np(thread, "clfftw-copy");
        pthread_detach(thread);
    }
    pthread_mutex_unlock(&lock);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

static void share(piece_function *function, const void *job, int count)
{
    board.function = function;
    board.job = job;
    board.unfinished = count;
    board.unclaimed = count;
    announce(&posted);
    do_posted_pieces();
    while (!is_finished())
        await(is_finished, &finished);
}

/* While the crew is busy with another job, the caller gets on with its own. */
void clf_crew_run(piece_function *function, const void *job, int count)
{
    for (; count > 0; count--) {
        if (count > 1 && pthread_mutex_trylock(&board.owner) == 0) {
            share(function, job, count);
            pthread_mutex_unlock(&board.owner);
            return;
        }
        function(job, count - 1);
    }
}
