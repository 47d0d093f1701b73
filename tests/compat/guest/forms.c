#include "guest.h"

#include <fftw3.h>
#include <inttypes.h>

enum { REALS = 4096, PART = REALS / 4 };

_Alignas(64) static double memory[REALS];
static double *const in = memory, *const in_imag = memory + PART;
static double *const out = memory + 2 * PART, *const out_imag = memory + 3 * PART;
static fftw_complex *const complex_in = (fftw_complex *)memory;
static fftw_complex *const complex_out = (fftw_complex *)(memory + 2 * PART);

enum function { OWN_ARRAYS, DFT, R2C, C2R, R2R, SPLIT_DFT, SPLIT_R2C, SPLIT_C2R };

static void execute(fftw_plan plan, enum function function)
{
    if (function == OWN_ARRAYS)
        fftw_execute(plan);
    else if (function == DFT)
        fftw_execute_dft(plan, complex_out, complex_in);
    else if (function == R2C)
        fftw_execute_dft_r2c(plan, out, complex_in);
    else if (function == C2R)
        fftw_execute_dft_c2r(plan, complex_out, in);
    else if (function == R2R)
        fftw_execute_r2r(plan, out, in);
    else if (function == SPLIT_DFT)
        fftw_execute_split_dft(plan, out, out_imag, in, in_imag);
    else if (function == SPLIT_R2C)
        fftw_execute_split_dft_r2c(plan, out, in, in_imag);
    else
        fftw_execute_split_dft_c2r(plan, out, out_imag, in);
}

static bool print_form(fftw_plan plan, enum function function)
{
    if (!plan)
        return false;
    for (int i = 0; i < REALS; i++)
        memory[i] = 1.0 / (1 + i * i % 97);
    execute(plan, function);
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof memory; i++)
        hash = hash * 1000003 + ((const unsigned char *)memory)[i];
    fftw_print_plan(plan);
    printf(" %016" PRIx64 "\n", hash);
    fftw_destroy_plan(plan);
    return true;
}

static bool print_row_major(unsigned flags)
{
    const int n[] = {4, 6}, box[] = {5, 8};
    return print_form(fftw_plan_dft_1d(60, complex_in, complex_out, 1, flags), DFT) &&
           print_form(fftw_plan_dft_3d(4, 1, 7, complex_in, complex_in, -1, flags), OWN_ARRAYS) &&
           print_form(fftw_plan_dft_r2c_2d(6, 9, in, complex_in, flags), OWN_ARRAYS) &&
           print_form(fftw_plan_dft_r2c_2d(6, 1, in, complex_out, flags), R2C) &&
           print_form(fftw_plan_dft_c2r_3d(2, 3, 8, complex_in, out, flags), C2R) &&
           print_form(fftw_plan_r2r_2d(5, 8, in, out, FFTW_RODFT00, FFTW_DHT, flags), R2R) &&
           print_form(fftw_plan_r2r_2d(1, 8, in, in, FFTW_RODFT11, FFTW_HC2R, flags), OWN_ARRAYS) &&
           print_form(fftw_plan_many_dft(2, n, 3, complex_in, box, 3, 1, complex_out, NULL, 1, 24,
                                         -1, flags),
                      DFT) &&
           print_form(
               fftw_plan_many_dft_r2c(2, n, 3, in, box, 1, 41, complex_out, NULL, 3, 1, flags),
               R2C);
}

static bool print_guru(unsigned flags)
{
    const fftw_iodim dim = {10, 3, 1}, loops[] = {{2, 31, 10}, {3, 62, 20}}, none = {0, 1, 1};
    const fftw_iodim64 transpose[] = {{5, 7, 1}, {7, 1, 5}};
    return print_form(
               fftw_plan_guru_split_dft(1, &dim, 2, loops, in, in_imag, out, out_imag, flags),
               SPLIT_DFT) &&
           print_form(fftw_plan_guru_split_dft_r2c(1, &dim, 2, loops, in, out, out_imag, flags),
                      SPLIT_R2C) &&
           print_form(fftw_plan_guru_split_dft_c2r(1, &dim, 2, loops, in, in_imag, out, flags),
                      SPLIT_C2R) &&
           print_form(fftw_plan_guru_dft(1, &dim, 1, &none, complex_in, complex_out, 1, flags),
                      DFT) &&
           print_form(fftw_plan_guru64_r2r(0, NULL, 2, transpose, in, in, NULL, flags), OWN_ARRAYS);
}

bool print_forms(unsigned flags)
{
    return print_row_major(flags) && print_guru(flags);
}
