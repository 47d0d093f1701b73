/* Keeps bytes under a key, in the files of a folder that many processes may share. It takes no
 * locks: a file appears whole, by a rename, and is checked whenever it is read. */
#ifndef CLFFTW_CL_DISK_CACHE_H
#define CLFFTW_CL_DISK_CACHE_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/stat.h>

/* The first digit of a file's name gives its shelf. Each is bounded by itself, so that making room
 * looks at few files. */
enum { SHELVES = 16, SHELF_BYTES = 16 << 20 };

/* `folder` is a descriptor. Release the result with free. NULL unless all is as it was stored. */
void *clf_disk_cache_load(int folder, const char *key, size_t *size);

/* Makes room by removing the files that were used least recently. */
bool clf_disk_cache_store(int folder, const char *key, const void *data, size_t size);

/* Whether a file's name is one that the cache gives. */
bool clf_disk_cache_owns(const char *name);

/* Whether a file is this user's, and nobody else can write to it. */
bool clf_is_private(const struct stat *status);

#endif
