/* The floor for plain memory: rings of pinned slots with no kernels, in the fastest of several
 * shapes. A batch goes both ways at once, and a lone transform up and then down. */
#include "cl/status.h"
#include "contender.h"
#include "host/bytes.h"
#include "host/crew.h"
#include "host/settings.h"
#include "host/stream.h"
#include "host/workspace.h"
#include "opencl.h"
#include "timing.h"

#include <math.h>

enum { SLOTS = 3, MOST_RINGS = 4, PIECE_BYTES = 64 << 10, TUNING_ROUNDS = 2 };

/* Each ring takes its own share of the array, and is driven by one of the copying threads. The
 * other threads help them all. */
static const struct shape {
    int rings;
    size_t slot_kib;
} shapes[] = {{1, 1024}, {1, 8192},  {1, 16384}, {2, 1024}, {2, 4096},
              {2, 8192}, {2, 16384}, {4, 2048},  {4, 4096}, {4, 8192}};

enum { SHAPE_COUNT = sizeof shapes / sizeof *shapes, RING_BYTES = 2 * SLOTS * (32 << 20) };

static struct workspace workspace;
static cl_command_queue queues[MOST_RINGS][2];
static int threads;

struct state {
    const struct shape *shape;
};

struct trip {
    const struct task *task;
    const struct shape *shape;
    bool goes[2]; /* by side */
    atomic_int *failure;
};

struct copy {
    char *to;
    const char *from;
    size_t bytes;
};

struct ring {
    const struct trip *trip;
    int index;
    size_t start, end, slot_bytes;
    cl_event events[2][SLOTS];
};

static bool start(struct error *error)
{
    struct settings settings;
    if (!opencl_start(error) || !clf_settings_read(&settings, error))
        return false;
    threads = settings.threads;
    clf_crew_hire(threads);
    cl_int status = CL_SUCCESS;
    for (int i = 0; status == CL_SUCCESS && i < 2 * MOST_RINGS; i++)
        queues[i / 2][i % 2] =
            clCreateCommandQueue(opencl.device->context, opencl.device->id, 0, &status);
    return clf_cl_check(status, "creating a queue", error);
}

static void copy_piece(const void *job, int piece)
{
    const struct copy *copy = job;
    const size_t skip = (size_t)piece * PIECE_BYTES;
    clf_stream(copy->to + skip, copy->from + skip, least(PIECE_BYTES, copy->bytes - skip));
    clf_stream_fence();
}

static void note(const struct ring *ring, cl_int status)
{
    if (status != CL_SUCCESS)
        *ring->trip->failure = status;
}

static char *slot_of(const struct ring *ring, enum side side, size_t chunk)
{
    const size_t slot = ((size_t)ring->index * 2 + side) * SLOTS + chunk % SLOTS;
    return workspace.ring + slot * ring->slot_bytes;
}

static void await_slot(struct ring *ring, enum side side, size_t chunk)
{
    cl_event *event = &ring->events[side][chunk % SLOTS];
    if (!*event)
        return;
    note(ring, clWaitForEvents(1, event));
    clReleaseEvent(*event);
    *event = NULL;
}

static void copy_chunk(struct ring *ring, enum side side, size_t chunk)
{
    const size_t at = ring->start + chunk * ring->slot_bytes;
    char *array = (char *)ring->trip->task->arrays[side] + at, *slot = slot_of(ring, side, chunk);
    const struct copy copy = {side == INPUT ? slot : array, side == INPUT ? array : slot,
                              least(ring->slot_bytes, ring->end - at)};
    await_slot(ring, side, chunk);
    clf_crew_finish(clf_crew_start(copy_piece, &copy, (int)divide_up(copy.bytes, PIECE_BYTES)));
}

/* A download waits for the same chunk's upload, unless that is long done. */
static void send_chunk(struct ring *ring, enum side side, size_t chunk)
{
    const size_t at = ring->start + chunk * ring->slot_bytes;
    const size_t bytes = least(ring->slot_bytes, ring->end - at);
    cl_command_queue queue = queues[ring->index][side];
    cl_mem buffer = workspace.buffers[STORE_INPUT];
    char *slot = slot_of(ring, side, chunk);
    cl_event *event = &ring->events[side][chunk % SLOTS];
    const cl_event *upload = ring->trip->goes[INPUT] ? &ring->events[INPUT][chunk % SLOTS] : NULL;
    note(ring, side == INPUT
                   ? clEnqueueWriteBuffer(queue, buffer, CL_FALSE, at, bytes, slot, 0, NULL, event)
                   : clEnqueueReadBuffer(queue, buffer, CL_FALSE, at, bytes, slot, upload != NULL,
                                         upload, event));
    note(ring, clFlush(queue));
}

static void drive_ring(const void *job, int index)
{
    const struct trip *trip = job;
    const size_t bytes = copied_bytes(trip->task->job);
    const size_t share = round_up(divide_up(bytes, (size_t)trip->shape->rings), PIECE_BYTES);
    const size_t first = least((size_t)index * share, bytes);
    struct ring ring = {
        trip, index, first, least(first + share, bytes), trip->shape->slot_kib << 10, {{NULL}}};
    const size_t chunks = divide_up(ring.end - ring.start, ring.slot_bytes);
    for (size_t i = 0; i < chunks + SLOTS - 1; i++) {
        if (trip->goes[INPUT] && i < chunks) {
            copy_chunk(&ring, INPUT, i);
            send_chunk(&ring, INPUT, i);
        }
        if (trip->goes[OUTPUT] && i < chunks)
            send_chunk(&ring, OUTPUT, i);
        if (trip->goes[OUTPUT] && i >= SLOTS - 1)
            copy_chunk(&ring, OUTPUT, i - (SLOTS - 1));
    }
    for (size_t i = 0; i < SLOTS; i++)
        await_slot(&ring, INPUT, i);
}

static bool execute(struct task *task, struct error *error)
{
    const struct shape *shape = ((const struct state *)task->state)->shape;
    const bool at_once = task->job->batch > 1;
    atomic_int failure = CL_SUCCESS;
    for (int leg = 0; leg < (at_once ? 1 : 2); leg++) {
        const struct trip trip = {task, shape, {leg == 0, at_once || leg == 1}, &failure};
        clf_crew_finish(clf_crew_start(drive_ring, &trip, shape->rings));
    }
    return clf_cl_check(failure, "crossing the bus", error);
}

static bool plan(struct task *task, struct error *error)
{
    const struct sizes needed = {
        {[STORE_INPUT] = copied_bytes(task->job), [STORE_RING] = RING_BYTES}};
    if (!clf_workspace_resize(&workspace, opencl.device, clf_sizes_join(workspace.sizes, needed),
                              error))
        return false;
    struct state *state = task->state;
    const struct shape *best = shapes;
    double best_seconds = HUGE_VAL;
    for (int i = 0; i < TUNING_ROUNDS * SHAPE_COUNT; i++) {
        double seconds = HUGE_VAL;
        state->shape = &shapes[i % SHAPE_COUNT];
        if (state->shape->rings <= threads &&
            !time_executes(&ring_on_host, task, 1, &seconds, error))
            return false;
        clf_log("%d rings of %zu KiB slots: %.3f ms", state->shape->rings, state->shape->slot_kib,
                1e3 * seconds);
        if (seconds < best_seconds) {
            best = state->shape;
            best_seconds = seconds;
        }
    }
    state->shape = best;
    return true;
}

const struct contender ring_on_host = {
    .name = "ring",
    .mode = HOST_TO_HOST,
    .storage = &host_storage,
    .state_bytes = sizeof(struct state),
    .only_if_named = true,
    .start = start,
    .plan = plan,
    .execute = execute,
    .is_right = is_a_copy,
};
