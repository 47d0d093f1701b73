/* An FFTW program that knows nothing of libclfftw, for the tests to preload it into. */
#ifndef CLFFTW_TESTS_COMPAT_GUEST_H
#define CLFFTW_TESTS_COMPAT_GUEST_H

#include <stdbool.h>

/* Does what each argument names, in turn, and returns an exit status. */
int guest_main(int count, char **arguments);

/* Plans small transforms of every form, and prints each plan and a hash of what it computes. */
bool print_forms(unsigned flags);

#endif
