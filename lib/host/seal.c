#include "host/seal.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static size_t page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

/* The list is in order of address, and each line starts like "1000-3000 rw-p". */
static uintptr_t end_of_writable(FILE *maps, uintptr_t from, size_t bytes)
{
    char *line = NULL, *rest;
    size_t size = 0;
    for (const uintptr_t first = from; from - first < bytes && getline(&line, &size, maps) > 0;) {
        const uintptr_t start = strtoul(line, &rest, 16), end = strtoul(rest + 1, &rest, 16);
        if (start <= from && from < end && strncmp(rest, " rw", 3) == 0)
            from = end;
    }
    free(line);
    return from;
}

bool clf_check_writable(struct region region, struct error *error)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps)
        return clf_fail(error, "cannot read /proc/self/maps: %s", strerror(errno));
    const uintptr_t start = (uintptr_t)region.start;
    const size_t writable = end_of_writable(maps, start, region.bytes) - start;
    fclose(maps);
    return writable >= region.bytes ||
           clf_fail(error, "only %zu of its %zu bytes are writable", writable, region.bytes);
}

/* POSIX has msync refuse to invalidate a locked page. On any other, Linux does nothing. */
static bool is_locked(char *page)
{
    return msync(page, page_bytes(), MS_ASYNC | MS_INVALIDATE) != 0 && errno == EBUSY;
}

/* Sanitizers replace the C library's mlock with one that does nothing. */
bool clf_seal_set(struct seal *seal, struct region region, struct error *error)
{
    const size_t page = page_bytes(), before = -(uintptr_t)region.start % page;
    *seal = (struct seal){0};
    if (region.bytes < before + page)
        return true;
    seal->pages[0] = region.start + before;
    seal->pages[1] = seal->pages[0] + ((region.bytes - before) / page - 1) * page;
    for (int end = 0; end < 2; end++) {
        if (is_locked(seal->pages[end]))
            continue;
        if (syscall(SYS_mlock, seal->pages[end], page) != 0) {
            clf_fail(error, "cannot lock a page of it (see ulimit -l): %s", strerror(errno));
            clf_seal_remove(seal);
            return false;
        }
        seal->we_locked[end] = true;
    }
    return true;
}

bool clf_seal_is_intact(const struct seal *seal)
{
    return !seal->pages[0] || (is_locked(seal->pages[0]) && is_locked(seal->pages[1]));
}

void clf_seal_remove(const struct seal *seal)
{
    for (int end = 0; end < 2; end++)
        if (seal->we_locked[end])
            syscall(SYS_munlock, seal->pages[end], page_bytes());
}
