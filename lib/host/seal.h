/* Notices the usual ways in which a range of addresses loses its pages. */
#ifndef CLFFTW_HOST_SEAL_H
#define CLFFTW_HOST_SEAL_H

#include "core/error.h"
#include "host/regions.h"

/* The first and last whole pages of the range are locked in memory. What is mapped there after
 * they are unmapped is not, unless the program locks it. Pages between them are not watched, since
 * few users may lock that much. */
struct seal {
    char *pages[2];    /* NULL if the range has no whole page */
    bool we_locked[2]; /* rather than the program */
};

/* A runtime crashes if it is asked to pin anything else. */
bool clf_check_writable(struct region region, struct error *error);

bool clf_seal_set(struct seal *seal, struct region region, struct error *error);

bool clf_seal_is_intact(const struct seal *seal);

/* Also takes what is left of a broken seal. */
void clf_seal_remove(const struct seal *seal);

#endif
