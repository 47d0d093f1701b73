#include "local.h"

/* Calls a serial function of either precision. Plans and arrays pass as void *. */
#define SERIAL(precision, name, ...)                                                               \
    ((precision) == DOUBLE ? fftw_##name(__VA_ARGS__) : fftwf_##name(__VA_ARGS__))
#define PLANNER(precision, name, ...)                                                              \
    ((precision) == DOUBLE ? (void *)fftw_##name(__VA_ARGS__) : (void *)fftwf_##name(__VA_ARGS__))

static bool is_real(enum kind kind, enum side side)
{
    return kind == REAL_TO_REAL || kind == (side == INPUT ? REAL_TO_COMPLEX : COMPLEX_TO_REAL);
}

/* In FFTW's MPI interface, real rows are padded even out of place. */
static ptrdiff_t stored_length(const struct step *step, int axis, enum side side)
{
    const ptrdiff_t n = step->axes[axis].n;
    if (axis < step->axis_count - 1 || is_real(step->kind, INPUT) == is_real(step->kind, OUTPUT))
        return n;
    return (n / 2 + 1) * (is_real(step->kind, side) ? 2 : 1);
}

/* The elements in the axes from `first` on. */
static ptrdiff_t span(const struct step *step, int first, enum side side)
{
    ptrdiff_t elements = step->howmany;
    for (int axis = first; axis < step->axis_count; axis++)
        elements *= stored_length(step, axis, side);
    return elements;
}

static ptrdiff_t element_bytes(const struct step *step, enum side side, enum precision precision)
{
    return (ptrdiff_t)real_bytes(precision) * (is_real(step->kind, side) ? 1 : 2);
}

ptrdiff_t clf_mpi_row_bytes(const struct step *step, enum side side, enum precision precision)
{
    return span(step, 0, side) * element_bytes(step, side, precision);
}

ptrdiff_t clf_mpi_tuple_bytes(const struct step *step, enum precision precision)
{
    return span(step, 1, OUTPUT) * element_bytes(step, OUTPUT, precision);
}

/* The arguments of a guru planner. */
struct guru {
    int rank, loop_rank;
    fftw_iodim64 dims[MAX_DIMENSIONS], loops[MAX_DIMENSIONS + 2];
    fftw_r2r_kind kinds[MAX_DIMENSIONS];
};

static struct guru lay_out(const struct step *step, ptrdiff_t rows)
{
    const bool reads_columns = step->column_major[INPUT], writes_columns = packs_by_columns(step);
    struct guru guru = {
        .loop_rank = 2,
        .loops = {{rows, span(step, reads_columns, INPUT), span(step, writes_columns, OUTPUT)},
                  {step->howmany, 1, 1}}};
    for (int i = 0; i < step->axis_count; i++) {
        const fftw_iodim64 dim = {
            step->axes[i].n, span(step, i + 1, INPUT) * (i == 0 && reads_columns ? rows : 1),
            span(step, i + 1, OUTPUT) * (i == 0 && writes_columns ? rows : 1)};
        if (step->axes[i].is_transformed) {
            guru.kinds[guru.rank] = step->axes[i].kind;
            guru.dims[guru.rank++] = dim;
        } else {
            guru.loops[guru.loop_rank++] = dim;
        }
    }
    return guru;
}

struct local clf_mpi_local_create(const struct step *step, ptrdiff_t rows, enum precision precision,
                                  void *in, void *out, unsigned flags)
{
    const struct guru guru = lay_out(step, rows);
    const int sign = step->kind == FORWARD ? FFTW_FORWARD : FFTW_BACKWARD;
    struct local local = {precision, step->kind, NULL};
#define LAYOUT guru.rank, guru.dims, guru.loop_rank, guru.loops, in, out
    if (step->kind == REAL_TO_REAL)
        local.plan = PLANNER(precision, plan_guru64_r2r, LAYOUT, guru.kinds, flags);
    else if (step->kind == REAL_TO_COMPLEX)
        local.plan = PLANNER(precision, plan_guru64_dft_r2c, LAYOUT, flags);
    else if (step->kind == COMPLEX_TO_REAL)
        local.plan = PLANNER(precision, plan_guru64_dft_c2r, LAYOUT, flags);
    else
        local.plan = PLANNER(precision, plan_guru64_dft, LAYOUT, sign, flags);
#undef LAYOUT
    return local;
}

void clf_mpi_local_execute(struct local local, void *in, void *out)
{
    if (local.kind == REAL_TO_REAL)
        SERIAL(local.precision, execute_r2r, local.plan, in, out);
    else if (local.kind == REAL_TO_COMPLEX)
        SERIAL(local.precision, execute_dft_r2c, local.plan, in, out);
    else if (local.kind == COMPLEX_TO_REAL)
        SERIAL(local.precision, execute_dft_c2r, local.plan, in, out);
    else
        SERIAL(local.precision, execute_dft, local.plan, in, out);
}

void clf_mpi_local_flops(struct local local, double counts[3])
{
    SERIAL(local.precision, flops, local.plan, &counts[0], &counts[1], &counts[2]);
}

char *clf_mpi_local_text(struct local local)
{
    return SERIAL(local.precision, sprint_plan, local.plan);
}

void clf_mpi_local_destroy(struct local local)
{
    SERIAL(local.precision, destroy_plan, local.plan);
}
