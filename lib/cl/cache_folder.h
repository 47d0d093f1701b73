/* Where the kernel cache is. */
#ifndef CLFFTW_CL_CACHE_FOLDER_H
#define CLFFTW_CL_CACHE_FOLDER_H

#include <stdbool.h>

/* Opens the folder that CLFFTW_CACHE_DIR names, or else the usual one if `by_default`, and creates
 * it if need be. Gives a descriptor to close, or -1 if no cache is to be used. */
int clf_cache_folder_open(bool by_default);

#endif
