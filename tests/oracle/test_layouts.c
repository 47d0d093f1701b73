/* Random layouts of complex, r2c and c2r transforms. */
#include "draw.h"
#include "settings.h"
#include "suites.h"

/* The forms suite's lengths, so that few kernels are new. */
static const int few_lengths[] = {1, 3, 4, 6, 6};
static const struct palette few = {1 << 20, few_lengths, COUNT(few_lengths), 4, 3, 40, 1 << 14,
                                   false,   NULL};

static const int mixed_lengths[] = {1, 2, 5, 8, 15, 16, 17, 34, 64, 77, 256, 360};
static const struct palette mixed = {
    2 << 20, mixed_lengths, COUNT(mixed_lengths), 5, 4, 70, 1 << 17, false, NULL};

/* Too long for one pass on some devices, or when strided. */
static const int long_lengths[] = {3, 4099, 8192, 19683, 65536};
static const struct palette lengthy = {3 << 20, long_lengths, COUNT(long_lengths), 2, 2, 9, 1 << 20,
                                       false,   NULL};

static struct spec of_few_lengths(int index)
{
    return draw_problem(&few, index);
}

static struct spec of_mixed_lengths(int index)
{
    return draw_problem(&mixed, index);
}

static struct spec of_long_lengths(int index)
{
    return draw_problem(&lengthy, index);
}

START_TEST(lengths_whose_product_overflows_are_not_drawn)
{
    static const int length = 1 << 16;
    const struct palette palette = {0, &length, 1, 4, 0, 1, length, false, NULL};
    for (int i = 0; i < 100; i++)
        ck_assert_int_le(draw_problem(&palette, i).rank, 1);
}
END_TEST

Suite *layouts_suite(void)
{
    Suite *suite = suite_create("layouts");
    if (my_turn())
        tcase_add_test(add_case(suite, "draws"), lengths_whose_product_overflows_are_not_drawn);
    const int extra = settings.depth - 1;
    add_problems(suite, "few", of_few_lengths, 40 + 360 * extra, 20);
    add_problems(suite, "mixed", of_mixed_lengths, 160 * extra, 10);
    add_problems(suite, "long", of_long_lengths, 40 * extra, 5);
    return suite;
}
