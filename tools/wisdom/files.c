#include "files.h"

#include "wisdom.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

void load_wisdom(const char *path, bool precisions[DOUBLE + 1])
{
    struct wisdom both[DOUBLE + 1] = {0};
    struct error error;
    bool valid = clf_wisdom_read_file(path, both, &error);
    for (enum precision precision = SINGLE; precision <= DOUBLE; precision++) {
        struct wisdom *wisdom = &both[precision];
        precisions[precision] |= wisdom->ours.entries || wisdom->fftw.entries;
        valid = valid && clf_wisdom_adopt(precision, wisdom, &error);
        clf_wisdom_clear(wisdom);
    }
    if (!valid)
        errx(EXIT_FAILURE, "cannot read %s: %s", path, error.text);
}

static bool write_precision(FILE *file, enum precision precision)
{
    char *text = clf_wisdom_export(precision);
    const bool written = text && fputs(text, file) != EOF;
    free(text);
    return written;
}

static bool write_wisdom(FILE *file, const bool precisions[DOUBLE + 1])
{
    return (!precisions[DOUBLE] || write_precision(file, DOUBLE)) &&
           (!precisions[SINGLE] || write_precision(file, SINGLE)) && fflush(file) == 0;
}

static mode_t mode_for(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0)
        return status.st_mode & ACCESSPERMS;
    const mode_t mask = umask(S_IRWXG | S_IRWXO);
    umask(mask);
    return DEFFILEMODE & ~mask;
}

/* `target` is what `path` leads to. */
static void replace(const char *path, const char *target, const bool precisions[DOUBLE + 1])
{
    char *draft;
    if ((access(target, F_OK) == 0 && access(target, W_OK) != 0) ||
        asprintf(&draft, "%s.XXXXXX", target) < 0)
        err(EXIT_FAILURE, "cannot write %s", path);
    const int descriptor = mkstemp(draft);
    if (descriptor < 0)
        err(EXIT_FAILURE, "cannot write %s", path);
    FILE *file = fdopen(descriptor, "w");
    if (!file || fchmod(descriptor, mode_for(target)) != 0 || !write_wisdom(file, precisions) ||
        fsync(descriptor) != 0 || fclose(file) != 0 || rename(draft, target) != 0) {
        const int cause = errno;
        unlink(draft);
        errx(EXIT_FAILURE, "cannot write %s: %s", path, strerror(cause));
    }
    free(draft);
}

/* A lock on the file would be lost as it is replaced. Returns a descriptor to close. */
static int lock_folder_of(const char *target)
{
    const int folder = open(dirname(strdupa(target)), O_RDONLY | O_CLOEXEC);
    flock(folder, LOCK_EX);
    return folder;
}

void merge_wisdom(const char *path, const char *const others[], size_t count,
                  bool precisions[DOUBLE + 1])
{
    char *resolved = realpath(path, NULL); /* so that a symbolic link stays one */
    const char *target = resolved ? resolved : path;
    const int lock = lock_folder_of(target);
    if (access(target, F_OK) == 0)
        load_wisdom(path, precisions);
    for (size_t i = 0; i < count; i++)
        load_wisdom(others[i], precisions);
    replace(path, target, precisions);
    close(lock);
    free(resolved);
}

void print_wisdom(const char *path, const bool precisions[DOUBLE + 1])
{
    if ((path && !freopen(path, "w", stdout)) || !write_wisdom(stdout, precisions))
        err(EXIT_FAILURE, "cannot write %s", path ? path : "to standard output");
}
