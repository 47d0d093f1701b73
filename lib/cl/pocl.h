/* What PoCL needs of the process to make a kernel for a CPU. It compiles into files, runs `ld`,
 * waits for it, and loads the result from a thread of its own. If any of that fails, it ends the
 * process or hangs. */
#ifndef CLFFTW_CL_POCL_H
#define CLFFTW_CL_POCL_H

#include "core/error.h"

/* Whether this thread is inside dlopen, as a plugin's constructors are, so that no other thread
 * can load anything. It takes up to a second to find that it is. */
bool clf_probe_inside_dlopen(void);

/* Fails with the cause if a kernel could not be made now. It goes by the latest probe. */
bool clf_check_pocl(struct error *error);

#endif
