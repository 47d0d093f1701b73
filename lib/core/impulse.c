#include "core/impulse.h"

#include <math.h>

static double angle(int64_t steps, int64_t steps_a_turn)
{
    return 2 * M_PI * (double)(steps % steps_a_turn) / (double)steps_a_turn;
}

/* An element of half a Hermitian array stands for its mirror image too, unless it is its own. */
static double multiplicity(int64_t j, int64_t n)
{
    return j == 0 || 2 * j == n ? 1 : 2;
}

static double r2r_response(enum r2r_kind kind, int64_t n, int64_t j, int64_t k)
{
    switch (kind) {
    case R2HC:
        return (2 * k <= n ? cos : sin)(angle(j * k, n));
    case HC2R:
        return multiplicity(j, n) * (2 * j <= n ? cos : sin)(angle(j * k, n));
    case DHT:
        return cos(angle(j * k, n)) + sin(angle(j * k, n));
    case DCT1:
        return multiplicity(j, 2 * (n - 1)) * cos(angle(j * k, 2 * (n - 1)));
    case DCT2:
        return 2 * cos(angle((2 * j + 1) * k, 4 * n));
    case DCT3:
        return (j == 0 ? 1 : 2) * cos(angle(j * (2 * k + 1), 4 * n));
    case DCT4:
        return 2 * cos(angle((2 * j + 1) * (2 * k + 1), 8 * n));
    case DST1:
        return 2 * sin(angle((j + 1) * (k + 1), 2 * (n + 1)));
    case DST2:
        return 2 * sin(angle((2 * j + 1) * (k + 1), 4 * n));
    case DST3:
        return (j == n - 1 ? 1 : 2) * sin(angle((j + 1) * (2 * k + 1), 4 * n));
    default:
        return 2 * sin(angle((2 * j + 1) * (2 * k + 1), 8 * n));
    }
}

static double fourier_response(const struct problem *problem, const struct position *in,
                               const struct position *out)
{
    const struct tensor *dims = &problem->dims;
    const int sign = problem->kind == FORWARD || problem->kind == REAL_TO_COMPLEX ? -1 : 1;
    double phase = M_PI_2 * (in->is_imaginary - out->is_imaginary);
    for (int i = 0; i < dims->rank; i++)
        phase += sign * angle(in->index[i] * out->index[i], dims->dims[i].n);
    if (problem->kind != COMPLEX_TO_REAL || dims->rank == 0)
        return cos(phase);
    return cos(phase) * multiplicity(in->index[dims->rank - 1], dims->dims[dims->rank - 1].n);
}

double clf_impulse_response(const struct problem *problem, const struct position *in,
                            const struct position *out)
{
    if (problem->kind != REAL_TO_REAL)
        return fourier_response(problem, in, out);
    double product = 1;
    for (int i = 0; i < problem->dims.rank; i++)
        product *=
            r2r_response(problem->r2r[i], problem->dims.dims[i].n, in->index[i], out->index[i]);
    return product;
}
