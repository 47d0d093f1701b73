/* When this process may call OpenCL. A runtime's threads do not survive a fork, and its compiler
 * does not survive the start of exit. Thread-safe. */
#ifndef CLFFTW_CL_LIFETIME_H
#define CLFFTW_CL_LIFETIME_H

#include "core/error.h"

/* Whether this process was forked from one that had started OpenCL. It must make no OpenCL call,
 * and take no lock of a device or its plans, which another thread may have held at the fork. */
bool clf_opencl_is_inherited(void);

/* Fails with the cause if it is. */
bool clf_opencl_is_ours(struct error *error);

/* Whether it is too late to start a runtime or to compile. For other threads that is from the call
 * to exit, and for its handlers from the runtime's destructors. Kernels that exist can be tried. */
bool clf_opencl_is_ending(void);

/* Whether this thread runs exit's handlers. One that works for it says so with the second. */
bool clf_opencl_serves_exit(void);
void clf_opencl_serve_exit(void);

/* If not, objects are left to end with the process. */
bool clf_opencl_can_release(void);

/* Has exit stop here before it runs the destructors that exist so far. From the first call, OpenCL
 * counts as started. */
void clf_opencl_watch_exit(void);

/* Surround the use of OpenCL, so that exit waits for it. They nest. */
void clf_opencl_enter(void);
void clf_opencl_leave(void);

#endif
