#include "guest.h"

#include <dlfcn.h>
#include <err.h>
#include <fftw3.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SMALL = 16, THREADED = 1 << 14 };

_Alignas(64) static fftw_complex array[THREADED];

static void put_impulse(void)
{
    memset(array, 0, sizeof array);
    array[1][0] = 1;
}

static bool holds_spectrum(int n)
{
    for (int k = 0; k < n; k++) {
        const double angle = -2 * M_PI * k / n;
        if (!(hypot(array[k][0] - cos(angle), array[k][1] - sin(angle)) < 1e-14))
            return false;
    }
    return true;
}

/* Executes twice, prints and destroys a plan that transforms the array in place. */
static bool use_plan(fftw_plan plan, int n)
{
    if (!plan)
        return false;
    put_impulse();
    fftw_execute(plan);
    bool right = holds_spectrum(n);
    put_impulse();
    fftw_execute_dft(plan, array, array);
    right &= holds_spectrum(n);
    fftw_print_plan(plan);
    printf(" %g\n", fftw_estimate_cost(plan));
    fftw_destroy_plan(plan);
    return right;
}

static bool transform(void)
{
    return use_plan(fftw_plan_dft_1d(SMALL, array, array, FFTW_FORWARD, FFTW_ESTIMATE), SMALL);
}

/* Axes of length 1 multiply by 2 and by the root of 2, and the last adds and subtracts. */
static bool transform_floats(void)
{
    float reals[] = {3, 1};
    fftwf_plan plan = fftwf_plan_r2r_3d(1, 1, 2, reals, reals, FFTW_RODFT10, FFTW_REDFT11, FFTW_DHT,
                                        FFTW_ESTIMATE);
    if (!plan)
        return false;
    fftwf_execute(plan);
    fftwf_destroy_plan(plan);
    return fabs(reals[0] - 8 * M_SQRT2) < 1e-5 && fabs(reals[1] - 4 * M_SQRT2) < 1e-5;
}

static bool start_threads(void)
{
    const bool started = fftw_init_threads();
    fftw_make_planner_thread_safe();
    fftw_plan_with_nthreads(2);
    return started;
}

static bool stop_threads(void)
{
    fftw_cleanup_threads();
    return fftw_planner_nthreads() == 1;
}

static bool transform_long(void)
{
    return use_plan(fftw_plan_dft_1d(THREADED, array, array, FFTW_FORWARD, FFTW_ESTIMATE),
                    THREADED);
}

/* Sets a pointer to the function in the real FFTW, whatever is preloaded. */
#define FIND(name)                                                                                 \
    __typeof__(fftw_##name) *(name) = NULL;                                                        \
    *(void **)&(name) = dlsym(dlopen("libfftw3.so.3", RTLD_LAZY), "fftw_" #name)

/* As FFTW's MPI library does, this makes a plan inside FFTW and passes it to public functions. */
static bool use_foreign_plan(void)
{
    FIND(plan_guru64_dft);
    const fftw_iodim64 dim = {THREADED, 1, 1};
    return use_plan(plan_guru64_dft(1, &dim, 0, NULL, array, array, FFTW_FORWARD, FFTW_ESTIMATE),
                    THREADED);
}

/* As a foreign-function interface does. */
static bool call_through_dlsym(void)
{
    FIND(plan_dft_1d);
    FIND(execute);
    FIND(destroy_plan);
    fftw_plan plan = plan_dft_1d(SMALL, array, array, FFTW_FORWARD, FFTW_ESTIMATE);
    put_impulse();
    execute(plan);
    destroy_plan(plan);
    return holds_spectrum(SMALL);
}

static bool estimate_forms(void)
{
    return print_forms(FFTW_ESTIMATE);
}

static bool measure_forms(void)
{
    return print_forms(FFTW_MEASURE);
}

static bool recall_forms(void)
{
    return print_forms(FFTW_MEASURE | FFTW_WISDOM_ONLY);
}

static bool import_wisdom(void)
{
    return fftw_import_wisdom_from_filename("wisdom");
}

static bool export_wisdom(void)
{
    return fftw_export_wisdom_to_filename("wisdom");
}

static bool print_version(void)
{
    return puts(fftw_version) != EOF;
}

static bool print_libraries(void)
{
    FILE *maps = fopen("/proc/self/maps", "r");
    for (int letter; maps && (letter = getc(maps)) != EOF;)
        putchar(letter);
    return maps && fclose(maps) == 0;
}

/* The child does the remaining steps, and then the parent does them again. */
static bool split_in_two(void)
{
    fflush(stdout);
    int status = 0;
    const pid_t child = fork();
    return child == 0 || (waitpid(child, &status, 0) == child && status == 0);
}

static bool crash(void)
{
    abort();
}

static const struct step {
    const char *name;
    bool (*run)(void);
} steps[] = {
    {"transform", transform},
    {"floats", transform_floats},
    {"long", transform_long},
    {"threads", start_threads},
    {"stop", stop_threads},
    {"foreign", use_foreign_plan},
    {"dlsym", call_through_dlsym},
    {"estimate", estimate_forms},
    {"measure", measure_forms},
    {"recall", recall_forms},
    {"import", import_wisdom},
    {"export", export_wisdom},
    {"version", print_version},
    {"libraries", print_libraries},
    {"fork", split_in_two},
    {"crash", crash},
    {NULL, NULL},
};

int guest_main(int count, char **arguments)
{
    for (int i = 1; i < count; i++) {
        const struct step *step = steps;
        while (step->name && strcmp(step->name, arguments[i]) != 0)
            step++;
        if (!step->name || !step->run())
            errx(EXIT_FAILURE, "the step \"%s\" failed", arguments[i]);
    }
    return EXIT_SUCCESS;
}
