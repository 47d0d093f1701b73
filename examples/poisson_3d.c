/* A plain FFTW program: solves Poisson's equation on a periodic grid, in place. */
#include "report.h"

#include <fftw3.h>
#include <math.h>

enum { N = 128, HALF = N / 2 + 1, PADDED = 2 * HALF };

static int at(int x, int y, int z)
{
    return (x * N + y) * PADDED + z;
}

/* The solution that the program should find. Its mean is 0. */
static double potential(int x, int y, int z)
{
    const double step = two_pi / N;
    return sin(9 * step * x) * exp(cos(2 * step * y) + sin(3 * step * z));
}

/* The 7-point Laplacian of the potential. */
static double source(int x, int y, int z)
{
    return potential(x - 1, y, z) + potential(x + 1, y, z) + potential(x, y - 1, z) +
           potential(x, y + 1, z) + potential(x, y, z - 1) + potential(x, y, z + 1) -
           6 * potential(x, y, z);
}

static double eigenvalue(int k)
{
    return -4 * pow(sin(two_pi / 2 * k / N), 2);
}

static void invert_laplacian(fftw_complex *modes)
{
    for (int i = 0; i < N * N * HALF; i++) {
        const double sum =
            eigenvalue(i / HALF / N) + eigenvalue(i / HALF % N) + eigenvalue(i % HALF);
        const double gain = i == 0 ? 0 : 1 / (sum * N * N * N);
        modes[i][0] *= gain;
        modes[i][1] *= gain;
    }
}

static double error_of(const double *field)
{
    double wrong = 0, right = 0;
    for (int x = 0; x < N; x++)
        for (int y = 0; y < N; y++)
            for (int z = 0; z < N; z++) {
                const double expected = potential(x, y, z);
                wrong += pow(field[at(x, y, z)] - expected, 2);
                right += pow(expected, 2);
            }
    return sqrt(wrong / right);
}

int main(void)
{
    double *field = require(fftw_alloc_real(N * N * PADDED));
    fftw_complex *modes = (fftw_complex *)field;
    for (int x = 0; x < N; x++)
        for (int y = 0; y < N; y++)
            for (int z = 0; z < N; z++)
                field[at(x, y, z)] = source(x, y, z);

    const double start = milliseconds();
    fftw_plan there = require(fftw_plan_dft_r2c_3d(N, N, N, field, modes, FFTW_ESTIMATE));
    fftw_plan back = require(fftw_plan_dft_c2r_3d(N, N, N, modes, field, FFTW_ESTIMATE));
    const double planned = milliseconds();
    fftw_execute(there);
    const double transformed = milliseconds();
    invert_laplacian(modes);
    const double inverted = milliseconds();
    fftw_execute(back);
    const double executing = (transformed - planned) + (milliseconds() - inverted);

    const double error = error_of(field);
    fftw_destroy_plan(there);
    fftw_destroy_plan(back);
    fftw_free(field);
    return report("3-D Poisson, 128^3 real doubles", error, 1e-13, planned - start, executing);
}
