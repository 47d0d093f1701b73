/* With w = exp(i pi / n) and n even, the forward transform of w^(j^2 + 2 s j) is
 * sqrt(n) exp(i pi / 4) w^(-(k - s)^2). The signal is the product of one such chirp for each axis,
 * loops included. A real problem takes its real part. */
#include "chirp.h"

#include "accuracy.h"
#include "reals.h"
#include "team.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

enum { SHIFT = 3 }; /* s, which makes the signal differ from its mirror image */

struct number {
    long double part[2];
};

struct chirp {
    const struct arena *arena;
    int64_t turn; /* phases are whole multiples of 2 pi / turn */
    int fine_bits;
    struct number *coarse, *fine; /* roots, by the high and low bits of a phase */
    long double points;           /* in one transform */
    struct deviation sums[TEAM_SIZE];
};

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

static struct number *make_roots(int64_t count, int64_t step, int64_t turn)
{
    struct number *roots = calloc((size_t)count, sizeof *roots);
    if (!roots)
        abort();
    for (int64_t i = 0; i < count; i++) {
        const long double angle = 2 * M_PIl * (long double)(i * step) / (long double)turn;
        roots[i] = (struct number){{cosl(angle), sinl(angle)}};
    }
    return roots;
}

static struct chirp make_chirp(const struct arena *arena)
{
    const struct spec *spec = &arena->spec;
    struct chirp chirp = {.arena = arena, .turn = 8, .points = 1};
    for (int i = 0; i < spec_axis_count(spec); i++) {
        const int64_t period = 2 * spec->axes[i].n;
        assert(period > 0);
        chirp.turn *= period / common_divisor(chirp.turn, period);
        chirp.points *= i < spec->loop_rank ? 1 : (long double)spec->axes[i].n;
    }
    chirp.fine_bits = (int)log2((double)chirp.turn) / 2;
    const int64_t fine_count = INT64_C(1) << chirp.fine_bits;
    chirp.fine = make_roots(fine_count, 1, chirp.turn);
    chirp.coarse = make_roots(chirp.turn / fine_count + 1, fine_count, chirp.turn);
    return chirp;
}

static struct number root(const struct chirp *chirp, int64_t phase)
{
    phase %= chirp->turn;
    phase += phase < 0 ? chirp->turn : 0;
    const long double *a = chirp->coarse[phase >> chirp->fine_bits].part;
    const long double *b = chirp->fine[phase & ((INT64_C(1) << chirp->fine_bits) - 1)].part;
    return (struct number){{a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]}};
}

/* What one axis adds to the phase. `direction` is 0 for the signal, 1 for the spectrum at the
 * index and -1 for the spectrum at minus the index. */
static int64_t axis_phase(const struct chirp *chirp, int axis, int64_t index, int direction)
{
    const struct spec *spec = &chirp->arena->spec;
    const int64_t period = 2 * spec->axes[axis].n, step = chirp->turn / period;
    if (direction == 0 || axis < spec->loop_rank)
        return index * (index + 2 * SHIFT) % period * step;
    const int64_t distance = direction * index - SHIFT;
    return chirp->turn / 8 - distance * distance % period * step;
}

/* The signal or the spectrum, without the spectrum's gain. */
static struct number unit_value(const struct chirp *chirp, const int64_t *index, int direction)
{
    int64_t phase = 0;
    for (int i = 0; i < spec_axis_count(&chirp->arena->spec); i++)
        phase += axis_phase(chirp, i, index[i], direction);
    return root(chirp, phase);
}

/* Backward kinds go from the spectrum to the signal. */
static struct number value(const struct chirp *chirp, enum spec_side side, const int64_t *index)
{
    const struct spec *spec = &chirp->arena->spec;
    const bool forward = spec->kind == FWD || spec->kind == R2C;
    const bool spectral = (side == OUT) == forward;
    struct number z = unit_value(chirp, index, spectral);
    if (spectral && spec_is_real(spec)) {
        const struct number mirror = unit_value(chirp, index, -1);
        z = (struct number){{(z.part[0] + mirror.part[0]) / 2, (z.part[1] - mirror.part[1]) / 2}};
    }
    const long double gain = side == OUT ? sqrtl(chirp->points) : 1;
    return (struct number){{gain * z.part[0], gain * z.part[1]}};
}

/* Writes one member's share of the input, or measures its share of the output. */
static void visit(struct chirp *chirp, enum spec_side side, int member)
{
    const struct spec *spec = &chirp->arena->spec;
    const ptrdiff_t count = spec_elements(spec, side), end = count * (member + 1) / TEAM_SIZE;
    const size_t width = spec_real_bytes(spec);
    struct deviation sums = {0, 0};
    for (ptrdiff_t element = count * member / TEAM_SIZE; element < end; element++) {
        int64_t index[MAX_AXES];
        const ptrdiff_t at = spec_locate(spec, side, element, index);
        const struct number z = value(chirp, side, index);
        for (int part = 0; part < spec_parts(spec, side); part++) {
            void *array = chirp->arena->arrays[side][part];
            if (side == IN)
                real_store(array, width, at, z.part[part]);
            else
                deviation_add(&sums, real_load(array, width, at), z.part[part]);
        }
    }
    chirp->sums[member] = sums;
}

static bool fill_share(int member, void *chirp)
{
    visit(chirp, IN, member);
    return true;
}

static bool measure_share(int member, void *chirp)
{
    visit(chirp, OUT, member);
    return true;
}

static struct deviation visit_all(const struct arena *arena, bool (*share)(int, void *))
{
    struct chirp chirp = make_chirp(arena);
    team_run(share, &chirp);
    free(chirp.coarse);
    free(chirp.fine);
    struct deviation total = {0, 0};
    for (int i = 0; i < TEAM_SIZE; i++) {
        total.wrong += chirp.sums[i].wrong;
        total.right += chirp.sums[i].right;
    }
    return total;
}

void chirp_fill(const struct arena *arena)
{
    visit_all(arena, fill_share);
}

double chirp_error(const struct arena *arena)
{
    return deviation_error(visit_all(arena, measure_share), &arena->spec);
}
