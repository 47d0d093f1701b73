/* One distributed problem, run through the public API and compared with serial long-double FFTW. */
#ifndef CLFFTW_TESTS_MPI_TRIAL_H
#define CLFFTW_TESTS_MPI_TRIAL_H

#include "slabs.h"

/* The simplest planner is used that can express the problem, from this one on. */
enum form { BY_LENGTHS, BY_RANK, MANY };

struct trial {
    enum precision precision;
    enum kind kind;
    bool is_transpose;
    int rank;
    ptrdiff_t n[4];
    ptrdiff_t howmany, blocks[2];
    fftw_r2r_kind kinds[4];
    unsigned flags;
    enum form form;
    bool in_place, new_arrays;
};

/* The functions of one precision. */
struct subject {
    struct local_size (*local_size)(const struct trial *trial, const ptrdiff_t *stored);
    void *(*plan)(const struct trial *trial, void *in, void *out);
    void (*execute)(const struct trial *trial, void *plan, void *in, void *out);
    void (*destroy)(void *plan);
};

extern const struct subject subjects[2]; /* by precision */

extern MPI_Comm comm; /* of the ranks under test */
extern int my_rank, rank_count;

/* Collective, so that all ranks pass or fail a test together. */
bool on_all_ranks(bool holds);

/* Collective. Prints the problem if it fails. */
bool passes(const struct trial *trial);

static inline bool has_real_side(const struct trial *trial)
{
    return trial->kind == REAL_TO_COMPLEX || trial->kind == COMPLEX_TO_REAL;
}

static inline int sign_of(const struct trial *trial)
{
    return trial->kind == BACKWARD ? FFTW_BACKWARD : FFTW_FORWARD;
}

static inline bool is_transposed(const struct trial *trial, enum side side)
{
    return trial->flags & (side == INPUT ? FFTW_MPI_TRANSPOSED_IN : FFTW_MPI_TRANSPOSED_OUT);
}

/* The dimension that one side deals out. */
static inline int dealt_dimension(const struct trial *trial, enum side side)
{
    return trial->is_transpose ? side == OUTPUT : is_transposed(trial, side);
}

#endif
