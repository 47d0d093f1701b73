/* The clock, and signal masks for the threads that the library starts. */
#ifndef CLFFTW_CORE_SYSTEM_H
#define CLFFTW_CORE_SYSTEM_H

#include <signal.h>

/* Seconds on a clock that never goes back. */
double clf_now(void);

/* Blocks every signal in this thread, so that threads it starts never take one meant for the
 * program. Returns the mask to restore. */
sigset_t clf_block_signals(void);

#endif
