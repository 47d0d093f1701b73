/* Every rank makes the whole input and its reference, and compares its own slab. */
#include "trial.h"

#include "../oracle/random.h"
#include "../oracle/reals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { GUARD_BYTES = 256, FILLER = 0x7b, UNITS_OF_ROUNDOFF = 12 };

/* One side of the whole array, in row-major order and padded. */
struct whole {
    ptrdiff_t n[4], width; /* width: the reals of one point, over all of the batch */
    ptrdiff_t reals;
    ptrdiff_t last_length; /* without its padding */
    long double *values;
};

bool on_all_ranks(bool holds)
{
    int own = holds, all;
    MPI_Allreduce(&own, &all, 1, MPI_INT, MPI_LAND, comm);
    return all;
}

static void *require(void *memory)
{
    if (!memory)
        abort();
    return memory;
}

static bool is_real(const struct trial *trial, enum side side)
{
    return trial->kind == REAL_TO_REAL ||
           trial->kind == (side == INPUT ? REAL_TO_COMPLEX : COMPLEX_TO_REAL);
}

static struct whole whole_of(const struct trial *trial, enum side side)
{
    const int last = trial->rank - 1;
    struct whole whole = {.n = {1, 1, 1, 1},
                          .width = trial->howmany * (is_real(trial, side) ? 1 : 2)};
    memcpy(whole.n, trial->n, (size_t)trial->rank * sizeof *whole.n);
    if (has_real_side(trial))
        whole.n[last] = (trial->n[last] / 2 + 1) * (is_real(trial, side) ? 2 : 1);
    whole.last_length = min64(whole.n[last], trial->n[last]);
    whole.reals = whole.n[0] * whole.n[1] * whole.n[2] * whole.n[3] * whole.width;
    whole.values = require(calloc((size_t)whole.reals + 1, sizeof(long double)));
    return whole;
}

static void fill(struct whole *whole, enum precision precision)
{
    struct random random = random_stream(1, 0);
    for (ptrdiff_t i = 0; i < whole->reals; i++) {
        const long double value = random_real(&random);
        whole->values[i] = precision == DOUBLE ? (double)value : (float)value;
    }
}

/* Destroys the input. */
static void compute_reference(const struct trial *trial, const struct whole wholes[2])
{
    const fftw_iodim64 batch = {trial->howmany, 1, 1};
    fftw_iodim64 dims[4];
    ptrdiff_t in_stride = trial->howmany, out_stride = trial->howmany;
    for (int i = trial->rank - 1; i >= 0; i--) {
        dims[i] = (fftw_iodim64){trial->n[i], in_stride, out_stride};
        in_stride *= wholes[INPUT].n[i];
        out_stride *= wholes[OUTPUT].n[i];
    }
    void *in = wholes[INPUT].values, *out = wholes[OUTPUT].values;
    if (trial->is_transpose) {
        memcpy(out, in, (size_t)wholes[INPUT].reals * sizeof(long double));
        return;
    }
#define LAYOUT trial->rank, dims, 1, &batch, in, out
    fftwl_plan plan = require(
        trial->kind == REAL_TO_REAL ? fftwl_plan_guru64_r2r(LAYOUT, trial->kinds, FFTW_ESTIMATE)
        : trial->kind == REAL_TO_COMPLEX ? fftwl_plan_guru64_dft_r2c(LAYOUT, FFTW_ESTIMATE)
        : trial->kind == COMPLEX_TO_REAL
            ? fftwl_plan_guru64_dft_c2r(LAYOUT, FFTW_ESTIMATE)
            : fftwl_plan_guru64_dft(LAYOUT, sign_of(trial), FFTW_ESTIMATE));
    fftwl_execute(plan);
    fftwl_destroy_plan(plan);
}

/* The scrambled order is the library's own: the transpose of the matrix that it makes of a line. */
static ptrdiff_t unscrambled(const struct trial *trial, enum side side, ptrdiff_t position)
{
    if (!(trial->flags & (side == INPUT ? FFTW_MPI_SCRAMBLED_IN : FFTW_MPI_SCRAMBLED_OUT)))
        return position;
    const struct grid grid = {1, trial->n, trial->howmany, {0}};
    const struct line line = clf_mpi_line(&grid, trial->kind, trial->flags, rank_count);
    const ptrdiff_t width = side == INPUT ? line.rows : line.columns;
    return width ? position % width * (trial->n[0] / width) + position / width : position;
}

/* Where a real of the slab lies in the whole array, or -1 for padding. */
static ptrdiff_t locate(const struct trial *trial, enum side side, const struct whole *whole,
                        struct slab slab, ptrdiff_t index)
{
    const int dealt = dealt_dimension(trial, side);
    const ptrdiff_t tuple = whole->n[2] * whole->n[3] * whole->width, others = whole->n[!dealt];
    const bool is_column_major = trial->is_transpose && is_transposed(trial, side);
    const ptrdiff_t cell = index / tuple;
    ptrdiff_t at[2];
    at[dealt] = slab.start + (is_column_major ? cell % slab.count : cell / others);
    at[!dealt] = is_column_major ? cell / slab.count : cell % others;
    const ptrdiff_t found =
        (unscrambled(trial, side, at[0]) * whole->n[1] + at[1]) * tuple + index % tuple;
    return found / whole->width % whole->n[trial->rank - 1] < whole->last_length ? found : -1;
}

static ptrdiff_t reals_in(const struct trial *trial, enum side side, const struct whole *whole,
                          struct slab slab)
{
    return whole->reals / whole->n[dealt_dimension(trial, side)] * slab.count;
}

static void load_slab(const struct trial *trial, const struct whole *whole, struct slab slab,
                      void *array)
{
    for (ptrdiff_t i = 0; i < reals_in(trial, INPUT, whole, slab); i++) {
        const ptrdiff_t at = locate(trial, INPUT, whole, slab, i);
        real_store(array, real_bytes(trial->precision), i, at < 0 ? NAN : whole->values[at]);
    }
}

/* Collective. The relative L2 error, in units of roundoff. */
static double error_of(const struct trial *trial, const struct whole *whole, struct slab slab,
                       const void *array)
{
    double own[2] = {0}, all[2];
    for (ptrdiff_t i = 0; i < reals_in(trial, OUTPUT, whole, slab); i++) {
        const ptrdiff_t at = locate(trial, OUTPUT, whole, slab, i);
        if (at < 0)
            continue;
        own[0] +=
            (double)powl(real_load(array, real_bytes(trial->precision), i) - whole->values[at], 2);
        own[1] += (double)powl(whole->values[at], 2);
    }
    MPI_Allreduce(own, all, 2, MPI_DOUBLE, MPI_SUM, comm);
    if (all[1] == 0)
        return trial->howmany ? INFINITY : 0;
    return sqrt(all[0] / all[1]) / (trial->precision == DOUBLE ? 0x1p-53 : 0x1p-24);
}

static char *guarded_array(size_t bytes)
{
    return memset(require(fftw_malloc(bytes + GUARD_BYTES)), FILLER, bytes + GUARD_BYTES);
}

static bool guard_is_whole(const char *guard)
{
    return guard[0] == FILLER && memcmp(guard, guard + 1, GUARD_BYTES - 1) == 0;
}

static bool may_destroy_input(const struct trial *trial)
{
    bool has_hc2r = false;
    for (int i = 0; trial->kind == REAL_TO_REAL && i < trial->rank; i++)
        has_hc2r |= trial->kinds[i] == FFTW_HC2R;
    return trial->in_place || trial->kind == COMPLEX_TO_REAL || has_hc2r;
}

/* Returns what went wrong, or NULL. */
static const char *execute_and_check(const struct trial *trial, void *plan, char *in, char *out,
                                     size_t bytes, const struct slab slabs[2])
{
    struct whole wholes[] = {whole_of(trial, INPUT), whole_of(trial, OUTPUT)};
    fill(&wholes[INPUT], trial->precision);
    load_slab(trial, &wholes[INPUT], slabs[INPUT], in);
    char *original = memcpy(guarded_array(bytes), in, bytes);
    compute_reference(trial, wholes);
    subjects[trial->precision].execute(trial, plan, in, out);

    const double error = error_of(trial, &wholes[OUTPUT], slabs[OUTPUT], out);
    const bool is_preserved = may_destroy_input(trial) || memcmp(original, in, bytes) == 0;
    fftw_free(original);
    free(wholes[INPUT].values);
    free(wholes[OUTPUT].values);
    if (!guard_is_whole(in + bytes) || !guard_is_whole(out + bytes))
        return "wrote beyond the local size";
    if (!is_preserved)
        return "changed its input";
    return error <= (trial->is_transpose ? 0 : UNITS_OF_ROUNDOFF) ? NULL : "is not accurate";
}

static const char *run(const struct trial *trial)
{
    const struct subject *subject = &subjects[trial->precision];
    ptrdiff_t stored[4];
    memcpy(stored, trial->n, sizeof stored);
    if (has_real_side(trial))
        stored[trial->rank - 1] = stored[trial->rank - 1] / 2 + 1;
    const struct local_size size = subject->local_size(trial, stored);
    const size_t bytes = (size_t)size.elements * real_bytes(trial->precision) *
                         (trial->kind == REAL_TO_REAL ? 1 : 2);

    char *arrays[4];
    for (int i = 0; i < 4; i++)
        arrays[i] = guarded_array(bytes);
    char **used = &arrays[trial->new_arrays ? 2 : 0];
    void *plan = subject->plan(trial, arrays[0], arrays[!trial->in_place]);
    const char *fault =
        plan ? execute_and_check(trial, plan, used[0], used[!trial->in_place], bytes, size.slabs)
             : "has no plan";
    subject->destroy(plan);
    for (int i = 0; i < 4; i++)
        fftw_free(arrays[i]);
    return fault;
}

bool passes(const struct trial *trial)
{
    const char *fault = run(trial);
    if (fault) {
        const struct request request = {trial->precision, trial->kind, trial->is_transpose,
                                        .grid = {trial->rank, trial->n, trial->howmany, {0}}};
        char text[256];
        clf_mpi_describe(&request, text, sizeof text);
        printf("WRONG on rank %d of %d: %s, blocks %td and %td, flags %#x, %s, %s\n", my_rank,
               rank_count, text, trial->blocks[INPUT], trial->blocks[OUTPUT], trial->flags,
               trial->in_place ? "in place" : "out of place", fault);
    }
    return on_all_ranks(!fault);
}
