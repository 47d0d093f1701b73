/* cuFFT on CUDA device memory, in the default stream. */
#include "contender.h"
#include "cudart.h"
#include "echo.h"
#include "library.h"
#include "multiply.h"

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

static bool plan_job(const struct job *job, int *handle, struct error *error)
{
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

static bool plan(struct task *task, struct error *error)
{
    return plan_job(task->job, task->state, error);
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

/* A convolution in three steps. The factors hold the normalisation. */
struct steps {
    int forward, inverse;
    void *spectra, *factors;
};

static bool start_steps(struct error *error)
{
    return start(error) && multiply_start(error);
}

static bool supports_steps(const struct job *job)
{
    return echo_supports(job) && job_elements(job, OUTPUT) * job->batch <= INT32_MAX;
}

static void destroy_steps(struct task *task)
{
    const struct steps *steps = task->state;
    cufft.Destroy(steps->forward);
    cufft.Destroy(steps->inverse);
    cuda_storage.release(steps->spectra);
    cuda_storage.release(steps->factors);
}

static bool plan_steps(struct task *task, struct error *error)
{
    const struct job *job = task->job;
    struct steps *steps = task->state;
    struct job inverse = *job;
    inverse.kind = job->kind == JOB_R2C ? JOB_C2R : JOB_C2C;
    if (!plan_job(job, &steps->forward, error))
        return false;
    if (!plan_job(&inverse, &steps->inverse, error)) {
        cufft.Destroy(steps->forward);
        return false;
    }
    if ((steps->spectra = cuda_storage.allocate(job_bytes(job, OUTPUT), error)) &&
        (steps->factors = echo_spectrum(job, 1 / (double)job_points(job), &cuda_storage, error)))
        return true;
    destroy_steps(task);
    return false;
}

static bool execute_steps(struct task *task, struct error *error)
{
    const struct job *job = task->job;
    const struct steps *steps = task->state;
    void *out = task->arrays[OUTPUT];
    return check(launch(job, steps->forward, task->arrays[INPUT], steps->spectra), "executing",
                 error) &&
           multiply(job, steps->spectra, steps->factors, error) &&
           check(job->kind == JOB_R2C
                     ? cufft.exec_c2r[job->precision](steps->inverse, steps->spectra, out)
                     : cufft.exec_c2c[job->precision](steps->inverse, steps->spectra, out, 1),
                 "executing", error);
}

const struct contender cufft_steps_on_device = {
    .name = "cufft-steps",
    .mode = ON_DEVICE,
    .storage = &cuda_storage,
    .state_bytes = sizeof(struct steps),
    .only_if_named = true,
    .start = start_steps,
    .supports = supports_steps,
    .plan = plan_steps,
    .execute = execute_steps,
    .destroy = destroy_steps,
    .is_right = echo_is_right,
};
