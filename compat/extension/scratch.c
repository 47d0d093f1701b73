/* Each use waits for the one before. Older ones are kept too, because a use that fails does so
 * without waiting for them. */
#include "scratch.h"

#include "cl/status.h"

#include <stdlib.h>

struct use {
    cl_event end;
    TAILQ_ENTRY(use) link;
    cl_event waits[];
};

void clf_scratch_init(struct own_scratch *scratch)
{
    pthread_mutex_init(&scratch->lock, NULL);
    TAILQ_INIT(&scratch->uses);
}

static void forget(struct own_scratch *scratch, struct use *use)
{
    TAILQ_REMOVE(&scratch->uses, use, link);
    clReleaseEvent(use->end);
    free(use);
}

void clf_scratch_release(struct own_scratch *scratch)
{
    for (struct use *use = TAILQ_FIRST(&scratch->uses), *next; use; use = next) {
        next = TAILQ_NEXT(use, link);
        forget(scratch, use);
    }
    if (scratch->buffer)
        clReleaseMemObject(scratch->buffer);
    pthread_mutex_destroy(&scratch->lock);
}

/* In doubt it is not, which only costs a wait. */
static bool is_over(const struct use *use)
{
    cl_int state = CL_RUNNING;
    clGetEventInfo(use->end, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state <= CL_COMPLETE;
}

static const struct use *last_unfinished(struct own_scratch *scratch)
{
    struct use *use, *other;
    for (use = TAILQ_FIRST(&scratch->uses); use && is_over(use); use = other) {
        other = TAILQ_NEXT(use, link);
        forget(scratch, use);
    }
    for (use = use ? TAILQ_LAST(&scratch->uses, uses) : NULL; use && is_over(use); use = other) {
        other = TAILQ_PREV(use, uses, link);
        forget(scratch, use);
    }
    return use;
}

static void wait_also_for(const struct use *before, struct order *order, cl_event *waits)
{
    for (cl_uint i = 0; i < order->wait_count; i++)
        waits[i] = order->waits[i];
    if (before)
        waits[order->wait_count++] = before->end;
    order->waits = waits;
}

/* Another queue may wait for an event only once its own is flushed. */
bool clf_scratch_enqueue(struct own_scratch *scratch, struct plan *plan, cl_command_queue queue,
                         const struct place places[ARRAY_COUNT], struct order *order,
                         struct error *error)
{
    struct use *use = malloc(sizeof *use + ((size_t)order->wait_count + 1) * sizeof(cl_event));
    if (!use)
        return clf_fail(error, "out of memory");
    order->wants_end = true;
    pthread_mutex_lock(&scratch->lock);
    wait_also_for(last_unfinished(scratch), order, use->waits);
    const bool enqueued = clf_plan_enqueue_in_order(plan, queue, places, order, error);
    if (!order->end && order->waits != use->waits) /* some passes went before one failed */
        clEnqueueMarkerWithWaitList(queue, 0, NULL, &order->end);
    const cl_int flushed = clFlush(queue);
    use->end = order->end;
    if (use->end) {
        clRetainEvent(use->end);
        TAILQ_INSERT_TAIL(&scratch->uses, use, link);
    } else {
        free(use);
    }
    pthread_mutex_unlock(&scratch->lock);
    return enqueued && clf_cl_check(flushed, "flushing the queue", error);
}
