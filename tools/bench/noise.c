#include "noise.h"

#include "parallel.h"

enum { GRAIN = 1 << 16 };

struct fill {
    const struct job *job;
    uint64_t seed;
    void *input;
};

/* The SplitMix64 generator, which can jump to any index. */
uint64_t noise_bits(uint64_t seed, int64_t index)
{
    uint64_t bits = seed + (uint64_t)(index + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static double uniform(const struct fill *fill, int64_t index)
{
    return (double)(int64_t)(noise_bits(fill->seed, index) >> 11) * 0x1p-52 - 1;
}

static void store(const struct fill *fill, int64_t index, double value)
{
    if (fill->job->precision == DOUBLE)
        ((double *)fill->input)[index] = value;
    else
        ((float *)fill->input)[index] = (float)value;
}

static void fill_reals(const void *context, int64_t begin, int64_t end)
{
    for (int64_t i = begin; i < end; i++)
        store(context, i, uniform(context, i));
}

/* The row of the same transform whose indices are the negatives of this row's. */
static int64_t mirror_row(const struct job *job, int64_t row)
{
    int64_t mirror = 0;
    int64_t step = 1;
    for (int axis = job->rank - 2; axis >= 0; axis--) {
        const int64_t n = job->n[axis];
        mirror += (n - row % n) % n * step;
        row /= n;
        step *= n;
    }
    return row * step + mirror;
}

static void make_conjugate(const struct fill *fill, int64_t element, int64_t mirror)
{
    store(fill, 2 * element, uniform(fill, 2 * mirror));
    store(fill, 2 * element + 1, element == mirror ? 0 : -uniform(fill, 2 * mirror + 1));
}

/* Columns 0 and n/2 hold their own mirror images. Libraries differ on what else means. */
static void make_hermitian(const void *context, int64_t begin, int64_t end)
{
    const struct fill *fill = context;
    const int64_t n = fill->job->n[fill->job->rank - 1];
    const int64_t length = job_row_length(fill->job, INPUT);
    for (int64_t row = begin; row < end; row++) {
        const int64_t mirror = mirror_row(fill->job, row);
        if (mirror > row)
            continue;
        make_conjugate(fill, row * length, mirror * length);
        if (n % 2 == 0)
            make_conjugate(fill, row * length + n / 2, mirror * length + n / 2);
    }
}

void noise_fill(const struct job *job, uint64_t seed, void *input)
{
    const struct fill fill = {job, seed, input};
    const int64_t elements = job->batch * job_elements(job, INPUT);
    parallel_for(elements * job_width(job, INPUT), GRAIN, fill_reals, &fill);
    if (job_is_halved(job, INPUT))
        parallel_for(elements / job_row_length(job, INPUT), GRAIN, make_hermitian, &fill);
}
