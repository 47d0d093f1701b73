/* The three that have FFTW's API: FFTW with threads, this library, and cuFFTW, which has its own
 * flags and no r2r. */
#include "contender.h"
#include "cudart.h"
#include "library.h"

#include <clfftw/fftw3.h>
#include <limits.h>

enum { MEASURE_IN_CUFFTW = 2 };

typedef void *plan_complex(int rank, const int *n, int batch, void *in, const int *in_embed,
                           int in_stride, int in_distance, void *out, const int *out_embed,
                           int out_stride, int out_distance, int sign, unsigned flags);
typedef void *plan_real(int rank, const int *n, int batch, void *in, const int *in_embed,
                        int in_stride, int in_distance, void *out, const int *out_embed,
                        int out_stride, int out_distance, unsigned flags);
typedef void *plan_r2r(int rank, const int *n, int batch, void *in, const int *in_embed,
                       int in_stride, int in_distance, void *out, const int *out_embed,
                       int out_stride, int out_distance, const fftw_r2r_kind *kinds,
                       unsigned flags);
typedef void plan_user(void *plan);

/* One precision of one library. */
struct api {
    plan_complex *plan_c2c;
    plan_real *plan_r2c, *plan_c2r;
    plan_user *execute, *destroy_plan;
    /* Not in cuFFTW. */
    plan_r2r *plan_r2r;
    int (*init_threads)(void);
    void (*plan_with_nthreads)(int threads);
    void (*set_timelimit)(double seconds);
    void (*cleanup)(void);
    int (*export_wisdom)(const char *path), (*import_wisdom)(const char *path);
};

struct state {
    const struct api *api;
    void *plan;
};

static const char *const prefixes[] = {[SINGLE] = "fftwf_", [DOUBLE] = "fftw_"};
static struct api fftw[2], cufftw[2];

/* Ours is called through pointers too, so that an execute has the same overhead in each. */
#define AS(type, function) ((type *)(void (*)(void))(function))
#define OUR_API(P)                                                                                 \
    {                                                                                              \
        AS(plan_complex, P##_plan_many_dft), AS(plan_real, P##_plan_many_dft_r2c),                 \
            AS(plan_real, P##_plan_many_dft_c2r), AS(plan_user, P##_execute),                      \
            AS(plan_user, P##_destroy_plan), AS(plan_r2r, P##_plan_many_r2r), P##_init_threads,    \
            P##_plan_with_nthreads, P##_set_timelimit, P##_cleanup, P##_export_wisdom_to_filename, \
            P##_import_wisdom_from_filename                                                        \
    }

static const struct api ours[] = {[SINGLE] = OUR_API(fftwf), [DOUBLE] = OUR_API(fftw)};

static bool bind_api(void *library, const char *prefix, struct api *api, struct error *error)
{
    return library_bind(library, prefix, "plan_many_dft", &api->plan_c2c, error) &&
           library_bind(library, prefix, "plan_many_dft_r2c", &api->plan_r2c, error) &&
           library_bind(library, prefix, "plan_many_dft_c2r", &api->plan_c2r, error) &&
           library_bind(library, prefix, "execute", &api->execute, error) &&
           library_bind(library, prefix, "destroy_plan", &api->destroy_plan, error);
}

static bool start_planner(const struct api *api, struct error *error)
{
    return api->init_threads() || clf_fail(error, "init_threads failed");
}

static bool start_ours(struct error *error)
{
    return start_planner(&ours[SINGLE], error) && start_planner(&ours[DOUBLE], error);
}

/* The threads library brings in the main one. */
static bool start_fftw_in(enum precision precision, const char *name, struct error *error)
{
    const char *prefix = prefixes[precision];
    struct api *api = &fftw[precision];
    void *library = library_open((const char *const[]){name, NULL}, error);
    return library && bind_api(library, prefix, api, error) &&
           library_bind(library, prefix, "plan_many_r2r", &api->plan_r2r, error) &&
           library_bind(library, prefix, "init_threads", &api->init_threads, error) &&
           library_bind(library, prefix, "plan_with_nthreads", &api->plan_with_nthreads, error) &&
           library_bind(library, prefix, "set_timelimit", &api->set_timelimit, error) &&
           library_bind(library, prefix, "cleanup", &api->cleanup, error) &&
           library_bind(library, prefix, "export_wisdom_to_filename", &api->export_wisdom, error) &&
           library_bind(library, prefix, "import_wisdom_from_filename", &api->import_wisdom,
                        error) &&
           start_planner(api, error);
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
    return job->kind != JOB_DCT2 && job->rank <= CUFFT_MAX_RANK && fits_int(job);
}

static bool plan_many(const struct api *api, unsigned flags, struct task *task, struct error *error)
{
    const struct job *job = task->job;
    void *in = task->arrays[INPUT];
    void *out = task->arrays[OUTPUT];
    const int in_distance = (int)job_elements(job, INPUT);
    const int out_distance = (int)job_elements(job, OUTPUT);
    int n[JOB_MAX_RANK];
    fftw_r2r_kind kinds[JOB_MAX_RANK];
    for (int i = 0; i < job->rank; i++) {
        n[i] = (int)job->n[i];
        kinds[i] = FFTW_REDFT10;
    }

    struct state *state = task->state;
    state->api = api;
    if (job->kind == JOB_C2C) {
        state->plan = api->plan_c2c(job->rank, n, (int)job->batch, in, NULL, 1, in_distance, out,
                                    NULL, 1, out_distance, job_sign(job), flags);
    } else if (job->kind == JOB_DCT2) {
        state->plan = api->plan_r2r(job->rank, n, (int)job->batch, in, NULL, 1, in_distance, out,
                                    NULL, 1, out_distance, kinds, flags);
    } else {
        plan_real *planner = job->kind == JOB_R2C ? api->plan_r2c : api->plan_c2r;
        state->plan = planner(job->rank, n, (int)job->batch, in, NULL, 1, in_distance, out, NULL, 1,
                              out_distance, flags);
    }
    return state->plan || clf_fail(error, "the planner returned NULL");
}

static const struct api *api_of(const struct contender *contender, enum precision precision)
{
    return contender->is_ours ? &ours[precision] : &fftw[precision];
}

static void configure(const struct task *task)
{
    const struct api *api = api_of(task->contender, task->job->precision);
    api->plan_with_nthreads(task->cpu_threads);
    api->set_timelimit(task->contender == &routed_on_host ? task->time_limit
                                                          : FFTW_PLANNING_SECONDS);
}

static bool plan(struct task *task, struct error *error)
{
    return plan_many(api_of(task->contender, task->job->precision),
                     task->estimate ? FFTW_ESTIMATE : FFTW_MEASURE, task, error);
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

static void cleanup(const struct contender *contender, enum precision precision)
{
    api_of(contender, precision)->cleanup();
}

static bool export_wisdom(const struct contender *contender, enum precision precision,
                          const char *path)
{
    return api_of(contender, precision)->export_wisdom(path);
}

static bool import_wisdom(const struct contender *contender, enum precision precision,
                          const char *path)
{
    return api_of(contender, precision)->import_wisdom(path);
}

#define WHOLE_API(NAME, ...)                                                                       \
    {                                                                                              \
        .name = (NAME), .mode = HOST_TO_HOST, .storage = &host_storage,                            \
        .state_bytes = sizeof(struct state), .c2r_destroys_input = true, .supports = fits_int,     \
        .configure = configure, .plan = plan, .execute = execute, .destroy = destroy,              \
        .cleanup = cleanup, .export_wisdom = export_wisdom, .import_wisdom = import_wisdom,        \
        __VA_ARGS__                                                                                \
    }

const struct contender routed_on_host = WHOLE_API("clfftw", .start = start_ours, .is_ours = true);
const struct contender auto_on_host =
    WHOLE_API("auto", .start = start_ours, .is_ours = true, .only_if_named = true);
const struct contender fftw_on_host = WHOLE_API("fftw", .start = start_fftw);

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
