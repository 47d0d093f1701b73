/* A plan's own scratch, which enqueues use in turn. */
#ifndef CLFFTW_COMPAT_EXTENSION_SCRATCH_H
#define CLFFTW_COMPAT_EXTENSION_SCRATCH_H

#include "cl/plan.h"

#include <sys/queue.h>

struct own_scratch {
    cl_mem buffer; /* or NULL */
    pthread_mutex_t lock;
    TAILQ_HEAD(uses, use) uses; /* that may be unfinished, oldest first */
};

void clf_scratch_init(struct own_scratch *scratch);

void clf_scratch_release(struct own_scratch *scratch);

/* As clf_plan_enqueue_in_order, and after the scratch's earlier uses. */
bool clf_scratch_enqueue(struct own_scratch *scratch, struct plan *plan, cl_command_queue queue,
                         const struct place places[ARRAY_COUNT], struct order *order,
                         struct error *error);

#endif
