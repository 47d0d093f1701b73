/* The clock, the process's limits, and the threads that the library starts. */
#ifndef CLFFTW_CORE_SYSTEM_H
#define CLFFTW_CORE_SYSTEM_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdint.h>

/* Seconds on a clock that never goes back. */
double clf_now(void);

/* In bytes, or UINT64_MAX for none: the lower of ulimit -v and -d, and ulimit -f. */
uint64_t clf_memory_limit(void);
uint64_t clf_file_limit(void);

/* Blocks every signal in this thread. Returns the mask to restore. */
sigset_t clf_block_signals(void);

/* A thread that never takes a signal meant for the program, with stack enough for a compiler. */
bool clf_start_thread(pthread_t *thread, void *(*work)(void *), void *data);

#endif
