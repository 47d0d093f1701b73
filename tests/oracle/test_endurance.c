/* Long runs that only the settings ask for: a count of random problems, and a soak. */
#include "draw.h"
#include "settings.h"
#include "suites.h"
#include "team.h"
#include "verify.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    FIRST_STREAM = 12 << 20,
    SPECIALISED_ONE_IN = 200,
    PROBLEMS_A_PROCESS = 2500,
    SOAKED_PROBLEMS = 3000, /* far more than the library's caches hold */
    SOAK_REPORTS = 10,
};

/* Lengths are spread evenly over the powers of two, up to 16384. */
static struct spec any_problem(int index)
{
    struct random random = random_stream(settings.seed, -1 - index);
    int lengths[16];
    for (int i = 0; i < COUNT(lengths); i++)
        lengths[i] =
            1 + random_below(&random, 1 << (i < 2 ? 2 + i : 1 + random_below(&random, 14)));
    lengths[0]++; /* every r2r kind can take this one */
    const struct palette palette = {FIRST_STREAM, lengths, COUNT(lengths), 4,   2,
                                    24,           1 << 14, index % 4 == 0, NULL};
    struct spec spec = draw_problem(&palette, index);
    spec.effort = one_in(&random, SPECIALISED_ONE_IN) ? FIRST : ESTIMATED;
    return spec;
}

static double resident_mib(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    ck_assert(file && fgets(line, sizeof line, file));
    fclose(file);
    char *rest;
    strtol(line, &rest, 10);
    return strtod(rest, NULL) * getpagesize() / (1 << 20);
}

struct soak {
    time_t start;
    atomic_int problems, reports;
};

static void report_if_due(struct soak *soak, int seconds)
{
    int reports = soak->reports;
    if (seconds * SOAK_REPORTS >= (reports + 1) * settings.soak_seconds && reports < SOAK_REPORTS &&
        atomic_compare_exchange_strong(&soak->reports, &reports, reports + 1))
        printf("Soak: %d s, %d problems, %.0f MiB resident, %zu MiB allocated\n", seconds,
               (int)soak->problems, resident_mib(),
               (mallinfo2().uordblks + mallinfo2().hblkhd) >> 20);
}

static bool keep_verifying(int member, void *shared)
{
    struct soak *soak = shared;
    (void)member;
    for (int seconds = 0; seconds < settings.soak_seconds;) {
        const struct spec spec = any_problem(soak->problems++ % SOAKED_PROBLEMS);
        if (!verify_spec(&spec))
            return false;
        seconds = (int)(time(NULL) - soak->start);
        report_if_due(soak, seconds);
    }
    return true;
}

START_TEST(threads_plan_execute_and_destroy_for_long)
{
    struct soak soak = {.start = time(NULL)};
    ck_assert(team_run(keep_verifying, &soak));
}
END_TEST

Suite *endurance_suite(void)
{
    Suite *suite = suite_create("endurance");
    add_problems_as_given(suite, "random", any_problem, settings.random_problems,
                          PROBLEMS_A_PROCESS);
    if (settings.soak_seconds > 0 && my_turn())
        tcase_add_test(add_case(suite, "soak"), threads_plan_execute_and_destroy_for_long);
    return suite;
}
