/* One side of a staged execute on its way to or from the device, chunk by chunk. */
#ifndef CLFFTW_HOST_TRANSFER_H
#define CLFFTW_HOST_TRANSFER_H

#include "host/staging.h"

struct transfer {
    const struct staging *staging;
    const struct workspace *workspace;
    void *const *arrays;
    enum side side;
    bool direct;        /* the bus reaches the caller's array, so nothing is copied */
    bool reached_array; /* some of the caller's array has been read or written, or will be */
    size_t chunk_bytes, chunks_a_slice, chunk_count;
    size_t begun, copied, sent;     /* chunks so far, by the crew and to the bus */
    cl_event in_flight[RING_SLOTS]; /* the command that is using each slot, or NULL */
};

struct chunk {
    size_t slice;
    size_t start, bytes; /* within the slice; the end of a short one has chunks of 0 bytes */
    char *memory;        /* what the bus reads or writes */
};

/* The crew's work on one chunk. It must not move until it is finished. */
struct copy {
    struct transfer *transfer; /* NULL if there is no such work */
    struct chunk chunk;
    struct shift *shift;
};

struct transfer clf_transfer_begin(const struct staging *staging, enum side side, bool direct,
                                   const struct workspace *workspace,
                                   void *const arrays[ARRAY_COUNT]);

/* Whether there is a next chunk to copy, with a slot that needs nothing more from the host. */
bool clf_transfer_can_copy(const struct transfer *transfer);

/* Whether that copy would also start without a wait for the device. */
bool clf_transfer_can_copy_now(const struct transfer *transfer);

/* Waits until the device is done with the slot, then has the crew fill or empty it. */
cl_int clf_transfer_start_copy(struct transfer *transfer, struct copy *copy);

/* In the order in which they were started. Does nothing if there is no work. */
void clf_transfer_finish_copy(struct copy *copy);

/* Whether there is a next chunk to send, with a full slot to go up or an empty one to come down. */
bool clf_transfer_can_send(const struct transfer *transfer);

/* Starts it across the bus, on the lane of its slice or, if it is resident, the first. */
cl_int clf_transfer_send(struct transfer *transfer);

void clf_transfer_end(struct transfer *transfer);

#endif
