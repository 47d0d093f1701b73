#include "cache.h"

#include "cl/binaries.h"
#include "cl/cache_folder.h"
#include "cl/disk_cache.h"

#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The name of the next file that is the cache's, or NULL. */
static const char *next_file(DIR *folder, struct stat *status)
{
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (clf_disk_cache_owns(entry->d_name) &&
            fstatat(dirfd(folder), entry->d_name, status, AT_SYMLINK_NOFOLLOW) == 0 &&
            !S_ISDIR(status->st_mode))
            return entry->d_name;
    return NULL;
}

static void print_contents(DIR *folder)
{
    struct stat status;
    if (fstat(dirfd(folder), &status) != 0 || !clf_is_private(&status)) {
        puts("not used, since it is another user's, or others can write to it");
        return;
    }
    int count = 0;
    double bytes = 0;
    for (; next_file(folder, &status); count++)
        bytes += (double)status.st_size;
    printf("%d kernel%s, %.1f MiB\n", count, count == 1 ? "" : "s", bytes / (1 << 20));
}

static void print_folder(const char *path)
{
    printf("  %s: ", path);
    DIR *folder = opendir(path);
    if (!folder) {
        puts(errno == ENOENT ? "not created yet" : strerror(errno));
        return;
    }
    print_contents(folder);
    closedir(folder);
}

static const char *why_there_is_none(bool is_named)
{
    return is_named ? "CLFFTW_CACHE_DIR turns it off" : "neither HOME nor XDG_CACHE_HOME is set";
}

void print_cache(const struct device *device)
{
    bool is_named;
    char *path = clf_cache_folder_path(true, &is_named);
    puts("\nKernel cache");
    if (path)
        print_folder(path);
    else
        printf("  none: %s\n", why_there_is_none(is_named));
    if (path && !is_named && device && !clf_binaries_kept_by_default(device))
        puts("  PoCL has its own, so it uses this one only if CLFFTW_CACHE_DIR names it.");
    free(path);
}

static bool clear_folder(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder && errno != ENOENT) {
        warn("cannot read %s", path);
        return false;
    }
    int removed = 0, kept = 0;
    struct stat status;
    for (const char *name; folder && (name = next_file(folder, &status));) {
        if (unlinkat(dirfd(folder), name, 0) == 0 || errno == ENOENT)
            removed++;
        else if (kept++ == 0)
            warn("cannot remove %s/%s", path, name);
    }
    if (folder)
        closedir(folder);
    printf("Removed %d kernel%s from %s\n", removed, removed == 1 ? "" : "s", path);
    return kept == 0;
}

bool clear_cache(void)
{
    bool is_named;
    char *path = clf_cache_folder_path(true, &is_named);
    if (!path)
        printf("There is no kernel cache: %s\n", why_there_is_none(is_named));
    const bool is_empty = !path || clear_folder(path);
    puts("A driver's own cache stays: PoCL's is ~/.cache/pocl, and NVIDIA's ~/.nv/ComputeCache.");
    free(path);
    return is_empty;
}
