/* The dfftw_ subroutines. */
#define API(name) fftw_##name
#define FORTRAN(name) dfftw_##name
typedef double real;

#include "subroutines.h"
