/* What PoCL needs of the process when it first launches a kernel on a CPU. It runs `ld`, waits for
 * it, and loads the result from a thread of its own. If any of that fails, it aborts or hangs. */
#ifndef CLFFTW_CL_LINKER_H
#define CLFFTW_CL_LINKER_H

#include "core/error.h"

/* Whether this thread is inside dlopen, as a plugin's constructors are, so that no other thread
 * can load anything. It takes up to a second to find that it is. */
bool clf_probe_inside_dlopen(void);

/* Fails with the cause if a kernel could not be linked now. It goes by the latest probe. */
bool clf_check_linker(struct error *error);

#endif
