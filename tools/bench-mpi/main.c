/* clfftw-bench-mpi: times one distributed transform beside FFTW's, on the same ranks. */
#include "contenders.h"
#include "options.h"
#include "plan.h"

#include <math.h>
#include <stdlib.h>

static const double TOLERANCE = 1e-14;

static int my_rank, ranks;

/* A contender's arrays and results on this rank. */
struct run {
    ptrdiff_t counts[2], input_start; /* in points */
    fftw_complex *in, *out;
    double planning, median, best;
    int stage_count;
    struct seconds stages[MAX_STEPS]; /* means */
};

static double over_ranks(double own, MPI_Op operation)
{
    double all;
    MPI_Allreduce(&own, &all, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
    return all;
}

static double points_of(const struct options *options)
{
    double points = 1;
    for (int i = 0; i < options->rank; i++)
        points *= (double)options->n[i];
    return points;
}

static void allocate(const struct contender *contender, const struct options *options,
                     struct run *run)
{
    const ptrdiff_t *n = options->n, points = (ptrdiff_t)points_of(options);
    struct slab first, second;
    const ptrdiff_t size =
        options->rank == 1
            ? contender->mpi_local_size_1d(n[0], MPI_COMM_WORLD, FFTW_FORWARD, options->flags,
                                           &first.count, &first.start, &second.count, &second.start)
            : contender->mpi_local_size_transposed(options->rank, n, MPI_COMM_WORLD, &first.count,
                                                   &first.start, &second.count, &second.start);
    run->input_start = first.start * (points / n[0]);
    run->counts[INPUT] = run->counts[OUTPUT] = first.count * (points / n[0]);
    if (options->rank == 1)
        run->counts[OUTPUT] = second.count;
    else if (options->flags & FFTW_MPI_TRANSPOSED_OUT)
        run->counts[OUTPUT] = second.count * (points / n[1]);
    run->in = fftw_alloc_complex((size_t)size);
    run->out = options->out_of_place ? fftw_alloc_complex((size_t)size) : run->in;
    if (over_ranks(!run->in || !run->out, MPI_MAX) > 0)
        give_up(contender->name, "out of memory");
}

static double noise(ptrdiff_t index)
{
    uint64_t bits = (uint64_t)(index + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93U;
    return (double)(int64_t)(bits ^ bits >> 32) * 0x1p-63;
}

static void fill(const struct run *run)
{
    double *reals = (double *)run->in;
    for (ptrdiff_t i = 0; i < 2 * run->counts[INPUT]; i++)
        reals[i] = noise(2 * run->input_start + i);
}

static double time_execute(const struct contender *contender, fftw_plan plan, const struct run *run)
{
    fill(run);
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    contender->execute(plan);
    return over_ranks(MPI_Wtime() - start, MPI_MAX);
}

static void count_stages(const struct mpi_plan *plan, int repeats, struct run *run)
{
    run->stage_count = plan->stage_count;
    for (int i = 0; i < plan->stage_count; i++) {
        const struct seconds *own = &plan->stages[i].seconds;
        const double samples = (double)repeats * ranks;
        run->stages[i].transforming += over_ranks(own->transforming, MPI_SUM) / samples;
        run->stages[i].exchanging += over_ranks(own->exchanging, MPI_SUM) / samples;
        run->stages[i].in_all += over_ranks(own->in_all, MPI_SUM) / samples;
    }
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_run(const char *name, const struct run *run)
{
    printf("%-6s  %9.1f ms, at best %.1f; planned in %.1f s\n", name, 1e3 * run->median,
           1e3 * run->best, run->planning);
    for (int i = 0; i < run->stage_count; i++)
        printf("  step %d %8.1f ms: transforming %.1f, exchanging %.1f\n", i + 1,
               1e3 * run->stages[i].in_all, 1e3 * run->stages[i].transforming,
               1e3 * run->stages[i].exchanging);
    fflush(stdout);
}

static struct run measure(const struct contender *contender, const struct options *options)
{
    struct run run = {0};
    allocate(contender, options, &run);
    contender->set_timelimit(options->time_limit);
    const double start = MPI_Wtime();
    fftw_plan plan = contender->mpi_plan_dft(options->rank, options->n, run.in, run.out,
                                             MPI_COMM_WORLD, FFTW_FORWARD, options->flags);
    run.planning = over_ranks(MPI_Wtime() - start, MPI_MAX);
    double *times = calloc((size_t)options->repeats, sizeof *times);
    if (!plan || !times)
        give_up(contender->name, "cannot plan it");

    time_execute(contender, plan, &run);
    for (int i = 0; i < options->repeats; i++) {
        times[i] = time_execute(contender, plan, &run);
        if (contender == &ours)
            count_stages((struct mpi_plan *)plan, options->repeats, &run);
    }
    contender->destroy_plan(plan);
    qsort(times, (size_t)options->repeats, sizeof *times, ascending);
    run.median = times[options->repeats / 2];
    run.best = times[0];
    free(times);
    if (my_rank == 0)
        print_run(contender->name, &run);
    return run;
}

static double difference(const struct run *our, const struct run *their)
{
    const double *got = (double *)our->out, *wanted = (double *)their->out;
    double wrong = our->counts[OUTPUT] == their->counts[OUTPUT] ? 0 : INFINITY, right = 0;
    for (ptrdiff_t i = 0; i < 2 * min64(our->counts[OUTPUT], their->counts[OUTPUT]); i++) {
        wrong += (got[i] - wanted[i]) * (got[i] - wanted[i]);
        right += wanted[i] * wanted[i];
    }
    return sqrt(over_ranks(wrong, MPI_SUM) / over_ranks(right, MPI_SUM));
}

static void release(const struct run *run)
{
    if (run->out != run->in)
        fftw_free(run->out);
    fftw_free(run->in);
}

/* Returns whether the outputs agree. */
static bool race_fftw(const struct run *our, const struct options *options)
{
    const struct contender fftw = load_fftw(options->fftw_threads);
    const struct run their = measure(&fftw, options);
    const double error = difference(our, &their);
    if (my_rank == 0)
        printf(
            "%.2f times faster than FFTW with %d thread%s a rank; relative difference %.1e (%s)\n",
            their.median / our->median, options->fftw_threads, options->fftw_threads > 1 ? "s" : "",
            error, error <= TOLERANCE ? "ok" : "WRONG");
    release(&their);
    return error <= TOLERANCE;
}

int main(int count, char **arguments)
{
    int provided;
    MPI_Init_thread(&count, &arguments, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &my_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const struct options options = options_read(count, arguments);
    if (points_of(&options) > 0x1p48)
        give_up("lengths", "there are more than 2^48 points");

    const struct run our = measure(&ours, &options);
    const bool is_right = options.alone || race_fftw(&our, &options);
    release(&our);
    MPI_Finalize();
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
