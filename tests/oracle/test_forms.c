/* Every planner and execute function, in every kind and both precisions. The few lengths keep the
 * kernels few, and differ so that swapped arguments show. */
#include "suites.h"

static const char *const forms[] = {
    "6 - out sized",
    "6 - in sized new",
    "4,6 - out sized new",
    "4,6 - in sized",
    "3,4,6 - out sized",
    "3,4,6 - in sized",
    "3,4,6 - out basic",
    "4,6 - in basic",
    "- - out basic",
    "4,6 5 out many-plain",
    "4,6 5 in many-plain new",
    "6:5:1 5:1:9 out many-plain",
    "4,6 5 in many",
    "3:80:135,4:16:27,6:2:3 2:1:500 out many",
    "4:-8:7,6:-1:1 2:0:-40 out many",
    "- 5:2:3 out many-plain",
    "4:1:8,6:5:1 3:40:33,2:200:100 out guru",
    "4,6 3 out guru split",
    "4,6 3 in guru split new",
    "4,6 3 out guru64 split new unaligned",
    "4,6 3 in guru64 split",
    "4,6 3 out new unaligned",
    "4,6 3 out",
    /* FFTW leaves a change of placement undefined; we get it right. */
    "4,6 3 in moved",
    "4,6 3 out moved",
    "6:1:3 3:6:1 in moved",
    "4,6 3 in split moved",
};

static const char *const variants[] = {"f fwd", "f bwd", "f r2c", "f c2r",
                                       "d fwd", "d bwd", "d r2c", "d c2r"};

static const char *const crossed[] = {
    "f fwd 4,6 3 crossed split",
    "d bwd 6 3 crossed split moved",
    "d fwd - 30 crossed split",
};

static struct spec form(int index)
{
    return spec_parse("%s %s", variants[index / COUNT(forms)], forms[index % COUNT(forms)]);
}

static struct spec crossed_form(int index)
{
    return spec_parse("%s", crossed[index]);
}

Suite *forms_suite(void)
{
    Suite *suite = suite_create("forms");
    add_problems(suite, "functions", form, COUNT(variants) * COUNT(forms), 4 * COUNT(forms));
    add_problems(suite, "crossed", crossed_form, COUNT(crossed), COUNT(crossed));
    return suite;
}
