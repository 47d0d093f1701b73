/* Sums both sides of a transform under the weights of weights.h, and compares the sums. */
#include "probe.h"

#include "noise.h"
#include "parallel.h"
#include "weights.h"

#include <math.h>
#include <stdlib.h>

/* Elements summed in one loop, in one thread's unit of work, and at least by one thread. */
enum { RUN = 256, BLOCK = 16 * RUN, GRAIN = 16 * BLOCK };

struct sums {
    double complex by_shift[SHIFTS];
};

struct probe {
    struct job job;
    struct weights axes[JOB_MAX_RANK];
    struct sums *expected; /* by transform */
    struct sums *blocks;   /* working space */
};

struct projection {
    const struct probe *probe;
    enum side side;
    const void *array;
};

/* Neighbours in one row. */
struct run {
    int64_t row, column, count;
    const double complex *values;
};

/* The sum of a run's values, each times the weights at `sign` times its indices. */
static double complex weigh(const struct projection *projection, int shift, int sign,
                            struct run run)
{
    const struct probe *probe = projection->probe;
    int axis = probe->job.rank - 1;
    struct weighting weighting = probe->axes[axis].by_side[projection->side][shift];
    const int step = sign * weighting.step;
    int64_t n = probe->job.n[axis];
    int64_t k = (weighting.start + step * run.column + n) % n;
    double complex sum = 0;
    for (int64_t i = 0; i < run.count; i++) {
        sum += weighting.table[k] * run.values[i];
        k += step;
        if (k < 0 || k == n)
            k -= step * n;
    }
    while (--axis >= 0) {
        n = probe->job.n[axis];
        weighting = probe->axes[axis].by_side[projection->side][shift];
        sum *= weighting.table[(weighting.start + step * (run.row % n) + n) % n];
        run.row /= n;
    }
    return sum;
}

/* The part of a run of a halved side whose mirror image is not stored: 0 < column < n/2. */
static struct run mirrored_part(struct run run, int64_t n)
{
    if (run.column == 0)
        run = (struct run){run.row, 1, run.count - 1, run.values + 1};
    if (2 * (run.column + run.count - 1) == n)
        run.count--;
    return run;
}

static double load_real(const struct projection *projection, int64_t index)
{
    if (projection->probe->job.precision == DOUBLE)
        return ((const double *)projection->array)[index];
    return (double)((const float *)projection->array)[index];
}

/* Adds the elements from `first` on, all in one row, to the sums of their side. */
static void add_run(const struct projection *projection, int64_t first, int64_t count,
                    struct sums *sums)
{
    const struct probe *probe = projection->probe;
    const enum side side = projection->side;
    const int width = job_width(&probe->job, side);
    const int64_t length = job_row_length(&probe->job, side);
    double complex values[RUN];
    const struct run run = {first / length, first % length, count, values};

    for (int64_t i = 0; i < count; i++) {
        const double real = load_real(projection, (first + i) * width);
        const double imag = width == 2 ? load_real(projection, (first + i) * width + 1) : 0;
        values[i] = real + (side == INPUT ? -imag : imag) * I;
    }
    for (int shift = 0; shift < SHIFTS; shift++)
        sums->by_shift[shift] += weigh(projection, shift, 1, run);
    if (!job_is_halved(&probe->job, side))
        return;

    for (int64_t i = 0; i < count; i++)
        values[i] = conj(values[i]);
    const struct run mirrored = mirrored_part(run, probe->job.n[probe->job.rank - 1]);
    for (int shift = 0; shift < SHIFTS; shift++)
        sums->by_shift[shift] += weigh(projection, shift, -1, mirrored);
}

static int64_t blocks_per_transform(const struct job *job)
{
    return (job_points(job) + BLOCK - 1) / BLOCK;
}

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static void project_blocks(const void *context, int64_t begin, int64_t end)
{
    const struct projection *projection = context;
    const struct job *job = &projection->probe->job;
    const int64_t elements = job_elements(job, projection->side);
    const int64_t length = job_row_length(job, projection->side);
    const int64_t blocks = blocks_per_transform(job);
    const int64_t size = (elements + blocks - 1) / blocks;
    for (int64_t block = begin; block < end; block++) {
        const int64_t origin = block / blocks * elements;
        int64_t next = origin + block % blocks * size;
        const int64_t stop = least(next + size, origin + elements);
        struct sums sums = {0};
        while (next < stop) {
            const int64_t count = least(least(RUN, stop - next), length - next % length);
            add_run(projection, next, count, &sums);
            next += count;
        }
        projection->probe->blocks[block] = sums;
    }
}

/* Leaves one side's sums in the probe's blocks. */
static void project(struct probe *probe, enum side side, const void *array)
{
    const struct job *job = &probe->job;
    const struct projection projection = {probe, side, array};
    parallel_for(job->batch * blocks_per_transform(job), GRAIN / least(BLOCK, job_points(job)),
                 project_blocks, &projection);
}

static double complex total(const struct probe *probe, int64_t transform, int shift)
{
    const int64_t blocks = blocks_per_transform(&probe->job);
    long double complex sum = 0;
    for (int64_t i = 0; i < blocks; i++)
        sum += probe->blocks[transform * blocks + i].by_shift[shift];
    return (double complex)sum;
}

static void predict(struct probe *probe, const void *input)
{
    const struct job *job = &probe->job;
    project(probe, INPUT, input);
    for (int shift = 0; shift < SHIFTS; shift++) {
        double complex factor = 1;
        for (int axis = 0; axis < job->rank; axis++)
            factor *= probe->axes[axis].factors[shift];
        for (int64_t i = 0; i < job->batch; i++)
            probe->expected[i].by_shift[shift] = factor * conj(total(probe, i, shift));
    }
}

struct probe *probe_create(const struct job *job, uint64_t seed, const void *input)
{
    struct probe *probe = calloc(1, sizeof *probe);
    if (!probe)
        return NULL;
    probe->job = *job;
    probe->expected = calloc((size_t)job->batch, sizeof(struct sums));
    probe->blocks = calloc((size_t)(job->batch * blocks_per_transform(job)), sizeof(struct sums));
    bool ok = probe->expected && probe->blocks;
    for (int axis = 0; ok && axis < job->rank; axis++)
        ok = weights_create(&probe->axes[axis], job, axis, seed);
    if (!ok) {
        probe_destroy(probe);
        return NULL;
    }
    predict(probe, input);
    return probe;
}

double probe_error(struct probe *probe, const void *output)
{
    const struct job *job = &probe->job;
    /* On each axis, a DCT's gain and its weights are both larger by the square root of 2. */
    const double gain = job->kind == JOB_DCT2 ? ldexp(1, job->rank) : 1;
    const double norm =
        gain * (double)job_points(job) * sqrt(job_width(job, INPUT) * NOISE_VARIANCE);
    double worst = 0;
    project(probe, OUTPUT, output);
    for (int64_t i = 0; i < job->batch; i++) {
        for (int shift = 0; shift < SHIFTS; shift++) {
            const double miss = cabs(total(probe, i, shift) - probe->expected[i].by_shift[shift]);
            worst = isnan(miss) ? HUGE_VAL : fmax(worst, miss);
        }
    }
    return worst / norm;
}

/* Loose enough for peers that use the hardware's sine. One lost element in 2^27 gives 9e-5. */
double probe_tolerance(enum precision precision)
{
    return precision == DOUBLE ? 1e-12 : 2e-5;
}

void probe_destroy(struct probe *probe)
{
    if (!probe)
        return;
    for (int axis = 0; axis < probe->job.rank; axis++)
        free(probe->axes[axis].tables);
    free(probe->expected);
    free(probe->blocks);
    free(probe);
}
