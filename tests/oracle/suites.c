#include "suites.h"

#include "accuracy.h"
#include "settings.h"
#include "verify.h"

#include <stdlib.h>

enum { TIMEOUT_SECONDS = 1800 }; /* only there to end a hang */

/* Check hands a loop test nothing but an index, which is into this list. */
static struct batch {
    struct spec (*make)(int);
    int first, end;
} * batches;
static int batch_count;

TCase *add_case(Suite *suite, const char *name)
{
    TCase *tcase = tcase_create(name);
    tcase_set_timeout(tcase, TIMEOUT_SECONDS);
    suite_add_tcase(suite, tcase);
    return tcase;
}

bool my_turn(void)
{
    static int turn;
    return turn++ % settings.shards == settings.shard - 1;
}

/* Check reports a crash at the last file name that it was given. */
void mark_problem(const struct spec *spec)
{
    char text[SPEC_TEXT];
    spec_format(spec, text);
    _mark_point(text, 0);
}

START_TEST(matches_the_oracle)
{
    const struct batch batch = batches[_i];
    int wrong = 0;
    accuracy_count_this_process();
    for (int i = batch.first; i < batch.end; i++) {
        const struct spec spec = batch.make(i);
        mark_problem(&spec);
        wrong += !verify_spec(&spec);
    }
    ck_assert_msg(wrong == 0, "%d of %d problems are WRONG", wrong, batch.end - batch.first);
}
END_TEST

void add_problems(Suite *suite, const char *name, struct spec (*make)(int), int count, int batch)
{
    const int start = batch_count;
    for (int first = 0; first < count; first += batch) {
        if (!my_turn())
            continue;
        batches = reallocarray(batches, (size_t)batch_count + 1, sizeof *batches);
        if (!batches)
            abort();
        batches[batch_count++] =
            (struct batch){make, first, first + batch < count ? first + batch : count};
    }
    if (batch_count > start)
        tcase_add_loop_test(add_case(suite, name), matches_the_oracle, start, batch_count);
}
