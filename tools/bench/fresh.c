#include "fresh.h"

#include <err.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16 };

static struct path join(const char *folder, const char *name)
{
    struct path path;
    if (snprintf(path.text, sizeof path.text, "%s/%s", folder, name) >= (int)sizeof path.text)
        errx(EXIT_FAILURE, "TMPDIR is too long");
    return path;
}

struct path fresh_folder_entry(const struct path *folder, const char *name)
{
    return join(folder->text, name);
}

struct path fresh_folder_create(void)
{
    static const char *const caches[] = {"CLFFTW_CACHE_DIR", "POCL_CACHE_DIR", "CUDA_CACHE_PATH",
                                         "XDG_CACHE_HOME"};
    const char *parent = getenv("TMPDIR");
    struct path folder = join(parent && *parent ? parent : P_tmpdir, "clfftw-bench.XXXXXX");
    if (!mkdtemp(folder.text))
        err(EXIT_FAILURE, "cannot create %s", folder.text);
    for (size_t i = 0; i < sizeof caches / sizeof *caches; i++)
        setenv(caches[i], fresh_folder_entry(&folder, caches[i]).text, 1);
    unsetenv("CLFFTW_WISDOM");
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void fresh_folder_remove(const struct path *folder)
{
    if (nftw(folder->text, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) != 0)
        warn("cannot remove %s", folder->text);
}

bool fresh_process(void (*work)(void *data), void *data, size_t bytes, struct error *error)
{
    void *shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        err(EXIT_FAILURE, "cannot share memory");
    memcpy(shared, data, bytes);
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0) {
        work(shared);
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0)
        err(EXIT_FAILURE, "cannot run a process");
    memcpy(data, shared, bytes);
    munmap(shared, bytes);
    if (WIFSIGNALED(status))
        return clf_fail(error, "its process died: %s", strsignal(WTERMSIG(status)));
    return status == 0 || clf_fail(error, "its process exited with %d", WEXITSTATUS(status));
}
