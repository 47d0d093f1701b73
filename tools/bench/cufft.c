/* cuFFT on CUDA device memory, in the default stream. */
#include "contender.h"
#include "cudart.h"
#include "library.h"

/* The values of cufftType. */
static const int types[2][JOB_KIND_COUNT] = {
    [SINGLE] = {[JOB_C2C] = 0x29, [JOB_R2C] = 0x2a, [JOB_C2R] = 0x2c},
    [DOUBLE] = {[JOB_C2C] = 0x69, [JOB_R2C] = 0x6a, [JOB_C2R] = 0x6c},
};

/* A plan is an int. The arrays are by precision. */
static struct {
    int (*Create)(int *plan);
    int (*MakePlanMany64)(int plan, int rank, long long *n, long long *in_embed,
                          long long in_stride, long long in_distance, long long *out_embed,
                          long long out_stride, long long out_distance, int type, long long batch,
                          size_t *work_bytes);
    int (*Destroy)(int plan);
    int (*exec_c2c[2])(int plan, void *in, void *out, int sign);
    int (*exec_r2c[2])(int plan, void *in, void *out);
    int (*exec_c2r[2])(int plan, void *in, void *out);
} cufft;

static bool check(int status, const char *action, struct error *error)
{
    return status == 0 || clf_fail(error, "%s: cufftResult %d", action, status);
}

static bool start(struct error *error)
{
    static const char *const names[] = {"libcufft.so.12", "libcufft.so.11",
                                        (CUDA_LIBDIR "libcufft.so.12"),
                                        (CUDA_LIBDIR "libcufft.so.11"), NULL};
    void *library = cuda_start(error) ? library_open(names, error) : NULL;
    return library && library_bind(library, "cufft", "Create", &cufft.Create, error) &&
           library_bind(library, "cufft", "MakePlanMany64", &cufft.MakePlanMany64, error) &&
           library_bind(library, "cufft", "Destroy", &cufft.Destroy, error) &&
           library_bind(library, "cufft", "ExecC2C", &cufft.exec_c2c[SINGLE], error) &&
           library_bind(library, "cufft", "ExecR2C", &cufft.exec_r2c[SINGLE], error) &&
           library_bind(library, "cufft", "ExecC2R", &cufft.exec_c2r[SINGLE], error) &&
           library_bind(library, "cufft", "ExecZ2Z", &cufft.exec_c2c[DOUBLE], error) &&
           library_bind(library, "cufft", "ExecD2Z", &cufft.exec_r2c[DOUBLE], error) &&
           library_bind(library, "cufft", "ExecZ2D", &cufft.exec_c2r[DOUBLE], error);
}

static bool supports(const struct job *job)
{
    return job->kind != JOB_DCT2 && job->rank <= CUFFT_MAX_RANK;
}

static bool plan(struct task *task, struct error *error)
{
    const struct job *job = task->job;
    int *handle = task->state;
    long long n[CUFFT_MAX_RANK];
    size_t work_bytes = 0;
    for (int i = 0; i < job->rank; i++)
        n[i] = job->n[i];
    if (!check(cufft.Create(handle), "creating a plan", error))
        return false;
    const int status = cufft.MakePlanMany64(
        *handle, job->rank, n, NULL, 1, job_elements(job, INPUT), NULL, 1,
        job_elements(job, OUTPUT), types[job->precision][job->kind], job->batch, &work_bytes);
    if (status != 0)
        cufft.Destroy(*handle);
    return check(status, "planning", error);
}

static int launch(const struct job *job, int handle, void *in, void *out)
{
    if (job->kind == JOB_R2C)
        return cufft.exec_r2c[job->precision](handle, in, out);
    if (job->kind == JOB_C2R)
        return cufft.exec_c2r[job->precision](handle, in, out);
    return cufft.exec_c2c[job->precision](handle, in, out, job_sign(job));
}

static bool execute(struct task *task, struct error *error)
{
    const int *handle = task->state;
    return check(launch(task->job, *handle, task->arrays[INPUT], task->arrays[OUTPUT]), "executing",
                 error);
}

static void destroy(struct task *task)
{
    const int *handle = task->state;
    cufft.Destroy(*handle);
}

const struct contender cufft_on_device = {
    .name = "cufft",
    .mode = ON_DEVICE,
    .storage = &cuda_storage,
    .state_bytes = sizeof(int),
    .c2r_destroys_input = true,
    .start = start,
    .supports = supports,
    .plan = plan,
    .execute = execute,
    .destroy = destroy,
};
