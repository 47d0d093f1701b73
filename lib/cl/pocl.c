#include "cl/pocl.h"

#include "core/system.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <time.h>
#include <unistd.h>

enum { ROUND_NANOSECONDS = 100000000, ROUNDS = 10, NANOSECONDS = 1000000000 };

/* Room for one compilation, which takes about 200 MiB of addresses and files of up to 2 MiB. */
enum { ADDRESS_MIB = 512, FILE_MIB = 16 };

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

/* The trial would be slow in a program that locks its memory, so only a limit calls for it. */
static bool has_address_space(void)
{
    if (clf_memory_limit() == UINT64_MAX)
        return true;
    const size_t bytes = (size_t)ADDRESS_MIB << 20;
    void *trial = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}

static void find_cache_folder(char path[PATH_MAX])
{
    const char *named = getenv("POCL_CACHE_DIR"), *caches = getenv("XDG_CACHE_HOME"),
               *home = getenv("HOME");
    if (named)
        snprintf(path, PATH_MAX, "%s", named);
    else if (caches && *caches)
        snprintf(path, PATH_MAX, "%s/pocl", caches);
    else
        snprintf(path, PATH_MAX, "%s/.cache/pocl", home ? home : "");
}

/* Some file systems give no sizes. */
static bool is_full(const char *folder)
{
    struct statvfs disk;
    return statvfs(folder, &disk) == 0 && disk.f_blocks > 0 &&
           disk.f_bavail * disk.f_frsize < (fsblkcnt_t)FILE_MIB << 20;
}

static bool check_room(struct error *error)
{
    if (!has_address_space())
        return clf_fail(error,
                        "PoCL cannot compile kernels with under %d MiB of memory to spare; see "
                        "ulimit -v and -d",
                        ADDRESS_MIB);
    if (clf_file_limit() < (uint64_t)FILE_MIB << 20)
        return clf_fail(error, "PoCL cannot compile kernels while ulimit -f is under %d MiB",
                        FILE_MIB);
    char folder[PATH_MAX];
    find_cache_folder(folder);
    return !is_full(folder) ||
           clf_fail(
               error,
               "PoCL cannot compile kernels, because the disk of %s is full; set POCL_CACHE_DIR",
               folder);
}

bool clf_check_pocl(struct error *error)
{
    if (!check_room(error))
        return false;
    if (!can_wait_for_children())
        return clf_fail(error, "PoCL cannot link kernels in a process that ignores SIGCHLD");
    if (!has_ld())
        return clf_fail(error, "PoCL cannot link kernels, because ld is not on the PATH; install "
                               "binutils");
    return !inside_dlopen ||
           clf_fail(error, "PoCL cannot load kernels while dlopen is running a constructor");
}
