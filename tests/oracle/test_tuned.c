/* Plans that the tuner chooses by timing. Each compiles several candidates, so they are few. */
#include "suites.h"

static const char *const problems[] = {
    "f fwd 360 40 out measure",         "d r2c 24,30 3 in measure",
    "f c2r 74 9 out new measure",       "d dct2,dst1 8,15 3 out measure",
    "f bwd 48:1:20 20:48:1 in patient", "d fwd 17 40 in split patient",
};

static struct spec tuned(int index)
{
    return spec_parse("%s", problems[index]);
}

Suite *tuned_suite(void)
{
    Suite *suite = suite_create("tuned");
    add_problems_as_given(suite, "small", tuned, COUNT(problems), 1);
    return suite;
}
