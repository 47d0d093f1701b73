/* Caps on a test's process, so that a request which is not refused at once kills only the test. */
#ifndef CLFFTW_TESTS_CAPS_H
#define CLFFTW_TESTS_CAPS_H

#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { SPARE_BYTES = 1 << 30, SPARE_CPU_SECONDS = 20 };

static inline rlim_t bytes_mapped(void)
{
    char pages[64];
    FILE *file = fopen("/proc/self/statm", "r");
    ck_assert(file && fgets(pages, sizeof pages, file));
    fclose(file);
    return strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
}

static inline void cap(int resource, rlim_t most)
{
    struct rlimit limit;
    ck_assert_int_eq(getrlimit(resource, &limit), 0);
    limit.rlim_cur = most < limit.rlim_cur ? most : limit.rlim_cur;
    ck_assert_int_eq(setrlimit(resource, &limit), 0);
}

/* The caps are on top of what is used already, which a sanitizer or a driver makes vast. */
static inline void cap_memory_and_time(void)
{
    cap(RLIMIT_AS, bytes_mapped() + SPARE_BYTES);
    cap(RLIMIT_CPU, (rlim_t)(clock() / CLOCKS_PER_SEC) + SPARE_CPU_SECONDS);
}

#endif
