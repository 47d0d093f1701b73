/* An FFTW program that never imports wisdom. It prints, in the syntax of fftw-wisdom, which of its
 * problems are known at FFTW_MEASURE, and cleans up after each. */
#include <fftw3.h>
#include <stdio.h>

enum { FLAGS = FFTW_MEASURE | FFTW_WISDOM_ONLY };

static void report(const char *name, fftw_plan plan)
{
    if (plan)
        puts(name);
    fftw_destroy_plan(plan);
    fftw_cleanup();
}

int main(void)
{
    _Alignas(64) static fftw_complex a[64], b[64];
    _Alignas(64) static fftwf_complex single[16];
    double *real_a = *a, *real_b = *b;
    const int n = 16;
    report("cif16", fftw_plan_dft_1d(n, a, a, FFTW_FORWARD, FLAGS));
    report("cob4x4", fftw_plan_dft_2d(4, 4, a, b, FFTW_BACKWARD, FLAGS));
    report("rif4x4", fftw_plan_dft_r2c_2d(4, 4, real_a, a, FLAGS));
    report("rob16", fftw_plan_dft_c2r_1d(n, a, real_b, FLAGS));
    report("ko4e10x4h", fftw_plan_r2r_2d(4, 4, real_a, real_b, FFTW_REDFT10, FFTW_DHT, FLAGS));
    report("cof16v3", fftw_plan_many_dft(1, &n, 3, a, NULL, 3, 1, b, NULL, 3, 1, -1, FLAGS));
    report("rif16*3", fftw_plan_many_dft_r2c(1, &n, 3, real_a, NULL, 1, 18, a, NULL, 1, 9, FLAGS));
    report("rob16*3", fftw_plan_many_dft_c2r(1, &n, 3, a, NULL, 1, 9, real_b, NULL, 1, n, FLAGS));
    fftwf_plan plan = fftwf_plan_dft_1d(n, single, single, FFTW_FORWARD, FLAGS);
    if (plan)
        puts("float cif16");
    fftwf_destroy_plan(plan);
    return 0;
}
