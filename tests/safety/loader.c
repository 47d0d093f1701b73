/* Loads, runs and unloads the plugin that its argument names, twice, and lives on for a while. */
#include <dlfcn.h>
#include <err.h>
#include <unistd.h>

int main(int count, char **arguments)
{
    for (int round = 0; round < 2; round++) {
        void *plugin = dlopen(arguments[count - 1], RTLD_NOW | RTLD_LOCAL);
        if (!plugin)
            errx(1, "%s", dlerror());
        int (*live)(void) = NULL;
        *(void **)&live = dlsym(plugin, "live");
        if (live() || dlclose(plugin))
            return 1;
        usleep(20000);
    }
    return 0;
}
