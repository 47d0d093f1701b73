#include "host/transfer.h"

#include "host/crew.h"

enum {
    MAX_PIECES = 64, /* of a chunk: a few for each thread, so that a slow one delays no other */
    MIN_PIECE_BYTES = 32 << 10,
};

struct chunk {
    const struct transfer *transfer;
    char *slot;
    size_t lane;
    size_t start, start_in_slice, bytes;
    size_t piece_bytes;
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t divide_up(size_t a, size_t b)
{
    return (a + b - 1) / b;
}

struct transfer clf_transfer_begin(const struct staging *staging, enum side side,
                                   const struct workspace *workspace, size_t ring_start,
                                   void *const arrays[ARRAY_COUNT])
{
    const size_t bytes = staging->packings[side].bytes;
    const size_t slice = staging->slicing.bytes[side];
    const size_t chunks_a_slice = divide_up(slice, staging->chunk_bytes);
    const size_t chunk = round_up(divide_up(slice, chunks_a_slice), PAGE_BYTES);
    return (struct transfer){
        .packing = &staging->packings[side],
        .workspace = workspace,
        .arrays = arrays,
        .ring = workspace->ring + ring_start,
        .slice_bytes = slice,
        .chunk_bytes = chunk,
        .chunks_a_slice = chunks_a_slice,
        .chunk_count = bytes / slice * chunks_a_slice + divide_up(bytes % slice, chunk),
    };
}

static size_t piece_bytes(size_t chunk_bytes)
{
    if (chunk_bytes < MIN_SHARED_BYTES)
        return chunk_bytes;
    return round_up(divide_up(chunk_bytes, MAX_PIECES), MIN_PIECE_BYTES);
}

static struct chunk chunk_at(const struct transfer *transfer, size_t index)
{
    const size_t slice = index / transfer->chunks_a_slice;
    const size_t within = index % transfer->chunks_a_slice * transfer->chunk_bytes;
    const size_t start = slice * transfer->slice_bytes + within;
    const size_t left = least(transfer->slice_bytes - within, transfer->packing->bytes - start);
    const size_t bytes = least(transfer->chunk_bytes, left);
    return (struct chunk){.transfer = transfer,
                          .slot = transfer->ring + index % RING_SLOTS * transfer->chunk_bytes,
                          .lane = slice % LANE_COUNT,
                          .start = start,
                          .start_in_slice = within,
                          .bytes = bytes,
                          .piece_bytes = piece_bytes(bytes)};
}

static void copy_piece(const void *job, int piece)
{
    const struct chunk *chunk = job;
    const size_t skip = (size_t)piece * chunk->piece_bytes;
    clf_packing_copy(chunk->transfer->packing, chunk->transfer->arrays, chunk->slot + skip,
                     chunk->start + skip, least(chunk->piece_bytes, chunk->bytes - skip));
}

cl_int clf_transfer_copy(struct transfer *transfer)
{
    const size_t index = transfer->copied++;
    cl_event *event = &transfer->in_flight[index % RING_SLOTS];
    if (*event) {
        const cl_int status = clWaitForEvents(1, event);
        if (status != CL_SUCCESS)
            return status;
        clReleaseEvent(*event);
        *event = NULL;
    }
    const struct chunk chunk = chunk_at(transfer, index);
    clf_crew_run(copy_piece, &chunk, (int)divide_up(chunk.bytes, chunk.piece_bytes));
    return CL_SUCCESS;
}

/* Without the flush, a runtime may hold the command until the next wait. */
cl_int clf_transfer_send(struct transfer *transfer)
{
    const size_t index = transfer->sent++;
    const struct workspace *workspace = transfer->workspace;
    const struct chunk chunk = chunk_at(transfer, index);
    cl_command_queue queue = workspace->queues[chunk.lane];
    const size_t at = lane_start(chunk.lane, transfer->slice_bytes) + chunk.start_in_slice;
    cl_event *event = &transfer->in_flight[index % RING_SLOTS];
    const bool refilled = index + RING_SLOTS < transfer->chunk_count;
    const cl_int status =
        transfer->packing->side == INPUT
            ? clEnqueueWriteBuffer(queue, workspace->buffers[STORE_INPUT], CL_FALSE, at,
                                   chunk.bytes, chunk.slot, 0, NULL, refilled ? event : NULL)
            : clEnqueueReadBuffer(queue, workspace->buffers[STORE_OUTPUT], CL_FALSE, at,
                                  chunk.bytes, chunk.slot, 0, NULL, event);
    return status == CL_SUCCESS ? clFlush(queue) : status;
}

/* Only a failure leaves events behind. */
void clf_transfer_end(struct transfer *transfer)
{
    for (int slot = 0; slot < RING_SLOTS; slot++)
        if (transfer->in_flight[slot])
            clReleaseEvent(transfer->in_flight[slot]);
}
