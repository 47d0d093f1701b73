/* Catches a device that miscompiles kernels, by running a plan on a few impulses. */
#ifndef CLFFTW_CL_KNOWN_ANSWER_H
#define CLFFTW_CL_KNOWN_ANSWER_H

#include "cl/plan.h"

enum verdict { RIGHT, WRONG, UNTRIED };

/* Whether the answer is known, and the arrays are small enough for the check to be cheap. */
bool clf_has_known_answer(const struct problem *problem);

/* For such a problem. It is UNTRIED if an OpenCL call fails. That sets the cause. */
enum verdict clf_check_answer(const struct device *device, const struct problem *problem,
                              struct plan *plan, struct error *error);

#endif
