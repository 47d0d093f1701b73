#include "rig.h"

#include "host/host.h"
#include "layer.h"
#include "subject.h"
#include "verify.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILD_SECONDS = 60 };

/* NOLINTBEGIN(bugprone-reserved-identifier) */
_Noreturn void __real_abort(void);
void *__real_dlopen(const char *name, int flags);

_Noreturn void __wrap_abort(void)
{
    if (layer.on_abort)
        longjmp(*layer.on_abort, 1);
    __real_abort();
}

void *__wrap_dlopen(const char *name, int flags)
{
    return __real_dlopen(layer.lacks_fftw ? "libclfftw-no-such-library.so" : name, flags);
}

bool __wrap_clf_device_wins(void)
{
    return true;
}

bool __wrap_clf_any_device_could_win(const struct problem *problem)
{
    return problem->precision == DOUBLE || !layer.fftw_wins_single;
}
/* NOLINTEND(bugprone-reserved-identifier) */

void set_route(const char *route)
{
    setenv("CLFFTW_ROUTE", route, 1);
}

const char *take_stderr(void)
{
    static char text[8192];
    const ssize_t length = pread(STDERR_FILENO, text, sizeof text - 1, 0);
    ck_assert(length >= 0 && ftruncate(STDERR_FILENO, 0) == 0);
    lseek(STDERR_FILENO, 0, SEEK_SET);
    text[length] = '\0';
    return text;
}

void assert_contains(const char *text, const char *part)
{
    ck_assert_msg(strstr(text, part), "\"%.2000s\" lacks \"%s\"", text, part);
}

void *plan_on(const struct arena *arena)
{
    const struct spec *spec = &arena->spec;
    (spec->is_double ? fftw_set_timelimit
                     : fftwf_set_timelimit)(spec->effort == FIRST ? 0 : FFTW_NO_TIMELIMIT);
    return subject_plan_with(arena, FFTW_PRESERVE_INPUT |
                                        (spec->effort == ESTIMATED ? FFTW_ESTIMATE : FFTW_MEASURE));
}

struct trial trial_begin(const char *spec)
{
    const struct spec parsed = spec_parse("%s", spec);
    struct trial trial = {arena_create(&parsed), NULL};
    trial.plan = plan_on(&trial.arena);
    return trial;
}

bool trial_is_right(const struct trial *trial)
{
    ck_assert_msg(trial->plan, "planning failed: %s", take_stderr());
    return verify_plan(&trial->arena.spec, trial->plan, random_stream(1, 0));
}

bool trial_is_on_device(const struct trial *trial)
{
    ck_assert_msg(trial->plan, "planning failed: %s", take_stderr());
    char *text = trial->arena.spec.is_double ? fftw_sprint_plan(trial->plan)
                                             : fftwf_sprint_plan(trial->plan);
    const bool on_device = strstr(text, "(clfftw ") == text && !strstr(text, "\"FFTW\"");
    free(text);
    return on_device;
}

bool trial_aborts(const struct trial *trial)
{
    jmp_buf landing;
    layer.on_abort = &landing;
    if (setjmp(landing)) {
        layer.on_abort = NULL;
        return true;
    }
    subject_execute_on(&trial->arena, trial->plan);
    layer.on_abort = NULL;
    return false;
}

void trial_end(struct trial trial)
{
    subject_destroy(&trial.arena.spec, trial.plan);
    arena_destroy(&trial.arena);
}

void assert_runs_on(enum venue venue, const char *spec)
{
    const struct trial trial = trial_begin(spec);
    ck_assert_msg(trial_is_right(&trial), "%s is WRONG", spec);
    ck_assert_msg(trial_is_on_device(&trial) == (venue == DEVICE), "%s is not on %s", spec,
                  venue == DEVICE ? "the device" : "FFTW");
    trial_end(trial);
}

void assert_only_fftw_runs(const char *spec, const char *cause)
{
    set_route("device");
    const struct trial refused = trial_begin(spec);
    ck_assert_ptr_null(refused.plan);
    assert_contains(take_stderr(), cause);
    trial_end(refused);
    set_route("auto");
    assert_runs_on(FFTW, spec);
}

struct device *the_device(void)
{
    struct error error;
    struct device *device = clf_host_device(&error);
    ck_assert_msg(device, "%s", error.text);
    return device;
}

/* PoCL then works in a folder of its own, and removes its files. */
void use_cold_caches(void)
{
    setenv("POCL_KERNEL_CACHE", "0", 1);
}

int status_of_child(void (*steps)(void *), void *data)
{
    fflush(stdout);
    const pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        signal(SIGALRM, SIG_DFL);
        alarm(CHILD_SECONDS);
        steps(data);
        exit(EXIT_SUCCESS);
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return status;
}
