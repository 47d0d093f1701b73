/* Why an execute failed, and what it had done to the caller's memory by then. */
#ifndef CLFFTW_HOST_FAILURE_H
#define CLFFTW_HOST_FAILURE_H

#include "core/error.h"

enum damage {
    UNTOUCHED,
    OUTPUT_WRITTEN, /* in place, that is the input too */
    STILL_WRITING,  /* perhaps: the device could not be waited for */
};

struct failure {
    enum damage damage; /* starts as UNTOUCHED, and is raised by an execute that succeeds too */
    struct error error;
};

static inline void note_damage(struct failure *failure, enum damage damage)
{
    if (failure->damage < damage)
        failure->damage = damage;
}

#endif
