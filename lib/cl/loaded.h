/* What the list of the process's libraries tells about OpenCL's runtimes. */
#ifndef CLFFTW_CL_LOADED_H
#define CLFFTW_CL_LOADED_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

bool clf_object_holds(const struct dl_phdr_info *object, uintptr_t address);

/* Whether one of the usual runtimes is loaded, as the first OpenCL call of a process does. */
bool clf_runtime_is_loaded(void);

/* Whether code is surely the program's: loaded ahead of such a runtime, and no compiler. */
bool clf_is_programs_code(uintptr_t address);

#endif
