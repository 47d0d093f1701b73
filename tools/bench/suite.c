/* The built-in suite. Most problems are about 256 MiB, which no cache on a device holds. */
#include "parse.h"

#include <stdio.h>

enum { ROUTING_LEAST_POWER = 4, ROUTING_GREATEST_POWER = 24 };

static const char *const suite[] = {
    /* Powers of two, from one pass to three. */
    "f c2c 256 131072",
    "f c2c 1024 32768",
    "f c2c 4096 8192",
    "f c2c 16384 2048",
    "f c2c 1048576 32",
    "f c2c 16777216 1",
    /* Smooth lengths and primes. */
    "f c2c 1000 32768",
    "f c2c 2401 14000",
    "f c2c 1009 32768",
    "f c2c 100003 256",
    /* Planes and volumes. The first shows the cost of launches. */
    "f c2c 512x512 1",
    "f c2c 4096x4096 1",
    "f c2c 450x3645 16",
    "f c2c 256x256x256 1",
    /* Real data. */
    "f r2c 4096 16384",
    "f r2c 1080x1920 32",
    "f r2c 512x512x512 1",
    "f dct2 1024 65536",
    /* Double precision. */
    "d c2c 1024 16384",
    "d c2c 4194304 4",
    "d c2c 2048x2048 4",
    "d c2c 256x256x256 1",
    "d r2c 384x384x384 1",
    "d c2r 4096x4096 1",
    "d dct2 4096x4096 1",
};

bool parse_suite(struct job_list *list, struct error *error)
{
    for (size_t i = 0; i < sizeof suite / sizeof *suite; i++)
        if (!parse_line(list, suite[i], error))
            return false;
    return true;
}

bool parse_routing_suite(struct job_list *list, struct error *error)
{
    for (const char *precision = "fd"; *precision; precision++)
        for (int power = ROUTING_LEAST_POWER; power <= ROUTING_GREATEST_POWER; power++) {
            char line[32];
            snprintf(line, sizeof line, "%c c2c 2^%d", *precision, power);
            if (!parse_line(list, line, error))
                return false;
        }
    return true;
}

/* A batch in one pass, a real plane of smooth lengths, and a long prime. */
bool parse_planning_suite(struct job_list *list, struct error *error)
{
    return parse_line(list, "f c2c 4096 256  d r2c 1080x1920  f c2c 100003", error);
}
