/* FFTW with threads, and cuFFTW, which has the same functions but its own flags. */
#include "contender.h"
#include "cudart.h"
#include "library.h"

#include <limits.h>

enum { MEASURE_IN_FFTW = 0, MEASURE_IN_CUFFTW = 2, PLANNING_SECONDS = 2 };

typedef void *plan_complex(int rank, const int *n, int batch, void *in, const int *in_embed,
                           int in_stride, int in_distance, void *out, const int *out_embed,
                           int out_stride, int out_distance, int sign, unsigned flags);
typedef void *plan_real(int rank, const int *n, int batch, void *in, const int *in_embed,
                        int in_stride, int in_distance, void *out, const int *out_embed,
                        int out_stride, int out_distance, unsigned flags);

/* One precision of one library. */
struct api {
    plan_complex *plan_c2c;
    plan_real *plan_r2c, *plan_c2r;
    void (*execute)(void *plan);
    void (*destroy_plan)(void *plan);
    void (*plan_with_nthreads)(int threads); /* FFTW only */
};

struct state {
    const struct api *api;
    void *plan;
};

static const char *const prefixes[] = {[SINGLE] = "fftwf_", [DOUBLE] = "fftw_"};
static struct api fftw[2], cufftw[2];

static bool bind_api(void *library, const char *prefix, struct api *api, struct error *error)
{
    return library_bind(library, prefix, "plan_many_dft", &api->plan_c2c, error) &&
           library_bind(library, prefix, "plan_many_dft_r2c", &api->plan_r2c, error) &&
           library_bind(library, prefix, "plan_many_dft_c2r", &api->plan_c2r, error) &&
           library_bind(library, prefix, "execute", &api->execute, error) &&
           library_bind(library, prefix, "destroy_plan", &api->destroy_plan, error);
}

/* The threads library brings in the main one. */
static bool start_fftw_in(enum precision precision, const char *name, struct error *error)
{
    const char *prefix = prefixes[precision];
    struct api *api = &fftw[precision];
    int (*init_threads)(void) = NULL;
    void (*set_timelimit)(double seconds) = NULL;
    void *library = library_open((const char *const[]){name, NULL}, error);
    if (!library || !bind_api(library, prefix, api, error) ||
        !library_bind(library, prefix, "plan_with_nthreads", &api->plan_with_nthreads, error) ||
        !library_bind(library, prefix, "init_threads", &init_threads, error) ||
        !library_bind(library, prefix, "set_timelimit", &set_timelimit, error))
        return false;
    if (!init_threads())
        return clf_fail(error, "%sinit_threads failed", prefix);
    set_timelimit(PLANNING_SECONDS);
    return true;
}

static bool start_fftw(struct error *error)
{
    return start_fftw_in(SINGLE, "libfftw3f_threads.so.3", error) &&
           start_fftw_in(DOUBLE, "libfftw3_threads.so.3", error);
}

static bool start_cufftw(struct error *error)
{
    static const char *const names[] = {"libcufftw.so.12", "libcufftw.so.11",
                                        (CUDA_LIBDIR "libcufftw.so.12"),
                                        (CUDA_LIBDIR "libcufftw.so.11"), NULL};
    void *library = cuda_start(error) ? library_open(names, error) : NULL;
    return library && bind_api(library, prefixes[SINGLE], &cufftw[SINGLE], error) &&
           bind_api(library, prefixes[DOUBLE], &cufftw[DOUBLE], error);
}

static bool fits_int(const struct job *job)
{
    return job_points(job) <= INT_MAX;
}

static bool cufftw_supports(const struct job *job)
{
    return job->rank <= CUFFT_MAX_RANK && fits_int(job);
}

static bool plan_many(const struct api *api, unsigned flags, struct task *task, struct error *error)
{
    const struct job *job = task->job;
    void *in = task->arrays[INPUT];
    void *out = task->arrays[OUTPUT];
    const int in_distance = (int)job_elements(job, INPUT);
    const int out_distance = (int)job_elements(job, OUTPUT);
    int n[JOB_MAX_RANK];
    for (int i = 0; i < job->rank; i++)
        n[i] = (int)job->n[i];

    struct state *state = task->state;
    state->api = api;
    if (job->kind == JOB_C2C) {
        state->plan = api->plan_c2c(job->rank, n, (int)job->batch, in, NULL, 1, in_distance, out,
                                    NULL, 1, out_distance, job_sign(job), flags);
    } else {
        plan_real *plan = job->kind == JOB_R2C ? api->plan_r2c : api->plan_c2r;
        state->plan = plan(job->rank, n, (int)job->batch, in, NULL, 1, in_distance, out, NULL, 1,
                           out_distance, flags);
    }
    return state->plan || clf_fail(error, "the planner returned NULL");
}

static bool plan_fftw(struct task *task, struct error *error)
{
    const struct api *api = &fftw[task->job->precision];
    api->plan_with_nthreads(task->cpu_threads);
    return plan_many(api, MEASURE_IN_FFTW, task, error);
}

static bool plan_cufftw(struct task *task, struct error *error)
{
    return plan_many(&cufftw[task->job->precision], MEASURE_IN_CUFFTW, task, error);
}

static bool execute(struct task *task, struct error *error)
{
    (void)error;
    const struct state *state = task->state;
    state->api->execute(state->plan);
    return true;
}

static void destroy(struct task *task)
{
    const struct state *state = task->state;
    state->api->destroy_plan(state->plan);
}

const struct contender fftw_on_host = {
    .name = "fftw",
    .mode = HOST_TO_HOST,
    .storage = &host_storage,
    .state_bytes = sizeof(struct state),
    .c2r_destroys_input = true,
    .start = start_fftw,
    .supports = fits_int,
    .plan = plan_fftw,
    .execute = execute,
    .destroy = destroy,
};

const struct contender cufftw_on_host = {
    .name = "cufftw",
    .mode = HOST_TO_HOST,
    .storage = &host_storage,
    .state_bytes = sizeof(struct state),
    .c2r_destroys_input = true,
    .start = start_cufftw,
    .supports = cufftw_supports,
    .plan = plan_cufftw,
    .execute = execute,
    .destroy = destroy,
};
