/* The filter that convolutions are timed with: the input, plus half of it one step back on every
 * axis. Its spectrum and its result take O(N) time and no FFT. A c2c job stands for a complex
 * convolution, and an r2c job for a real one. */
#ifndef CLFFTW_BENCH_ECHO_H
#define CLFFTW_BENCH_ECHO_H

#include "storage.h"

bool echo_supports(const struct job *job);

/* A new array that holds the spectrum times `scale`. NULL after a failure. */
void *echo_spectrum(const struct job *job, double scale, const struct storage *storage,
                    struct error *error);

bool echo_is_right(const struct job *job, const void *input, const void *output);

#endif
