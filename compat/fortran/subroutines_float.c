/* The sfftw_ subroutines. */
#define API(name) fftwf_##name
#define FORTRAN(name) sfftw_##name
typedef float real;

#include "subroutines.h"
