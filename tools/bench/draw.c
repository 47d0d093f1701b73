/* Random problems, which no planner can have been fitted to. docs/benchmark.md has the odds. */
#include "core/factor.h"
#include "noise.h"
#include "parse.h"

#include <math.h>

enum {
    MAX_DRAWN_RANK = 3,
    LEAST_BITS_AN_AXIS = 4,
    MOST_BITS_AN_AXIS = 22,
    BYTES_BITS = 27, /* of the input; more than a GPU's cache holds */
    LARGEST_SMOOTH_PRIME = 13,
};

enum lengths { SMOOTH, PRIME, ARBITRARY, LENGTHS_COUNT };

struct dice {
    uint64_t seed;
    int64_t thrown;
};

static double between(struct dice *dice, double low, double high)
{
    return low + (high - low) * ldexp((double)(noise_bits(dice->seed, dice->thrown++) >> 11), -53);
}

static int one_of(struct dice *dice, int count)
{
    return (int)between(dice, 0, count);
}

static bool belongs(int64_t n, enum lengths lengths)
{
    return lengths == SMOOTH ? clf_is_smooth(n, LARGEST_SMOOTH_PRIME)
                             : lengths == ARBITRARY || clf_smallest_prime(n) == n;
}

static void draw_lengths(struct dice *dice, struct job *job, double bits)
{
    const enum lengths lengths = (enum lengths)one_of(dice, LENGTHS_COUNT);
    double shares[MAX_DRAWN_RANK], total = 0;
    for (int i = 0; i < job->rank; i++)
        total += shares[i] = between(dice, 1, 2);
    for (int i = 0; i < job->rank; i++)
        for (job->n[i] = (int64_t)exp2(bits * shares[i] / total); !belongs(job->n[i], lengths);)
            job->n[i]--;
}

static struct job draw(struct dice *dice)
{
    struct job job = {.batch = 1};
    job.precision = one_of(dice, 2) ? DOUBLE : SINGLE;
    job.kind = (enum job_kind)one_of(dice, JOB_KIND_COUNT);
    job.rank = 1 + one_of(dice, MAX_DRAWN_RANK);
    const double element_bytes = (double)real_bytes(job.precision) * (job.kind == JOB_C2C ? 2 : 1);
    const double room = BYTES_BITS - log2(element_bytes);
    draw_lengths(
        dice, &job,
        between(dice, LEAST_BITS_AN_AXIS * job.rank, fmin(room, MOST_BITS_AN_AXIS * job.rank)));
    job.batch = llround(exp2(room) / (double)job_points(&job));
    return job;
}

bool parse_random(struct job_list *list, int count, uint64_t seed, struct error *error)
{
    struct dice dice = {seed, 0};
    for (int i = 0; i < count; i++) {
        const struct job job = draw(&dice);
        if (!parse_line(list, job_name(&job).text, error))
            return false;
    }
    return true;
}
