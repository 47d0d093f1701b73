/* A file holds a checksum of the data, the key with its terminator, and the data. */
#include "cl/disk_cache.h"

#include "core/hash.h"
#include "core/system.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

/* A name is the key's hash and a suffix. Files with other names are never touched. */
#define FINISHED ".kernel"
#define UNFINISHED ".kernel-part"
enum { HASH_DIGITS = 16, NAME_BYTES = 32 };

/* No writer takes this long, so an unfinished file of this age is from one that was killed. */
enum { ABANDONED_SECONDS = 600 };

static void make_name(char name[NAME_BYTES], uint64_t number, const char *suffix)
{
    snprintf(name, NAME_BYTES, "%0*" PRIx64 "%s", HASH_DIGITS, number, suffix);
}

static bool is_named(const char *name, const char *suffix)
{
    return strspn(name, "0123456789abcdef") == HASH_DIGITS &&
           strcmp(name + HASH_DIGITS, suffix) == 0;
}

bool clf_disk_cache_owns(const char *name)
{
    return is_named(name, FINISHED) || is_named(name, UNFINISHED);
}

bool clf_is_private(const struct stat *status)
{
    return status->st_uid == geteuid() && !(status->st_mode & (S_IWGRP | S_IWOTH));
}

/* Loading. */

static void *read_entry(int file, const char *key, size_t *size)
{
    uint64_t checksum = 0;
    const size_t key_size = strlen(key) + 1;
    struct stat status;
    if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || !clf_is_private(&status) ||
        status.st_size > SHELF_BYTES || (size_t)status.st_size <= sizeof checksum + key_size)
        return NULL;
    *size = (size_t)status.st_size - sizeof checksum - key_size;
    char *data = malloc(*size + key_size);
    if (!data)
        return NULL;
    char *stored_key = data + *size;
    const struct iovec parts[] = {
        {&checksum, sizeof checksum}, {stored_key, key_size}, {data, *size}};
    if (readv(file, parts, 3) == status.st_size && memcmp(stored_key, key, key_size) == 0 &&
        hash_bytes(data, *size) == checksum)
        return data;
    free(data);
    return NULL;
}

void *clf_disk_cache_load(int folder, const char *key, size_t *size)
{
    char name[NAME_BYTES];
    make_name(name, hash_bytes(key, strlen(key)), FINISHED);
    const int file = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (file < 0)
        return NULL;
    void *data = read_entry(file, key, size);
    if (data)
        futimens(file, NULL); /* marks it as used */
    close(file);
    return data;
}

/* Making room. */

struct survey {
    size_t bytes;
    time_t oldest_time;
    char oldest[NAME_BYTES];
};

/* Also removes abandoned files, of every shelf. */
static struct survey survey_shelf(DIR *listing, char shelf)
{
    struct survey survey = {0};
    rewinddir(listing);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name = entry->d_name;
        const bool is_unfinished = is_named(name, UNFINISHED);
        struct stat status;
        if (!(is_unfinished || (*name == shelf && is_named(name, FINISHED))) ||
            fstatat(dirfd(listing), name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
            S_ISDIR(status.st_mode))
            continue;
        if (is_unfinished) {
            if (status.st_mtime < time(NULL) - ABANDONED_SECONDS)
                unlinkat(dirfd(listing), name, 0);
            continue;
        }
        survey.bytes += (size_t)status.st_size;
        if (!*survey.oldest || status.st_mtime < survey.oldest_time) {
            survey.oldest_time = status.st_mtime;
            memcpy(survey.oldest, name, HASH_DIGITS + sizeof FINISHED);
        }
    }
    return survey;
}

static bool make_room(int folder, char shelf, size_t bytes)
{
    const int copy = openat(folder, ".", O_RDONLY | O_CLOEXEC);
    DIR *listing = copy >= 0 ? fdopendir(copy) : NULL;
    if (!listing) {
        if (copy >= 0)
            close(copy);
        return false;
    }
    bool fits;
    struct survey survey;
    do {
        survey = survey_shelf(listing, shelf);
        fits = survey.bytes + bytes <= SHELF_BYTES;
    } while (!fits && unlinkat(folder, survey.oldest, 0) == 0);
    closedir(listing);
    return fits;
}

/* Storing. */

/* Passing the process's limit would raise SIGXFSZ. */
static bool may_write(size_t bytes)
{
    return bytes <= SHELF_BYTES && bytes <= clf_file_limit();
}

/* Writers that chance on one number do no harm, since only the first can create the file. */
static uint64_t number_of_this_write(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)gettid() << 32 | (uint64_t)now.tv_nsec;
}

bool clf_disk_cache_store(int folder, const char *key, const void *data, size_t size)
{
    uint64_t checksum = hash_bytes(data, size);
    const size_t key_size = strlen(key) + 1, bytes = sizeof checksum + key_size + size;
    const struct iovec parts[] = {
        {&checksum, sizeof checksum}, {(void *)key, key_size}, {(void *)data, size}};
    char name[NAME_BYTES], draft[NAME_BYTES];
    make_name(name, hash_bytes(key, strlen(key)), FINISHED);
    make_name(draft, number_of_this_write(), UNFINISHED);
    if (!may_write(bytes) || !make_room(folder, *name, bytes))
        return false;
    const int file =
        openat(folder, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return false;
    const bool written = writev(file, parts, 3) == (ssize_t)bytes;
    if (close(file) == 0 && written && renameat(folder, draft, folder, name) == 0)
        return true;
    unlinkat(folder, draft, 0);
    return false;
}
