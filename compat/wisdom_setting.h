/* CLFFTW_WISDOM: a file that is read on first need, and then holds for the life of the process. */
#ifndef CLFFTW_COMPAT_WISDOM_SETTING_H
#define CLFFTW_COMPAT_WISDOM_SETTING_H

#include "wisdom_text.h"

/* Empty if there is no such setting. Thread-safe. */
const struct wisdom *clf_standing_wisdom(enum precision precision);

#endif
