#include "cl/cache_folder.h"

#include "cl/disk_cache.h"
#include "core/environment.h"
#include "core/error.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Release with free. The XDG specification has relative paths ignored. */
static char *path_under(const char *variable, const char *rest)
{
    const char *base = secure_getenv(variable);
    char *path;
    return base && *base == '/' && asprintf(&path, "%s/%s", base, rest) >= 0 ? path : NULL;
}

static char *usual_path(void)
{
    char *path = path_under("XDG_CACHE_HOME", "clfftw");
    return path ? path : path_under("HOME", ".cache/clfftw");
}

static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
}

static int open_private(char *path, struct error *error)
{
    if (access(path, F_OK) != 0)
        make_folders(path);
    const int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct stat status;
    if (folder < 0) {
        clf_fail(error, "%s", errno == ENOENT ? "the folder cannot be created" : strerror(errno));
        return -1;
    }
    if (fstat(folder, &status) == 0 && clf_is_private(&status))
        return folder;
    close(folder);
    clf_fail(error, "the folder is another user's, or others can write to it");
    return -1;
}

/* Having no cache is normal, but a user who names one should hear that it is not in use. */
static int open_or_explain(char *path, bool is_named)
{
    static atomic_flag warned = ATOMIC_FLAG_INIT;
    struct error error;
    const int folder = open_private(path, &error);
    if (folder >= 0)
        return folder;
    if (is_named && !atomic_flag_test_and_set(&warned))
        fprintf(stderr, "clfftw: not using CLFFTW_CACHE_DIR, %s: %s\n", path, error.text);
    else
        clf_log("no kernel cache in %s: %s", path, error.text);
    return -1;
}

char *clf_cache_folder_path(bool by_default, bool *is_named)
{
    char *path = clf_path_setting("CLFFTW_CACHE_DIR");
    *is_named = path != NULL;
    if (!path)
        return by_default ? usual_path() : NULL;
    if (!clf_means_off(path))
        return path;
    free(path);
    return NULL;
}

int clf_cache_folder_open(bool by_default)
{
    bool is_named;
    char *path = clf_cache_folder_path(by_default, &is_named);
    const int folder = path ? open_or_explain(path, is_named) : -1;
    free(path);
    return folder;
}
