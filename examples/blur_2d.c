/* A plain FFTW program: blurs an image with a 3x3 box, by way of real transforms. */
#include "report.h"

#include <fftw3.h>
#include <math.h>

enum { ROWS = 1024, COLUMNS = 2048, HALF = COLUMNS / 2 + 1 };

/* The transform of a box that is 3 wide. */
static double response(int k, int n)
{
    return (1 + 2 * cos(two_pi * k / n)) / 3;
}

static void filter(fftwf_complex *spectrum)
{
    for (int y = 0; y < ROWS; y++)
        for (int x = 0; x < HALF; x++) {
            const float gain = (float)(response(y, ROWS) * response(x, COLUMNS) / (ROWS * COLUMNS));
            spectrum[y * HALF + x][0] *= gain;
            spectrum[y * HALF + x][1] *= gain;
        }
}

static double box_mean(const float *image, int y, int x)
{
    double sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += image[(y + dy + ROWS) % ROWS * COLUMNS + (x + dx + COLUMNS) % COLUMNS];
    return sum / 9;
}

static double error_of(const float *image, const float *blurred)
{
    double wrong = 0, right = 0;
    for (int i = 0; i < ROWS * COLUMNS; i++) {
        const double expected = box_mean(image, i / COLUMNS, i % COLUMNS);
        wrong += pow(blurred[i] - expected, 2);
        right += pow(expected, 2);
    }
    return sqrt(wrong / right);
}

int main(void)
{
    float *image = require(fftwf_alloc_real(ROWS * COLUMNS));
    float *blurred = require(fftwf_alloc_real(ROWS * COLUMNS));
    fftwf_complex *spectrum = require(fftwf_alloc_complex(ROWS * HALF));
    for (int i = 0; i < ROWS * COLUMNS; i++)
        image[i] = (float)(rand() % 256);

    const double start = milliseconds();
    fftwf_plan there =
        require(fftwf_plan_dft_r2c_2d(ROWS, COLUMNS, image, spectrum, FFTW_ESTIMATE));
    fftwf_plan back =
        require(fftwf_plan_dft_c2r_2d(ROWS, COLUMNS, spectrum, blurred, FFTW_ESTIMATE));
    const double planned = milliseconds();
    fftwf_execute(there);
    const double transformed = milliseconds();
    filter(spectrum);
    const double filtered = milliseconds();
    fftwf_execute(back);
    const double executing = (transformed - planned) + (milliseconds() - filtered);

    const double error = error_of(image, blurred);
    fftwf_destroy_plan(there);
    fftwf_destroy_plan(back);
    fftwf_free(image);
    fftwf_free(blurred);
    fftwf_free(spectrum);
    return report("2-D blur, 1024x2048 real floats", error, 1e-6, planned - start, executing);
}
