/* Each slice of a batch takes the next lane: an in-order queue, with its own part of the device
 * buffers, that carries the slice's upload, kernels and download. Lanes overlap each other, so the
 * bus works in both directions at once while the crew copies other chunks. */
#include "host/stage.h"

#include "cl/status.h"
#include "host/transfer.h"

enum {
    /* More chunks overlap better, but each costs about 10 microseconds of OpenCL calls. */
    WANTED_CHUNKS = 8,
    MIN_CHUNK_BYTES = 512 << 10,
    MAX_CHUNK_BYTES = 8 << 20,
};

struct pipeline {
    struct plan *plan;
    struct transfer up, down;
    size_t launched; /* slices */
    struct error *error;
};

static size_t larger_side_bytes(const struct staging *staging)
{
    const struct packing *packings = staging->packings;
    return packings[packings[INPUT].bytes > packings[OUTPUT].bytes ? INPUT : OUTPUT].bytes;
}

void clf_stage_lay_out(const struct problem *problem, struct staging *staging,
                       struct problem *slice)
{
    clf_pack_problem(problem, slice, staging->packings);
    const size_t share =
        round_up((larger_side_bytes(staging) - 1) / WANTED_CHUNKS + 1, MIN_CHUNK_BYTES);
    staging->chunk_bytes = share < MAX_CHUNK_BYTES ? share : MAX_CHUNK_BYTES;
    staging->slicing = clf_slice(problem, slice, staging->packings, staging->chunk_bytes);
}

/* A lone slice is up before it comes down, so both directions share one ring. */
static size_t ring_start(const struct staging *staging, enum side side)
{
    return side == OUTPUT && staging->slicing.count > 1 ? RING_SLOTS * staging->chunk_bytes : 0;
}

struct sizes clf_stage_sizes(const struct staging *staging, size_t scratch_bytes)
{
    const struct slicing *slicing = &staging->slicing;
    const size_t last_lane = (slicing->count < LANE_COUNT ? slicing->count : LANE_COUNT) - 1;
    const size_t bytes = larger_side_bytes(staging);
    const size_t ring = bytes <= staging->chunk_bytes ? bytes : RING_SLOTS * staging->chunk_bytes;
    return (struct sizes){{
        [STORE_INPUT] = lane_start(last_lane, slicing->bytes[INPUT]) + slicing->bytes[INPUT],
        [STORE_OUTPUT] = lane_start(last_lane, slicing->bytes[OUTPUT]) + slicing->bytes[OUTPUT],
        [STORE_SCRATCH] = lane_start(last_lane, scratch_bytes) + scratch_bytes,
        [STORE_RING] = ring_start(staging, OUTPUT) + ring,
    }};
}

bool clf_stage_uses_crew(const struct staging *staging)
{
    return larger_side_bytes(staging) >= MIN_SHARED_BYTES;
}

static struct place place_in_lane(const struct transfer *transfer, enum store store, size_t lane,
                                  size_t bytes)
{
    return (struct place){transfer->workspace->buffers[store],
                          (int64_t)(lane_start(lane, bytes) / transfer->packing->real_bytes)};
}

/* A short last slice is transformed whole; what follows its end never comes down. */
static bool launch_slice(struct pipeline *pipeline)
{
    const struct transfer *up = &pipeline->up;
    const size_t lane = pipeline->launched++ % LANE_COUNT;
    const struct place places[ARRAY_COUNT] = {
        [ARRAY_IN] = place_in_lane(up, STORE_INPUT, lane, up->slice_bytes),
        [ARRAY_OUT] = place_in_lane(up, STORE_OUTPUT, lane, pipeline->down.slice_bytes),
        [ARRAY_SCRATCH] =
            place_in_lane(up, STORE_SCRATCH, lane, clf_plan_scratch_bytes(pipeline->plan)),
    };
    return clf_plan_enqueue(pipeline->plan, up->workspace->queues[lane], places, pipeline->error);
}

static size_t slices_sent(const struct transfer *transfer)
{
    return transfer->sent / transfer->chunks_a_slice;
}

/* A lane is free for a new slice once the old one's download is in its queue. */
static bool can_upload(const struct pipeline *pipeline)
{
    return pipeline->up.sent < pipeline->up.chunk_count &&
           pipeline->launched < slices_sent(&pipeline->down) + LANE_COUNT;
}

static bool upload_chunk(struct pipeline *pipeline)
{
    struct transfer *up = &pipeline->up;
    cl_int status = clf_transfer_copy(up);
    if (status == CL_SUCCESS)
        status = clf_transfer_send(up);
    if (!clf_cl_check(status, "copying the input to the device", pipeline->error))
        return false;
    const bool ends_slice = up->sent % up->chunks_a_slice == 0 || up->sent == up->chunk_count;
    return !ends_slice || launch_slice(pipeline);
}

static bool is_full(const struct transfer *down)
{
    return down->sent == down->copied + RING_SLOTS;
}

/* Asks for all that has been launched and has a slot. Empties the oldest slot only when nothing
 * else can go on, by when its data has most likely arrived. */
static bool advance_download(struct pipeline *pipeline)
{
    struct transfer *down = &pipeline->down;
    cl_int status = CL_SUCCESS;
    while (status == CL_SUCCESS && down->sent < down->chunk_count && !is_full(down) &&
           slices_sent(down) < pipeline->launched)
        status = clf_transfer_send(down);
    if (status == CL_SUCCESS && (is_full(down) || !can_upload(pipeline)))
        status = clf_transfer_copy(down);
    return clf_cl_check(status, "getting the output from the device", pipeline->error);
}

bool clf_stage_execute(struct plan *plan, const struct staging *staging,
                       const struct workspace *workspace, void *const arrays[ARRAY_COUNT],
                       struct error *error)
{
    struct pipeline pipeline = {
        .plan = plan,
        .up = clf_transfer_begin(staging, INPUT, workspace, 0, arrays),
        .down = clf_transfer_begin(staging, OUTPUT, workspace, ring_start(staging, OUTPUT), arrays),
        .error = error,
    };
    bool ok = true;
    while (ok && pipeline.down.copied < pipeline.down.chunk_count)
        ok = (!can_upload(&pipeline) || upload_chunk(&pipeline)) && advance_download(&pipeline);
    for (int lane = 0; !ok && lane < LANE_COUNT; lane++)
        clFinish(workspace->queues[lane]);
    clf_transfer_end(&pipeline.up);
    clf_transfer_end(&pipeline.down);
    return ok;
}
