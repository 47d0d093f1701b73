/* The arguments of FFTW's functions, in a form that does not depend on the precision. */
#ifndef CLFFTW_COMPAT_CALL_H
#define CLFFTW_COMPAT_CALL_H

#include "core/problem.h"

/* What a planner or a new-array execute says about its arrays. */
struct call {
    enum precision precision;
    enum kind kind;
    bool split;
    void *arrays[ARRAY_COUNT]; /* NULL where the transform has no such array */
};

#endif
