/* A plain FFTW program: finds the tones in a complex signal. */
#include "report.h"

#include <complex.h>
#include <fftw3.h>
#include <math.h>

enum { N = 1 << 20, TONES = 3 };

static const long long frequency[TONES] = {440, 31337, N - 1000};
static const double amplitude[TONES] = {1, 0.5, 0.25};

static void synthesise(fftwf_complex *signal)
{
    for (int t = 0; t < N; t++) {
        double complex sum = 0;
        for (int i = 0; i < TONES; i++)
            sum += amplitude[i] * cexp(I * (two_pi * (double)(frequency[i] * t % N) / N));
        signal[t] = (fftwf_complex)sum;
    }
}

/* Each tone should be one line, N times its amplitude. */
static double error_of(const fftwf_complex *spectrum)
{
    double wrong = 0, right = 0;
    for (int k = 0; k < N; k++) {
        double expected = 0;
        for (int i = 0; i < TONES; i++)
            expected += k == frequency[i] ? N * amplitude[i] : 0;
        wrong += pow(cabs(spectrum[k] - expected), 2);
        right += pow(expected, 2);
    }
    return sqrt(wrong / right);
}

int main(void)
{
    fftwf_complex *signal = require(fftwf_alloc_complex(N));
    fftwf_complex *spectrum = require(fftwf_alloc_complex(N));
    synthesise(signal);

    const double start = milliseconds();
    fftwf_plan plan = require(fftwf_plan_dft_1d(N, signal, spectrum, FFTW_FORWARD, FFTW_ESTIMATE));
    const double planned = milliseconds();
    fftwf_execute(plan);
    const double executed = milliseconds();

    const double error = error_of(spectrum);
    fftwf_destroy_plan(plan);
    fftwf_free(signal);
    fftwf_free(spectrum);
    return report("1-D spectrum, 2^20 complex floats", error, 1e-6, planned - start,
                  executed - planned);
}
