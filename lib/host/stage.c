/* An array crosses the bus in chunks, each through the next slot of the ring, so that the crew
 * copies one chunk while others are on the bus. One in-order queue carries the upload, the kernels
 * and the download, which is why both directions can use the same ring. */
#include "host/stage.h"

#include "cl/status.h"
#include "host/crew.h"

enum {
    SLOT_COUNT = 4,
    /* More chunks overlap better, but each costs about 10 microseconds of OpenCL calls. */
    WANTED_CHUNKS = 8,
    MIN_CHUNK_BYTES = 512 << 10,
    MAX_CHUNK_BYTES = 8 << 20,
    /* One thread copies less than this before the others could wake up. */
    MIN_SHARED_BYTES = 256 << 10,
    MAX_PIECES = 64, /* of a chunk: a few for each thread, so that a slow one delays no other */
    MIN_PIECE_BYTES = 32 << 10,
    PAGE_BYTES = 4096, /* chunks and pieces are whole pages, and therefore whole elements */
};

/* One side on its way to or from the device. */
struct transfer {
    const struct packing *packing;
    void *const *arrays;
    const struct workspace *workspace;
    size_t chunk_bytes, chunk_count;
    cl_event in_flight[SLOT_COUNT]; /* the command that is using each slot, or NULL */
};

struct chunk {
    const struct transfer *transfer;
    char *slot;
    size_t start, bytes;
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

/* The size of each of `count` shares of `bytes`, raised to `floor`. */
static size_t share_bytes(size_t bytes, size_t count, size_t floor)
{
    const size_t share = divide_up(bytes, count * PAGE_BYTES) * PAGE_BYTES;
    return share > floor ? share : floor;
}

static size_t chunk_bytes(const struct packing *packing)
{
    return least(share_bytes(packing->bytes, WANTED_CHUNKS, MIN_CHUNK_BYTES), MAX_CHUNK_BYTES);
}

static const struct packing *larger_side(const struct packing packings[2])
{
    return &packings[packings[INPUT].bytes > packings[OUTPUT].bytes ? INPUT : OUTPUT];
}

struct sizes clf_stage_sizes(const struct packing packings[2])
{
    const struct packing *larger = larger_side(packings);
    return (struct sizes){{
        [STORE_INPUT] = packings[INPUT].bytes,
        [STORE_OUTPUT] = packings[OUTPUT].bytes,
        [STORE_RING] = least(larger->bytes, SLOT_COUNT * chunk_bytes(larger)),
    }};
}

bool clf_stage_uses_crew(const struct packing packings[2])
{
    return larger_side(packings)->bytes >= MIN_SHARED_BYTES;
}

static struct transfer begin_transfer(const struct packing *packing,
                                      const struct workspace *workspace,
                                      void *const arrays[ARRAY_COUNT])
{
    return (struct transfer){.packing = packing,
                             .arrays = arrays,
                             .workspace = workspace,
                             .chunk_bytes = chunk_bytes(packing),
                             .chunk_count = divide_up(packing->bytes, chunk_bytes(packing))};
}

static struct chunk chunk_at(const struct transfer *transfer, size_t index)
{
    const size_t start = index * transfer->chunk_bytes;
    const size_t bytes = least(transfer->chunk_bytes, transfer->packing->bytes - start);
    return (struct chunk){
        .transfer = transfer,
        .slot = transfer->workspace->ring + index % SLOT_COUNT * transfer->chunk_bytes,
        .start = start,
        .bytes = bytes,
        .piece_bytes =
            bytes < MIN_SHARED_BYTES ? bytes : share_bytes(bytes, MAX_PIECES, MIN_PIECE_BYTES),
    };
}

static void copy_piece(const void *job, int piece)
{
    const struct chunk *chunk = job;
    const size_t skip = (size_t)piece * chunk->piece_bytes;
    clf_packing_copy(chunk->transfer->packing, chunk->transfer->arrays, chunk->slot + skip,
                     chunk->start + skip, least(chunk->piece_bytes, chunk->bytes - skip));
}

/* Waits until the device is done with the chunk's slot, then fills or empties it. */
static cl_int copy_chunk(struct transfer *transfer, size_t index)
{
    cl_event *event = &transfer->in_flight[index % SLOT_COUNT];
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

/* Starts the chunk across the bus. Without the flush, a runtime may hold it until the next wait. */
static cl_int send_chunk(struct transfer *transfer, size_t index)
{
    const struct workspace *workspace = transfer->workspace;
    const struct chunk chunk = chunk_at(transfer, index);
    cl_event *event = &transfer->in_flight[index % SLOT_COUNT];
    const bool refilled = index + SLOT_COUNT < transfer->chunk_count;
    const cl_int status =
        transfer->packing->side == INPUT
            ? clEnqueueWriteBuffer(workspace->queue, workspace->buffers[STORE_INPUT], CL_FALSE,
                                   chunk.start, chunk.bytes, chunk.slot, 0, NULL,
                                   refilled ? event : NULL)
            : clEnqueueReadBuffer(workspace->queue, workspace->buffers[STORE_OUTPUT], CL_FALSE,
                                  chunk.start, chunk.bytes, chunk.slot, 0, NULL, event);
    return status == CL_SUCCESS ? clFlush(workspace->queue) : status;
}

/* Only a failure leaves events behind. */
static void end_transfer(struct transfer *transfer)
{
    for (int slot = 0; slot < SLOT_COUNT; slot++)
        if (transfer->in_flight[slot])
            clReleaseEvent(transfer->in_flight[slot]);
}

/* Returns once the caller's input has been read. The last chunks may still be on the bus. */
static bool upload(struct transfer transfer, struct error *error)
{
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; i < transfer.chunk_count && status == CL_SUCCESS; i++) {
        status = copy_chunk(&transfer, i);
        if (status == CL_SUCCESS)
            status = send_chunk(&transfer, i);
    }
    end_transfer(&transfer);
    return clf_cl_check(status, "copying the input to the device", error);
}

static bool download(struct transfer transfer, struct error *error)
{
    cl_int status = CL_SUCCESS;
    for (size_t i = 0; i < least(SLOT_COUNT, transfer.chunk_count) && status == CL_SUCCESS; i++)
        status = send_chunk(&transfer, i);
    for (size_t i = 0; i < transfer.chunk_count && status == CL_SUCCESS; i++) {
        status = copy_chunk(&transfer, i);
        if (status == CL_SUCCESS && i + SLOT_COUNT < transfer.chunk_count)
            status = send_chunk(&transfer, i + SLOT_COUNT);
    }
    end_transfer(&transfer);
    return clf_cl_check(status, "getting the output from the device", error);
}

bool clf_stage_execute(struct plan *plan, const struct packing packings[2],
                       const struct workspace *workspace, void *const arrays[ARRAY_COUNT],
                       struct error *error)
{
    const struct place places[ARRAY_COUNT] = {
        [ARRAY_IN] = {workspace->buffers[STORE_INPUT], 0},
        [ARRAY_OUT] = {workspace->buffers[STORE_OUTPUT], 0},
        [ARRAY_SCRATCH] = {workspace->buffers[STORE_SCRATCH], 0},
    };
    const bool ok = upload(begin_transfer(&packings[INPUT], workspace, arrays), error) &&
                    clf_plan_enqueue(plan, workspace->queue, places, error) &&
                    download(begin_transfer(&packings[OUTPUT], workspace, arrays), error);
    if (!ok)
        clFinish(workspace->queue);
    return ok;
}
