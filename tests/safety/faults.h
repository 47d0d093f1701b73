/* Makes each OpenCL call and each allocation of the library fail in turn. A point of failure is a
 * call stack and a count of its repeats, so a loop costs a few rounds however long it runs. */
#ifndef CLFFTW_SAFETY_FAULTS_H
#define CLFFTW_SAFETY_FAULTS_H

#include <stdbool.h>

enum fault_kind {
    ONE_FAULT,
    LASTING_FAULT, /* every later call of the same sort, to OpenCL or for memory, fails too */
};

/* Starts a sweep over the first `repeats` calls from each stack. Forked children share it. */
void faults_begin(enum fault_kind kind, int repeats);

/* Between these, the first point that has not failed yet does. The second returns the name of its
 * function, or NULL if the sweep is over. */
void faults_arm(void);
const char *faults_disarm(void);

/* For the layer. */
bool faults_are_armed(void);
bool fault_strikes(const char *function);

#endif
