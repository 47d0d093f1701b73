/* Has no FFTW until it loads the plugin that its first argument names, as an interpreter does. */
#include <dlfcn.h>
#include <err.h>
#include <stddef.h>

int main(int count, char **arguments)
{
    void *plugin = dlopen(arguments[1], RTLD_NOW | RTLD_LOCAL);
    if (!plugin)
        errx(1, "%s", dlerror());
    int (*guest_main)(int, char **) = NULL;
    *(void **)&guest_main = dlsym(plugin, "guest_main");
    const int status = guest_main(count - 1, arguments + 1);
    dlclose(plugin);
    return status;
}
