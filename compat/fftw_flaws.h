/* The layouts that the real FFTW accepts, but must not be given. */
#ifndef CLFFTW_COMPAT_FFTW_FLAWS_H
#define CLFFTW_COMPAT_FFTW_FLAWS_H

#include "core/problem.h"

/* Whether its result may be wrong. */
bool clf_fftw_miscomputes(const struct problem *problem);

/* Whether its result may be wrong, or its planner may crash. */
bool clf_fftw_mishandles(const struct problem *problem);

#endif
