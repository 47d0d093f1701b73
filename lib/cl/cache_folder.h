/* Where the kernel cache is. */
#ifndef CLFFTW_CL_CACHE_FOLDER_H
#define CLFFTW_CL_CACHE_FOLDER_H

#include <stdbool.h>

/* The folder that CLFFTW_CACHE_DIR names, or else the usual one if `by_default`. Release it with
 * free. NULL if there is none. */
char *clf_cache_folder_path(bool by_default, bool *is_named);

/* Opens that folder, and creates it if need be. Gives a descriptor to close, or -1 if no cache is
 * to be used. */
int clf_cache_folder_open(bool by_default);

#endif
