/* The layouts that the real FFTW accepts, but must not be given. */
#ifndef CLFFTW_COMPAT_FFTW_FLAWS_H
#define CLFFTW_COMPAT_FFTW_FLAWS_H

#include "core/problem.h"

/* For a problem that is not empty. */
bool clf_fftw_mishandles(const struct problem *problem);

#endif
