/* Peers are loaded at run time, so that none is needed to build. */
#ifndef CLFFTW_BENCH_LIBRARY_H
#define CLFFTW_BENCH_LIBRARY_H

#include "core/error.h"

/* Opens the first of a NULL-ended list of names that loads. It stays open. */
void *library_open(const char *const names[], struct error *error);

/* Sets the function pointer at `function` to the symbol named `prefix` + `name`. */
bool library_bind(void *library, const char *prefix, const char *name, void *function,
                  struct error *error);

#endif
