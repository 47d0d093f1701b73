#include "methods.h"

#include "plan.h"

#include <stdlib.h>
#include <stdnoreturn.h>

static noreturn void fail(const struct mpi_plan *plan, const char *cause)
{
    fprintf(stderr, "clfftw: cannot execute a distributed %s: %s\n",
            plan ? plan->description : "transform", cause);
    abort();
}

static void run(struct mpi_plan *plan, void *in, void *out)
{
    if ((!in && plan->has_data[INPUT]) || (!out && plan->has_data[OUTPUT]))
        fail(plan, "an array is NULL");
    for (int i = 0; i < plan->stage_count; i++) {
        struct stage *stage = &plan->stages[i];
        clf_mpi_stage_run(stage, in, i == plan->stage_count - 1 ? out : stage->landing);
        in = stage->landing;
    }
}

void clf_mpi_execute(void *handle, enum precision precision, enum kind kind, void *in, void *out)
{
    if (!layered_plan(handle))
        fail(NULL,
             handle ? "the plan is not from one of libclfftw_mpi's planners" : "the plan is NULL");
    struct mpi_plan *plan = handle;
    if (precision != plan->context.precision)
        fail(plan, "the execute function is for the other precision");
    if (kind != (plan->kind == BACKWARD ? FORWARD : plan->kind))
        fail(plan, "the execute function is for another kind of transform");
    run(plan, in, out);
}

static void execute(void *handle)
{
    struct mpi_plan *plan = handle;
    run(plan, plan->arrays[INPUT], plan->arrays[OUTPUT]);
}

/* The serial new-array executes, which FFTW does not allow either. */

static void refuse_arrays(void *plan, void *in, void *out)
{
    (void)in, (void)out;
    fail(plan, "the execute function is for serial plans; use its mpi_execute form");
}

static void refuse_three_arrays(void *plan, void *first, void *second, void *third)
{
    (void)third;
    refuse_arrays(plan, first, second);
}

static void refuse_four_arrays(void *plan, void *in, void *in_imag, void *out, void *out_imag)
{
    (void)in_imag, (void)out_imag;
    refuse_arrays(plan, in, out);
}

static void *copy(void *handle)
{
    struct mpi_plan *plan = handle;
    plan->references++;
    return plan;
}

/* Those of this rank's serial plans. */
static void flops(void *handle, double *additions, double *multiplications, double *fused)
{
    const struct mpi_plan *plan = handle;
    *additions = *multiplications = *fused = 0;
    for (int i = 0; i < plan->stage_count; i++)
        for (int chunk = 0; chunk < chunk_count(&plan->stages[i].matrix); chunk++) {
            const struct local local = clf_mpi_stage_local(&plan->stages[i], chunk);
            double counts[3] = {0};
            if (local.plan)
                clf_mpi_local_flops(local, counts);
            *additions += counts[0];
            *multiplications += counts[1];
            *fused += counts[2];
        }
}

static double cost(void *handle)
{
    double additions, multiplications, fused;
    flops(handle, &additions, &multiplications, &fused);
    return additions + multiplications + 2 * fused;
}

static void print_stage(const struct stage *stage, FILE *file)
{
    const struct local local = clf_mpi_stage_local(stage, 0);
    char *text = local.plan ? clf_mpi_local_text(local) : NULL;
    if (text)
        fprintf(file, "\n  %s", text);
    if (stage->exchange)
        fprintf(file, "\n  (exchange-x%d)", chunk_count(&stage->matrix));
    free(text);
}

static char *text_of(void *handle)
{
    const struct mpi_plan *plan = handle;
    char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    if (!file)
        return NULL;
    fprintf(file, "(clfftw-mpi \"%s\"", plan->description);
    for (int i = 0; i < plan->stage_count; i++)
        print_stage(&plan->stages[i], file);
    fputc(')', file);
    fclose(file);
    return text;
}

const struct fftw_core clf_mpi_methods = {
    .execute = execute,
    .execute_dft = refuse_arrays,
    .execute_dft_r2c = refuse_arrays,
    .execute_dft_c2r = refuse_arrays,
    .execute_r2r = refuse_arrays,
    .execute_split_dft = refuse_four_arrays,
    .execute_split_dft_r2c = refuse_three_arrays,
    .execute_split_dft_c2r = refuse_three_arrays,
    .copy_plan = copy,
    .destroy_plan = clf_mpi_plan_destroy,
    .flops = flops,
    .cost = cost,
    .estimate_cost = cost,
    .sprint_plan = text_of,
};
