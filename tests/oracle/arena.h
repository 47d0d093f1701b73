/* One block of memory that holds all of a spec's arrays, with their gaps and a margin. */
#ifndef CLFFTW_ORACLE_ARENA_H
#define CLFFTW_ORACLE_ARENA_H

#include "random.h"
#include "spec.h"

struct arena {
    struct spec spec;
    char *memory;
    size_t bytes;
    /* By side, the real and imaginary parts of the element with all indices 0. */
    void *arrays[2][2];
};

/* The memory starts as zeros, and costs nothing until it is touched. */
struct arena arena_create(const struct spec *spec);

struct arena arena_copy(const struct arena *arena);

void arena_destroy(struct arena *arena);

/* Fills the gaps too, so that a transform which reads one goes wrong. */
void arena_randomise(struct arena *arena, struct random random);

/* One side's elements, packed in row-major order. The caller frees them. */
long double *arena_gather(const struct arena *arena, enum spec_side side);

/* Copies one side's elements, and nothing else, from an arena of the same spec. */
void arena_restore(struct arena *arena, const struct arena *from, enum spec_side side);

#endif
