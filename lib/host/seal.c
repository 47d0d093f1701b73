#include "host/seal.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static size_t page_bytes(void)
{
    return (size_t)sysconf(_SC_PAGESIZE);
}

bool clf_is_mapped(struct region region)
{
    const size_t before = (uintptr_t)region.start % page_bytes();
    return region.bytes <= PTRDIFF_MAX &&
           msync(region.start - before, before + region.bytes, MS_ASYNC) == 0;
}

/* POSIX has msync refuse to invalidate a locked page. On any other, Linux does nothing. */
static bool is_locked(char *page)
{
    return msync(page, page_bytes(), MS_ASYNC | MS_INVALIDATE) != 0 && errno == EBUSY;
}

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
        if (mlock(seal->pages[end], page) != 0) {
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
            munlock(seal->pages[end], page_bytes());
}
