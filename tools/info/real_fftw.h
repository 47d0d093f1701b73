/* The FFTW that takes the plans which the device does not. */
#ifndef CLFFTW_INFO_REAL_FFTW_H
#define CLFFTW_INFO_REAL_FFTW_H

void print_real_fftw(void);

#endif
