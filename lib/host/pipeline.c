/* Each slice takes the next lane: an in-order queue, with its own part of the device buffers, that
 * carries the slice's upload, kernels and download. Lanes overlap each other, so the bus works in
 * both directions at once. The crew copies one chunk while this thread enqueues the one before. */
#include "host/pipeline.h"

#include "cl/status.h"
#include "host/pins.h"
#include "host/transfer.h"

struct pipeline {
    struct plan *const *plans;
    const struct staging *staging;
    const struct workspace *workspace;
    struct transfer up, down;
    bool outer_is_done;
    struct copy copies[2];
    struct copy *current, *next;
    struct error *error;
};

static size_t slices_sent(const struct transfer *transfer)
{
    return transfer->sent / transfer->chunks_a_slice;
}

static bool is_between_slices(const struct transfer *transfer)
{
    return transfer->sent % transfer->chunks_a_slice == 0;
}

static struct place place_at(const struct pipeline *pipeline, enum store store, size_t bytes)
{
    const size_t real = pipeline->staging->extents.real_bytes;
    return (struct place){pipeline->workspace->buffers[store], (int64_t)(bytes / real)};
}

/* A short slice is transformed whole; what lies in its holes never reaches the caller. */
static bool launch_slice(const struct pipeline *pipeline, size_t slice)
{
    const struct staging *staging = pipeline->staging;
    const size_t scratch_bytes = clf_plan_scratch_bytes(pipeline->plans[INNER]);
    const struct place places[ARRAY_COUNT] = {
        [ARRAY_IN] =
            place_at(pipeline, STORE_INPUT, clf_staging_slice_start(staging, INPUT, slice)),
        [ARRAY_OUT] =
            place_at(pipeline, STORE_OUTPUT, clf_staging_slice_start(staging, OUTPUT, slice)),
        [ARRAY_SCRATCH] = place_at(pipeline, STORE_SCRATCH,
                                   clf_staging_scratch_start(staging, scratch_bytes, slice)),
    };
    cl_command_queue queue = pipeline->workspace->queues[slice % staging->lanes];
    /* A download follows at once and flushes the queue, unless the output stays. */
    return clf_plan_enqueue(pipeline->plans[INNER], queue, places, pipeline->error) &&
           (!staging->resident[OUTPUT] ||
            clf_cl_check(clFlush(queue), "starting the kernels", pipeline->error));
}

static bool finish_lanes(const struct pipeline *pipeline)
{
    bool ok = true;
    for (size_t lane = 0; ok && lane < pipeline->staging->lanes; lane++)
        ok = clf_cl_check(clFinish(pipeline->workspace->queues[lane]), "waiting for the device",
                          pipeline->error);
    return ok;
}

/* The host has nothing else to do meanwhile, so it joins the lanes by waiting. */
static bool run_outer(struct pipeline *pipeline)
{
    const enum store store = pipeline->staging->resident[INPUT] ? STORE_INPUT : STORE_OUTPUT;
    const struct place places[ARRAY_COUNT] = {
        [ARRAY_IN] = place_at(pipeline, store, 0),
        [ARRAY_OUT] = place_at(pipeline, store, 0),
        [ARRAY_SCRATCH] = place_at(pipeline, STORE_SCRATCH, 0),
    };
    cl_command_queue queue = pipeline->workspace->queues[0];
    pipeline->outer_is_done = true;
    return finish_lanes(pipeline) &&
           clf_plan_enqueue(pipeline->plans[OUTER], queue, places, pipeline->error) &&
           clf_cl_check(clFinish(queue), "running the kernels", pipeline->error);
}

/* In a batch, a lane is free for a new slice once the old one's download is in its queue. */
static bool can_upload(const struct pipeline *pipeline)
{
    return clf_transfer_can_send(&pipeline->up) &&
           (clf_staging_is_split(pipeline->staging) ||
            slices_sent(&pipeline->up) < slices_sent(&pipeline->down) + pipeline->staging->lanes);
}

static bool upload(struct pipeline *pipeline)
{
    struct transfer *up = &pipeline->up;
    if (!clf_cl_check(clf_transfer_send(up), "copying the input to the device", pipeline->error))
        return false;
    if (is_between_slices(up) && !pipeline->staging->resident[INPUT] &&
        !launch_slice(pipeline, slices_sent(up) - 1))
        return false;
    return up->sent < up->chunk_count || !pipeline->plans[OUTER] || run_outer(pipeline);
}

static bool can_download(const struct pipeline *pipeline)
{
    return clf_transfer_can_send(&pipeline->down) &&
           (clf_staging_is_split(pipeline->staging)
                ? pipeline->outer_is_done
                : slices_sent(&pipeline->down) < slices_sent(&pipeline->up));
}

static bool download(struct pipeline *pipeline)
{
    struct transfer *down = &pipeline->down;
    if (is_between_slices(down) && pipeline->staging->resident[INPUT] &&
        !launch_slice(pipeline, slices_sent(down)))
        return false;
    return clf_cl_check(clf_transfer_send(down), "getting the output from the device",
                        pipeline->error);
}

static bool enqueue_what_can_go(struct pipeline *pipeline)
{
    bool ok = true;
    while (ok && (can_download(pipeline) || can_upload(pipeline)))
        ok = can_download(pipeline) ? download(pipeline) : upload(pipeline);
    return ok;
}

/* Waits for the device only when the crew has nothing, since its chunk could be sent meanwhile. */
static struct transfer *choose_copy(struct pipeline *pipeline)
{
    struct transfer *up = &pipeline->up, *down = &pipeline->down;
    if (clf_transfer_can_copy_now(down))
        return down;
    if (clf_transfer_can_copy_now(up))
        return up;
    if (pipeline->current->transfer)
        return NULL;
    return clf_transfer_can_copy(up) ? up : clf_transfer_can_copy(down) ? down : NULL;
}

/* Posts the next copy before it finishes the current one, so that the crew never idles. */
static bool advance_copies(struct pipeline *pipeline)
{
    struct transfer *transfer = choose_copy(pipeline);
    struct copy *current = pipeline->current;
    const cl_int status = transfer ? clf_transfer_start_copy(transfer, pipeline->next) : CL_SUCCESS;
    clf_transfer_finish_copy(current);
    pipeline->current = pipeline->next;
    pipeline->next = current;
    return clf_cl_check(status, "waiting for the device", pipeline->error);
}

static bool run(struct pipeline *pipeline)
{
    const struct transfer *down = &pipeline->down;
    while (down->sent < down->chunk_count || down->copied < down->chunk_count) {
        if (!enqueue_what_can_go(pipeline) || !advance_copies(pipeline)) {
            clf_transfer_finish_copy(pipeline->current);
            return false;
        }
    }
    return !down->direct || finish_lanes(pipeline);
}

/* The memory that the bus could reach by itself, if it is pinned. */
static struct region plain_region(const struct staging *staging, enum side side,
                                  void *const arrays[ARRAY_COUNT])
{
    if (!clf_packing_is_plain(&staging->slicing.packings[side]))
        return (struct region){0};
    return clf_region_of(&staging->extents, arrays, array_of(side));
}

bool clf_pipeline_execute(struct plan *const plans[2], const struct staging *staging,
                          struct workspace *workspace, void *const arrays[ARRAY_COUNT],
                          struct failure *failure)
{
    const struct region regions[] = {plain_region(staging, INPUT, arrays),
                                     plain_region(staging, OUTPUT, arrays)};
    const struct hold hold = clf_pins_hold(regions);
    struct pipeline pipeline = {
        .plans = plans,
        .staging = staging,
        .workspace = workspace,
        .up = clf_transfer_begin(staging, INPUT, hold.pinned[INPUT], workspace, arrays),
        .down = clf_transfer_begin(staging, OUTPUT, hold.pinned[OUTPUT], workspace, arrays),
        .current = &pipeline.copies[0],
        .next = &pipeline.copies[1],
        .error = &failure->error,
    };
    const bool ok = run(&pipeline);
    const bool is_idle = ok || clf_workspace_settle(workspace);
    if (pipeline.down.reached_array)
        note_damage(failure, is_idle || !pipeline.down.direct ? OUTPUT_WRITTEN : STILL_WRITING);
    clf_transfer_end(&pipeline.up);
    clf_transfer_end(&pipeline.down);
    clf_pins_let_go(hold);
    return ok;
}
