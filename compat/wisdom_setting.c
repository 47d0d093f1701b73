#include "wisdom_setting.h"

#include "core/environment.h"
#include "forks.h"

#include <pthread.h>
#include <stdlib.h>

static struct wisdom standing[DOUBLE + 1];

static void load(void)
{
    char *path = clf_path_setting("CLFFTW_WISDOM");
    struct error error;
    if (path && !clf_wisdom_read_file(path, standing, &error))
        fprintf(stderr, "clfftw: cannot read CLFFTW_WISDOM, %s: %s\n", path, error.text);
    free(path);
}

const struct wisdom *clf_standing_wisdom(enum precision precision)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    clf_hold_forks();
    pthread_once(&once, load);
    clf_release_forks();
    return &standing[precision];
}
