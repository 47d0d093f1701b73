/* Plans one problem as a program would, for the wisdom that it leaves. */
#ifndef CLFFTW_WISDOM_TUNE_H
#define CLFFTW_WISDOM_TUNE_H

#include "syntax.h"

/* Gives where the plan would run, or prints the cause and gives NULL. */
const char *tune(const struct request *request, enum precision precision, unsigned flags);

#endif
