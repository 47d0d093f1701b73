#include "cl/linker.h"

#include "core/system.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { ROUND_NANOSECONDS = 100000000, ROUNDS = 10, NANOSECONDS = 1000000000 };

static atomic_bool inside_dlopen;

/* dladdr takes the lock that dlopen holds. */
static void *pass_loaders_lock(void *unused)
{
    Dl_info ignored = {0};
    dladdr(&ignored, &ignored);
    return unused;
}

static bool ends_within_a_round(pthread_t thread)
{
    struct timespec end;
    clock_gettime(CLOCK_REALTIME, &end);
    end.tv_sec += (end.tv_nsec + ROUND_NANOSECONDS) / NANOSECONDS;
    end.tv_nsec = (end.tv_nsec + ROUND_NANOSECONDS) % NANOSECONDS;
    return pthread_timedjoin_np(thread, NULL, &end) == 0;
}

/* This thread holds the lock if it passes again and again while another cannot. */
static bool holds_loaders_lock(void)
{
    pthread_t other;
    if (!clf_start_thread(&other, pass_loaders_lock, NULL))
        return false;
    for (int rounds = inside_dlopen ? 1 : ROUNDS; rounds > 0; rounds--) {
        pass_loaders_lock(NULL);
        if (ends_within_a_round(other))
            return false;
    }
    pthread_detach(other);
    return true;
}

bool clf_probe_inside_dlopen(void)
{
    const bool is_inside = holds_loaders_lock();
    inside_dlopen = is_inside;
    return is_inside;
}

static bool can_wait_for_children(void)
{
    struct sigaction action;
    sigaction(SIGCHLD, NULL, &action);
    return action.sa_handler != SIG_IGN && !(action.sa_flags & SA_NOCLDWAIT);
}

/* As in the compiler's own search, an empty entry is not the current folder. */
static bool has_ld(void)
{
    for (const char *rest = getenv("PATH"); rest && *rest; rest += strspn(rest, ":")) {
        char path[PATH_MAX];
        const int length = (int)strcspn(rest, ":");
        snprintf(path, sizeof path, "%.*s/ld", length, rest);
        if (length > 0 && access(path, X_OK) == 0)
            return true;
        rest += length;
    }
    return false;
}

bool clf_check_linker(struct error *error)
{
    if (!can_wait_for_children())
        return clf_fail(error, "PoCL cannot link kernels in a process that ignores SIGCHLD");
    if (!has_ld())
        return clf_fail(error, "PoCL cannot link kernels, because ld is not on the PATH; install "
                               "binutils");
    return !inside_dlopen ||
           clf_fail(error, "PoCL cannot load kernels while dlopen is running a constructor");
}
