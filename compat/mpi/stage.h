/* A step, bound to this rank's serial plans and buffers.
 *
 *     source -> transform -> packed chunk -> exchange -> destination
 *
 * There are two packed chunks, so that one is filled while the other is exchanged. */
#ifndef CLFFTW_MPI_STAGE_H
#define CLFFTW_MPI_STAGE_H

#include "exchange.h"
#include "local.h"

/* What all stages of a plan share. */
struct context {
    MPI_Comm comm;
    int rank, ranks;
    enum precision precision;
    int chunks; /* CLFFTW_MPI_CHUNKS, or 0 to choose */
};

/* Of the latest execute. The first two overlap. */
struct seconds {
    double transforming, exchanging, in_all;
};

struct stage {
    int rank;
    struct matrix matrix;  /* without an exchange, it has one chunk */
    ptrdiff_t chunk_bytes; /* in the source */
    struct local whole_chunk, short_chunk;
    struct twiddles *twiddles;
    struct exchange *exchange;
    void *packed[2];
    void *landing; /* the destination, unless this is the last stage */
    bool overlaps;
    struct seconds seconds;
};

/* Where a stage stands in its plan. */
struct position {
    void *source, *output;
    bool is_first, is_last;
};

/* Not collective. Returns the cause of a failure, or NULL. Destroy the stage either way. */
const char *clf_mpi_stage_create(struct stage *stage, const struct step *step,
                                 const struct context *context, struct position position,
                                 unsigned flags);

/* Collective. */
void clf_mpi_stage_run(struct stage *stage, void *source, void *destination);

/* The plan for one of this rank's chunks, or none if the chunk is empty. */
struct local clf_mpi_stage_local(const struct stage *stage, int chunk);

void clf_mpi_stage_destroy(struct stage *stage);

#endif
