/* What every execute function comes to. On failure they print the cause and abort. */
#ifndef CLFFTW_COMPAT_EXECUTE_H
#define CLFFTW_COMPAT_EXECUTE_H

#include "call.h"

/* Runs on the arrays that were given to the planner. */
void clf_execute(void *handle, enum precision precision);

/* The same on new arrays. The call's kind is FORWARD for a complex plan of either sign. */
void clf_execute_on(void *handle, const struct call *call);

#endif
