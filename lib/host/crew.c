/* Jobs are posted on a board, where helpers go from one to the next. Pieces take microseconds, so
 * they are claimed with atomics: threads that queued for a lock would spend longer waking up than
 * copying. */
#include "host/crew.h"

#include "core/system.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

/* How long a thread polls before it sleeps. Waking takes about as long as copying a chunk, so this
 * outlasts the pauses within an execute. */
static const double POLL_SECONDS = 1e-3;

/* Two for each execute that can run at once. */
enum { BOARD_SIZE = 16, CACHE_LINE = 64 };

static struct shift {
    _Alignas(CACHE_LINE) atomic_bool taken;
    piece_function *function;
    const void *job;
    atomic_int unclaimed, unfinished;
} board[BOARD_SIZE];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t posted = PTHREAD_COND_INITIALIZER;
static pthread_cond_t finished = PTHREAD_COND_INITIALIZER;
static atomic_int helper_count;

static bool has_work(const struct shift *shifts)
{
    for (int i = 0; i < BOARD_SIZE; i++)
        if (shifts[i].unclaimed > 0)
            return true;
    return false;
}

static bool is_finished(const struct shift *shift)
{
    return shift->unfinished == 0;
}

/* May return without `is_ready`, since a helper that wakes too late should poll again. */
static void await(bool (*is_ready)(const struct shift *), const struct shift *subject,
                  pthread_cond_t *change)
{
    const double deadline = clf_now() + POLL_SECONDS;
    for (; clf_now() < deadline; sched_yield()) /* the driver's threads need a CPU too */
        if (is_ready(subject))
            return;
    pthread_mutex_lock(&lock);
    if (!is_ready(subject))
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
static void do_pieces(struct shift *shift)
{
    for (int left = shift->unclaimed; left > 0; left = shift->unclaimed) {
        if (!atomic_compare_exchange_weak(&shift->unclaimed, &left, left - 1))
            continue;
        shift->function(shift->job, left - 1);
        if (--shift->unfinished == 0)
            announce(&finished);
    }
}

static void *help(void *unused)
{
    for (;;) {
        await(has_work, board, &posted);
        for (int i = 0; i < BOARD_SIZE; i++)
            do_pieces(&board[i]);
    }
    return unused;
}

void clf_crew_hire(int threads)
{
    if (helper_count >= threads - 1)
        return;
    pthread_t thread;
    pthread_mutex_lock(&lock);
    for (; helper_count < threads - 1 && clf_start_thread(&thread, help, NULL); helper_count++) {
        pthread_setname_np(thread, "clfftw-copy");
        pthread_detach(thread);
    }
    pthread_mutex_unlock(&lock);
}

struct shift *clf_crew_start(piece_function *function, const void *job, int count)
{
    for (struct shift *shift = board; count > 1 && shift < board + BOARD_SIZE; shift++) {
        if (atomic_exchange(&shift->taken, true))
            continue;
        shift->function = function;
        shift->job = job;
        shift->unfinished = count;
        shift->unclaimed = count;
        announce(&posted);
        return shift;
    }
    for (int piece = 0; piece < count; piece++)
        function(job, piece);
    return NULL;
}

void clf_crew_finish(struct shift *shift)
{
    if (!shift)
        return;
    do_pieces(shift);
    while (!is_finished(shift))
        await(is_finished, shift, &finished);
    shift->taken = false;
}
