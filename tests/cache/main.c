#include "../runner.h"
#include "suites.h"

#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static char first_match[PATH_MAX];

int count_files(const char *pattern)
{
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return 0;
    const int count = (int)found.gl_pathc;
    snprintf(first_match, sizeof first_match, "%s", found.gl_pathv[0]);
    globfree(&found);
    return count;
}

const char *only_file(const char *pattern)
{
    ck_assert_int_eq(count_files(pattern), 1);
    return first_match;
}

static void enter_empty_folder(void)
{
    char name[] = "XXXXXX";
    ck_assert(mkdtemp(name) && chdir(name) == 0);
    umask(0);
}

static int remove_file(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

int main(void)
{
    char scratch[] = "scratch-XXXXXX";
    if (!mkdtemp(scratch) || chdir(scratch) != 0) {
        perror("cannot make a scratch folder");
        return EXIT_FAILURE;
    }
    TCase *const cases[] = {file_tests(), kernel_tests(), NULL};
    const int status = run_cases("cache", cases, enter_empty_folder);
    const bool tidy = chdir("..") == 0 && nftw(scratch, remove_file, 8, FTW_DEPTH | FTW_PHYS) == 0;
    return tidy ? status : EXIT_FAILURE;
}
