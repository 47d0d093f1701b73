#include "library.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

void *library_open(const char *const names[], struct error *error)
{
    for (int i = 0; names[i]; i++) {
        /* FFTW and cuFFTW define the same names and call them. RTLD_LOCAL keeps each to its own,
         * as long as this program exports none. */
        void *library = dlopen(names[i], RTLD_NOW | RTLD_LOCAL);
        if (library)
            return library;
        if (i == 0)
            clf_fail(error, "%s", dlerror());
    }
    return NULL;
}

bool library_bind(void *library, const char *prefix, const char *name, void *function,
                  struct error *error)
{
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%s%s", prefix, name);
    void *address = dlsym(library, symbol);
    memcpy(function, &address, sizeof address);
    return address || clf_fail(error, "%s", dlerror());
}
