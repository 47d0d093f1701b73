/* One side of a staged execute on its way to or from the device, chunk by chunk. */
#ifndef CLFFTW_HOST_TRANSFER_H
#define CLFFTW_HOST_TRANSFER_H

#include "host/stage.h"

enum {
    RING_SLOTS = 4,
    /* One thread copies less than this before the others could wake up. */
    MIN_SHARED_BYTES = 256 << 10,
    PAGE_BYTES = 4096, /* chunks and pieces are whole pages, and therefore whole elements */
};

struct transfer {
    const struct packing *packing;
    const struct workspace *workspace;
    void *const *arrays;
    char *ring;
    size_t slice_bytes, chunk_bytes;
    size_t chunks_a_slice, chunk_count;
    size_t copied, sent;            /* chunks so far, by the host and to the bus */
    cl_event in_flight[RING_SLOTS]; /* the command that is using each slot, or NULL */
};

/* The ring is the workspace's, from `ring_start` on. */
struct transfer clf_transfer_begin(const struct staging *staging, enum side side,
                                   const struct workspace *workspace, size_t ring_start,
                                   void *const arrays[ARRAY_COUNT]);

/* Waits until the device is done with the next chunk's slot, then fills or empties it. */
cl_int clf_transfer_copy(struct transfer *transfer);

/* Starts the next chunk across the bus, on the lane of its slice. */
cl_int clf_transfer_send(struct transfer *transfer);

void clf_transfer_end(struct transfer *transfer);

static inline size_t round_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

/* Where a lane's part of a device buffer starts, if each lane needs `bytes`. */
static inline size_t lane_start(size_t lane, size_t bytes)
{
    return lane * round_up(bytes, PAGE_BYTES);
}

#endif
