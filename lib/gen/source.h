/* A kernel's description to its OpenCL C text. Pure: no OpenCL. */
#ifndef CLFFTW_GEN_SOURCE_H
#define CLFFTW_GEN_SOURCE_H

#include "core/pass.h"

#define KERNEL_NAME "pass"

/* The order of every kernel's arguments. */
enum argument {
    ARGUMENT_ARRAYS = 0, /* by side, then by part */
    ARGUMENT_TABLES = 4, /* by slot */
    ARGUMENT_GEOMETRY = ARGUMENT_TABLES + SLOT_COUNT,
};

/* Release with free. NULL if memory is short. */
char *clf_generate(const struct kernel *kernel);

#endif
