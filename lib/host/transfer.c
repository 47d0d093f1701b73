#include "host/transfer.h"

#include "host/crew.h"

/* Small enough that a slow thread delays no other. */
enum { PIECE_BYTES = 32 << 10 };

struct transfer clf_transfer_begin(const struct staging *staging, enum side side, bool direct,
                                   const struct workspace *workspace,
                                   void *const arrays[ARRAY_COUNT])
{
    const size_t slice = staging->slicing.packings[side].bytes;
    const size_t chunks_a_slice = direct ? 1 : divide_up(slice, staging->chunk_bytes);
    const size_t count = staging->slicing.count * chunks_a_slice;
    return (struct transfer){
        .staging = staging,
        .workspace = workspace,
        .arrays = arrays,
        .side = side,
        .direct = direct,
        .chunk_bytes = round_up(divide_up(slice, chunks_a_slice), PAGE_BYTES),
        .chunks_a_slice = chunks_a_slice,
        .chunk_count = count,
        .begun = direct ? count : 0,
        .copied = direct ? count : 0,
    };
}

static char *memory_of(const struct transfer *transfer, size_t index)
{
    const enum side side = transfer->side;
    if (transfer->direct)
        return (char *)transfer->arrays[array_of(side)] +
               clf_slice_offset(&transfer->staging->slicing, side, index);
    return transfer->workspace->ring + clf_staging_ring_start(transfer->staging, side) +
           index % RING_SLOTS * transfer->chunk_bytes;
}

static struct chunk chunk_at(const struct transfer *transfer, size_t index)
{
    const size_t slice = index / transfer->chunks_a_slice;
    const size_t end = clf_slice_bytes(&transfer->staging->slicing, transfer->side, slice);
    const size_t start = least(index % transfer->chunks_a_slice * transfer->chunk_bytes, end);
    return (struct chunk){slice, start, least(transfer->chunk_bytes, end - start),
                          memory_of(transfer, index)};
}

static size_t piece_bytes(const struct chunk *chunk)
{
    return chunk->bytes < MIN_SHARED_BYTES ? MIN_SHARED_BYTES : PIECE_BYTES;
}

static void copy_piece(const void *job, int piece)
{
    const struct copy *copy = job;
    const struct transfer *transfer = copy->transfer;
    const struct chunk *chunk = &copy->chunk;
    const size_t skip = (size_t)piece * piece_bytes(chunk);
    clf_slice_copy(&transfer->staging->slicing, transfer->side, chunk->slice, transfer->arrays,
                   chunk->memory + skip, chunk->start + skip,
                   least(piece_bytes(chunk), chunk->bytes - skip));
}

bool clf_transfer_can_copy(const struct transfer *transfer)
{
    return transfer->begun < transfer->chunk_count &&
           transfer->begun < transfer->sent + (transfer->side == INPUT ? RING_SLOTS : 0);
}

/* A failure counts as the end of a command, so that the wait reports it. */
bool clf_transfer_can_copy_now(const struct transfer *transfer)
{
    if (!clf_transfer_can_copy(transfer))
        return false;
    cl_event event = transfer->in_flight[transfer->begun % RING_SLOTS];
    cl_int state = CL_COMPLETE;
    if (event)
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    return state <= CL_COMPLETE;
}

cl_int clf_transfer_start_copy(struct transfer *transfer, struct copy *copy)
{
    const size_t index = transfer->begun++;
    cl_event *event = &transfer->in_flight[index % RING_SLOTS];
    if (*event) {
        const cl_int status = clWaitForEvents(1, event);
        if (status != CL_SUCCESS)
            return status;
        clReleaseEvent(*event);
        *event = NULL;
    }
    const struct chunk chunk = chunk_at(transfer, index);
    transfer->reached_array = true;
    *copy = (struct copy){transfer, chunk, NULL};
    copy->shift =
        clf_crew_start(copy_piece, copy, (int)divide_up(chunk.bytes, piece_bytes(&chunk)));
    return CL_SUCCESS;
}

void clf_transfer_finish_copy(struct copy *copy)
{
    if (!copy->transfer)
        return;
    clf_crew_finish(copy->shift);
    copy->transfer->copied++;
    copy->transfer = NULL;
}

bool clf_transfer_can_send(const struct transfer *transfer)
{
    return transfer->sent < transfer->chunk_count &&
           transfer->sent < transfer->copied + (transfer->side == INPUT ? 0 : RING_SLOTS);
}

/* Without the flush, a runtime may hold the command until the next wait. */
cl_int clf_transfer_send(struct transfer *transfer)
{
    const size_t index = transfer->sent++;
    const struct staging *staging = transfer->staging;
    const struct chunk chunk = chunk_at(transfer, index);
    if (chunk.bytes == 0)
        return CL_SUCCESS;
    const bool up = transfer->side == INPUT;
    const size_t lane = staging->resident[transfer->side] ? 0 : chunk.slice % staging->lanes;
    cl_command_queue queue = transfer->workspace->queues[lane];
    cl_mem buffer = transfer->workspace->buffers[up ? STORE_INPUT : STORE_OUTPUT];
    const size_t at = clf_staging_slice_start(staging, transfer->side, chunk.slice) + chunk.start;
    const bool awaited = !transfer->direct && (!up || index + RING_SLOTS < transfer->chunk_count);
    cl_event *event = awaited ? &transfer->in_flight[index % RING_SLOTS] : NULL;
    const cl_int status = up ? clEnqueueWriteBuffer(queue, buffer, CL_FALSE, at, chunk.bytes,
                                                    chunk.memory, 0, NULL, event)
                             : clEnqueueReadBuffer(queue, buffer, CL_FALSE, at, chunk.bytes,
                                                   chunk.memory, 0, NULL, event);
    transfer->reached_array |= transfer->direct && status == CL_SUCCESS;
    return status == CL_SUCCESS ? clFlush(queue) : status;
}

/* Only a failure leaves events behind. */
void clf_transfer_end(struct transfer *transfer)
{
    for (int slot = 0; slot < RING_SLOTS; slot++)
        if (transfer->in_flight[slot])
            clReleaseEvent(transfer->in_flight[slot]);
}
