/* A trial's calls in one precision. The including file defines API(name) and OWN(name). */

/* As FFTW's manual has a program ask. The slabs are by side. */
static struct local_size OWN(local_size)(const struct trial *trial, const ptrdiff_t *n)
{
    struct local_size size = {0};
    struct slab slabs[2];
#define SLAB(index) &slabs[index].count, &slabs[index].start
    const enum form form = simplest_form(trial);
    const int rank = trial->rank, in = dealt_dimension(trial, INPUT);
    const int out = dealt_dimension(trial, OUTPUT);
    if (rank == 1) {
        size.elements =
            form == MANY ? API(mpi_local_size_many_1d)(n[0], trial->howmany, comm, sign_of(trial),
                                                       trial->flags, SLAB(0), SLAB(1))
                         : API(mpi_local_size_1d)(n[0], comm, sign_of(trial), trial->flags, SLAB(0),
                                                  SLAB(1));
        for (enum side side = INPUT; side <= OUTPUT; side++) {
            if (trial->blocks[side])
                size.elements = max64(size.elements, API(mpi_local_size_many)(1, n, trial->howmany,
                                                                              trial->blocks[side],
                                                                              comm, SLAB(side)));
            size.slabs[side] = slabs[side];
        }
        return size;
    }
    if (form == MANY) {
        const ptrdiff_t *blocks = trial->blocks;
        size.elements = API(mpi_local_size_many_transposed)(rank, n, trial->howmany, blocks[in],
                                                            blocks[!in], comm, SLAB(0), SLAB(1));
        size.slabs[INPUT] = slabs[in];
        if (in == out) /* the second block is the output's, in the same dimension */
            API(mpi_local_size_many_transposed)
        (rank, n, trial->howmany, blocks[!in], blocks[in], comm, SLAB(0), SLAB(1));
        size.slabs[OUTPUT] = slabs[out];
        return size;
    }
    if (in || out)
        size.elements =
            form == BY_RANK ? API(mpi_local_size_transposed)(rank, n, comm, SLAB(0), SLAB(1))
            : rank == 2
                ? API(mpi_local_size_2d_transposed)(n[0], n[1], comm, SLAB(0), SLAB(1))
                : API(mpi_local_size_3d_transposed)(n[0], n[1], n[2], comm, SLAB(0), SLAB(1));
    else
        size.elements = form == BY_RANK ? API(mpi_local_size)(rank, n, comm, SLAB(0))
                        : rank == 2     ? API(mpi_local_size_2d)(n[0], n[1], comm, SLAB(0))
                                        : API(mpi_local_size_3d)(n[0], n[1], n[2], comm, SLAB(0));
    return (struct local_size){size.elements, {slabs[in], slabs[out]}};
#undef SLAB
}

static void *OWN(plan)(const struct trial *trial, void *in, void *out)
{
    const ptrdiff_t *n = trial->n;
    const fftw_r2r_kind *kinds = trial->kinds;
    const enum form form = simplest_form(trial);
    const unsigned flags = trial->flags;
    const int rank = trial->rank;
#define BATCH trial->howmany, trial->blocks[INPUT], trial->blocks[OUTPUT]
#define ANY_FORM(dft, ...)                                                                         \
    (form == MANY      ? API(mpi_plan_many_##dft)(rank, n, BATCH, in, out, comm, __VA_ARGS__)      \
     : form == BY_RANK ? API(mpi_plan_##dft)(rank, n, in, out, comm, __VA_ARGS__)                  \
     : rank == 2       ? API(mpi_plan_##dft##_2d)(n[0], n[1], in, out, comm, __VA_ARGS__)          \
                       : API(mpi_plan_##dft##_3d)(n[0], n[1], n[2], in, out, comm, __VA_ARGS__))
    if (trial->is_transpose)
        return form == MANY ? API(mpi_plan_many_transpose)(n[0], n[1], BATCH, in, out, comm, flags)
                            : API(mpi_plan_transpose)(n[0], n[1], in, out, comm, flags);
    if (has_real_side(trial))
        return trial->kind == REAL_TO_COMPLEX ? ANY_FORM(dft_r2c, flags) : ANY_FORM(dft_c2r, flags);
    if (trial->kind != REAL_TO_REAL)
        return form == BY_LENGTHS && rank == 1
                   ? API(mpi_plan_dft_1d)(n[0], in, out, comm, sign_of(trial), flags)
                   : ANY_FORM(dft, sign_of(trial), flags);
    if (form == MANY)
        return API(mpi_plan_many_r2r)(rank, n, BATCH, in, out, comm, kinds, flags);
    if (form == BY_RANK || rank == 1)
        return API(mpi_plan_r2r)(rank, n, in, out, comm, kinds, flags);
    return rank == 2 ? API(mpi_plan_r2r_2d)(n[0], n[1], in, out, comm, kinds[0], kinds[1], flags)
                     : API(mpi_plan_r2r_3d)(n[0], n[1], n[2], in, out, comm, kinds[0], kinds[1],
                                            kinds[2], flags);
#undef ANY_FORM
#undef BATCH
}

static void OWN(execute)(const struct trial *trial, void *plan, void *in, void *out)
{
    if (!trial->new_arrays)
        API(execute)(plan);
    else if (trial->kind == REAL_TO_REAL)
        API(mpi_execute_r2r)(plan, in, out);
    else if (trial->kind == REAL_TO_COMPLEX)
        API(mpi_execute_dft_r2c)(plan, in, out);
    else if (trial->kind == COMPLEX_TO_REAL)
        API(mpi_execute_dft_c2r)(plan, in, out);
    else
        API(mpi_execute_dft)(plan, in, out);
}

static void OWN(destroy)(void *plan)
{
    API(destroy_plan)(plan);
}

#undef API
#undef OWN
