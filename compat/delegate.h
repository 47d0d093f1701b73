/* The real FFTW's planner, kept in the state that the program asked for, whenever it is loaded.
 * Each precision has its own. Thread-safe. */
#ifndef CLFFTW_COMPAT_DELEGATE_H
#define CLFFTW_COMPAT_DELEGATE_H

#include "fftw_library.h"

/* NULL if there is no FFTW. Only the functions that execute or inspect a plan may be called
 * without the lock. */
const struct fftw_core *clf_delegate(enum precision precision, enum loading loading,
                                     struct error *error);

void clf_delegate_lock(enum precision precision);
void clf_delegate_unlock(enum precision precision);

/* Whether this process was forked from one where FFTW had made a plan with threads. Such a plan
 * would wait for workers that are gone, so FFTW is kept to one thread. Only a fork changes it. */
extern __attribute__((visibility("hidden"))) bool clf_fftw_threads_are_lost;

/* With the lock, just before planning. Returns whether the plan may have threads. */
bool clf_delegate_ready_threads(enum precision precision);

/* The threads that FFTW would run a new plan on: 1 if it has no threads library. */
int clf_delegate_usable_threads(enum precision precision);

/* In seconds, as the program set it. Negative for none. */
double clf_delegate_time_limit(enum precision precision);

/* These stand for FFTW's functions of the same names, with or without an FFTW to pass them to. */
void clf_delegate_init_threads(enum precision precision);
void clf_delegate_plan_with_nthreads(enum precision precision, int count);
int clf_delegate_planner_nthreads(enum precision precision);
void clf_delegate_cleanup_threads(enum precision precision);
void clf_delegate_make_planner_thread_safe(enum precision precision);
void clf_delegate_threads_set_callback(enum precision precision, parallel_loop *loop, void *data);
void clf_delegate_set_timelimit(enum precision precision, double seconds);
void clf_delegate_forget_wisdom(enum precision precision);
void clf_delegate_cleanup(enum precision precision);

#endif
