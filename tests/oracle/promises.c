#include "promises.h"

#include "reals.h"
#include "subject.h"

#include <check.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static FILE *captured;

void capture_stderr(void)
{
    unsetenv("CLFFTW_LOG");
    captured = tmpfile();
    ck_assert_ptr_nonnull(captured);
    ck_assert_int_eq(dup2(fileno(captured), STDERR_FILENO), STDERR_FILENO);
}

const char *stderr_text(void)
{
    static char text[4096];
    const ssize_t length = pread(fileno(captured), text, sizeof text - 1, 0);
    ck_assert_int_ge(length, 0);
    text[length] = '\0';
    return text;
}

void assert_one_line(const char *cause)
{
    const char *text = stderr_text();
    ck_assert_msg(strncmp(text, "clfftw: ", 8) == 0 && strstr(text, cause) &&
                      strchr(text, '\n') == text + strlen(text) - 1,
                  "expected one line about \"%s\", got \"%s\"", cause, text);
}

void *plan_on_null(struct spec spec, unsigned flags)
{
    return subject_plan_with(&(struct arena){.spec = spec}, flags);
}

void assert_refused(struct spec spec, const char *cause)
{
    capture_stderr();
    ck_assert_ptr_null(plan_on_null(spec, FFTW_ESTIMATE));
    assert_one_line(cause);
}

void assert_does_nothing(struct spec spec)
{
    struct arena arena = arena_create(&spec);
    ck_assert_int_eq(mprotect(arena.memory, arena.bytes, PROT_NONE), 0);
    void *plan = subject_plan_with(&arena, FFTW_MEASURE);
    ck_assert_ptr_nonnull(plan);
    subject_execute(&spec, plan);
    subject_execute_on(&(struct arena){.spec = spec}, plan);
    subject_destroy(&spec, plan);
    arena_destroy(&arena);
}

static long double *output_of(const struct arena *input, void *plan)
{
    struct arena arena = arena_copy(input);
    subject_execute_on(&arena, plan);
    long double *output = arena_gather(&arena, OUT);
    arena_destroy(&arena);
    return output;
}

static void assert_nan_stays(struct spec spec)
{
    const ptrdiff_t batch = spec.axes[0].n, spoilt = 2;
    const ptrdiff_t reals = spec_elements(&spec, OUT) * spec_parts(&spec, OUT) / batch;
    struct arena arena = arena_create(&spec);
    arena_randomise(&arena, (struct random){1});
    void *plan = subject_plan(&arena);
    ck_assert_ptr_nonnull(plan);
    long double *clean = output_of(&arena, plan);

    const ptrdiff_t first = spec_offset(&spec, IN, spoilt * spec_elements(&spec, IN) / batch);
    real_store(arena.arrays[IN][0], spec_real_bytes(&spec), first, NAN);
    long double *output = output_of(&arena, plan);
    ck_assert(isnan(output[spoilt * reals]));
    for (ptrdiff_t i = 0; i < batch * reals; i++)
        ck_assert(i / reals == spoilt || output[i] == clean[i]);

    free(clean);
    free(output);
    subject_destroy(&spec, plan);
    arena_destroy(&arena);
}

void assert_nan_stays_in_its_transform(struct spec spec)
{
    assert_nan_stays(spec_with(ESTIMATED, spec));
    assert_nan_stays(spec_with(FIRST, spec));
}

void execute_as(struct spec planned, struct spec executed)
{
    const struct arena arena = arena_create(&executed);
    void *plan = plan_on_null(planned, FFTW_ESTIMATE);
    ck_assert_ptr_nonnull(plan);
    capture_stderr();
    subject_execute_on(&arena, plan);
}
