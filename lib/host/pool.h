/* The workspaces that all plans share. The primary one is large enough for every live plan, so an
 * execute cannot run out of memory. Spares let executes overlap, and can be dropped at any time.
 * Thread-safe. Every reservation must name the same device. */
#ifndef CLFFTW_HOST_POOL_H
#define CLFFTW_HOST_POOL_H

#include "host/workspace.h"

#include <sys/queue.h>

/* What one plan needs of a workspace. The pool links it in, so it must not move. */
struct reservation {
    const struct device *device;
    struct sizes sizes;
    LIST_ENTRY(reservation) link;
};

/* Fails, naming the sizes, if the device could not hold them even when empty. */
bool clf_pool_check_sizes(const struct device *device, struct sizes sizes, struct error *error);

bool clf_pool_reserve(struct reservation *reservation, struct error *error);

/* The memory stays for later plans, until a trim. */
void clf_pool_cancel(struct reservation *reservation);

/* Takes an idle workspace, grows a spare, or waits. */
struct workspace *clf_pool_take(const struct reservation *reservation);

/* The workspace's queue must have nothing left to do. */
void clf_pool_give_back(struct workspace *workspace);

/* Drops the idle spares, and shrinks the primary to what is reserved. */
void clf_pool_shrink(void);

/* The same, but leaves a primary that holds at most a sixteenth of the device's memory, because
 * some programs clean up after every transform. */
void clf_pool_trim(void);

#endif
