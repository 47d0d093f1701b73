/* The input is the data of an entry in the disk cache, the damage to its file, and a whole file. */
#include "cl/disk_cache.h"
#include "fuzz.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define KEY "key"

static char folder_path[] = "fuzz-cache-XXXXXX", file_path[PATH_MAX];
static int folder = -1;

static void remove_folder(void)
{
    unlink(file_path);
    rmdir(folder_path);
}

static void store(const void *data, size_t size)
{
    const bool stored = clf_disk_cache_store(folder, KEY, data, size);
    assert(stored);
}

static void make_folder(void)
{
    const char *made = mkdtemp(folder_path);
    assert(made);
    folder = open(folder_path, O_RDONLY | O_DIRECTORY);
    atexit(remove_folder);
    store("", 1);
    glob_t found;
    snprintf(file_path, sizeof file_path, "%s/*", folder_path);
    const int status = glob(file_path, 0, NULL, &found);
    assert(status == 0 && found.gl_pathc == 1);
    snprintf(file_path, sizeof file_path, "%s", found.gl_pathv[0]);
    globfree(&found);
}

/* Whether there is an entry. If so, it must be this. */
static bool loads(const void *expected, size_t expected_size)
{
    size_t size = 0;
    void *data = clf_disk_cache_load(folder, KEY, &size);
    const bool found = data != NULL;
    assert(!found || (size == expected_size && memcmp(data, expected, size) == 0));
    free(data);
    return found;
}

static void write_file(const void *data, size_t size)
{
    const int file = open(file_path, O_WRONLY);
    const bool written = write(file, data, size) == (ssize_t)size && !ftruncate(file, (off_t)size);
    assert(written);
    close(file);
}

/* The first two bytes give a place, and the third the bits to flip there, or 0 to end the file. */
static void check_damage(const uint8_t *data, size_t size)
{
    static uint8_t bytes[1 << 16];
    const int file = open(file_path, O_RDONLY);
    const ssize_t length = read(file, bytes, sizeof bytes);
    close(file);
    assert(length > 0);
    const size_t at = (size_t)(data[0] << 8 | data[1]) % (size_t)length;
    bytes[at] ^= data[2];
    write_file(bytes, data[2] ? (size_t)length : at);
    const bool found = loads(data, size);
    assert(!found);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (folder < 0)
        make_folder();
    const size_t header = sizeof(uint64_t) + sizeof KEY;
    write_file(data, size);
    const bool is_entry = size > header ? loads(data + header, size - header) : loads("", 0);
    assert(!is_entry || (size > header && memcmp(data + sizeof(uint64_t), KEY, sizeof KEY) == 0));
    if (size < 3)
        return 0;
    store(data, size);
    const bool found = loads(data, size);
    assert(found);
    check_damage(data, size);
    return 0;
}
