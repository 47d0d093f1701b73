#include "steps.h"

#include <string.h>

/* The whole array, with its axes in the order of the input. */
struct volume {
    enum kind kind;
    ptrdiff_t howmany;
    int count;
    struct axis axes[MAX_DIMENSIONS];
    int real_axis; /* the one that an r2c or c2r halves, or -1 */
};

static const struct deal stays = {0};

static struct axis transformed(ptrdiff_t n)
{
    return (struct axis){.n = n, .is_transformed = true};
}

static struct axis copied(ptrdiff_t n)
{
    return (struct axis){.n = n};
}

static struct step *add_step(struct steps *steps, enum kind kind, struct deal rows,
                             struct axis first, struct deal columns, ptrdiff_t howmany)
{
    struct step *step = &steps->list[steps->count++];
    *step =
        (struct step){kind, rows, columns, .axis_count = 1, .axes = {first}, .howmany = howmany};
    return step;
}

/* A second axis of length 1 would leave all the data on one rank between the exchanges. It can go
 * unless it is transposed or, in an r2r, has a gain. */
static struct volume volume_of(const struct request *request)
{
    const struct grid *grid = &request->grid;
    const bool may_drop = request->kind != REAL_TO_REAL && !(request->flags & TRANSPOSED_FLAGS);
    struct volume volume = {request->kind, grid->howmany, .real_axis = -1};
    for (int i = 0; i < grid->rank; i++)
        if (!may_drop || grid->n[i] > 1 || i == 0 || i == grid->rank - 1)
            volume.axes[volume.count++] =
                (struct axis){grid->n[i], true, request->kinds ? request->kinds[i] : FFTW_R2HC};
    if (request->kind == REAL_TO_COMPLEX || request->kind == COMPLEX_TO_REAL)
        volume.real_axis = volume.count - 1;
    if (request->flags & FFTW_MPI_TRANSPOSED_IN) {
        const struct axis first = volume.axes[0];
        volume.axes[0] = volume.axes[1];
        volume.axes[1] = first;
        volume.real_axis = volume.real_axis == 1 ? 0 : volume.real_axis;
    }
    return volume;
}

/* On the complex side of an r2c or c2r. */
static ptrdiff_t stored_length(const struct volume *volume, int axis)
{
    const ptrdiff_t n = volume->axes[axis].n;
    return axis == volume->real_axis ? n / 2 + 1 : n;
}

/* Appends the axes after the first two. */
static void add_tuple(struct step *step, const struct volume *volume, bool is_transformed)
{
    for (int i = 2; i < volume->count; i++)
        step->axes[step->axis_count++] =
            is_transformed ? volume->axes[i] : copied(stored_length(volume, i));
}

/* With all data on the first rank, the whole array is one row. */
static void add_serial(struct steps *steps, const struct volume *volume)
{
    struct step *step =
        add_step(steps, volume->kind, (struct deal){1, 1}, volume->axes[0], stays, volume->howmany);
    step->axis_count = volume->count;
    memcpy(step->axes, volume->axes, sizeof step->axes);
}

/* The halved axis comes first in an r2c and last in a c2r, and the tuple goes with it. */
static void add_both_axes(struct steps *steps, const struct volume *volume, struct deal in,
                          struct deal middle, struct deal out)
{
    const enum kind kind = volume->kind;
    const bool is_c2r = kind == COMPLEX_TO_REAL;
    struct step *first =
        add_step(steps, is_c2r ? BACKWARD : kind, in, volume->axes[1], middle, volume->howmany);
    add_tuple(first, volume, !is_c2r);
    struct step *second = add_step(steps, kind == REAL_TO_COMPLEX ? FORWARD : kind, middle,
                                   volume->axes[0], out, volume->howmany);
    add_tuple(second, volume, is_c2r);
}

/* The rows of this c2r must wait for the columns, so the first step only copies. */
static void add_c2r_of_plane(struct steps *steps, const struct volume *volume, struct deal in,
                             struct deal middle, struct deal out)
{
    add_step(steps, BACKWARD, in, copied(middle.n), middle, volume->howmany);
    add_step(steps, BACKWARD, middle, volume->axes[0], out, volume->howmany);
    add_step(steps, COMPLEX_TO_REAL, out, volume->axes[1], stays, volume->howmany);
}

static void reduce_volume(const struct request *request, int ranks, struct steps *steps)
{
    const struct volume volume = volume_of(request);
    const ptrdiff_t *blocks = request->grid.blocks;
    const bool flips =
        !(request->flags & FFTW_MPI_TRANSPOSED_IN) != !(request->flags & FFTW_MPI_TRANSPOSED_OUT);
    const struct deal in = deal(stored_length(&volume, 0), blocks[INPUT], ranks);
    const struct deal middle = deal(stored_length(&volume, 1), flips ? blocks[OUTPUT] : 0, ranks);
    const struct deal out = flips ? stays : deal(in.n, blocks[OUTPUT], ranks);
    /* FFTW cannot always interleave real rows in place, and steps are out of place. */
    const bool interleaves_rows = volume.real_axis >= 0 && volume.howmany > 1;
    if (in.block == in.n && out.block == in.n && !interleaves_rows)
        add_serial(steps, &volume);
    else if (volume.kind == COMPLEX_TO_REAL && volume.real_axis == 1)
        add_c2r_of_plane(steps, &volume, in, middle, out);
    else
        add_both_axes(steps, &volume, in, middle, out);
}

/* Cooley and Tukey's split. A scrambled side saves the exchange that is next to it. */
static void add_split_line(struct steps *steps, const struct request *request, struct line line,
                           int ranks)
{
    const enum kind kind = request->kind;
    const ptrdiff_t howmany = request->grid.howmany;
    const struct deal rows = deal(line.rows, 0, ranks), columns = deal(line.columns, 0, ranks);
    if (!(request->flags & FFTW_MPI_SCRAMBLED_IN))
        add_step(steps, kind, rows, copied(line.columns), columns, howmany);
    add_step(steps, kind, columns, transformed(line.rows), rows, howmany)->twiddles = true;
    add_step(steps, kind, rows, transformed(line.columns),
             request->flags & FFTW_MPI_SCRAMBLED_OUT ? stays : columns, howmany);
}

/* Deals out the transforms of the batch, which serves any length, kind and blocks. */
static void add_whole_lines(struct steps *steps, const struct volume *volume, struct line line,
                            int ranks)
{
    const struct deal batch = deal(volume->howmany, 0, ranks);
    add_step(steps, volume->kind, line.sides[INPUT], copied(batch.n), batch, 1);
    add_step(steps, volume->kind, batch, volume->axes[0], line.sides[OUTPUT], 1);
}

static const char *reduce_line(const struct request *request, int ranks, struct steps *steps)
{
    const struct volume volume = volume_of(request);
    const struct line line = clf_mpi_line(&request->grid, request->kind, request->flags, ranks);
    if (ranks_needed(line.sides[INPUT]) == 1 && ranks_needed(line.sides[OUTPUT]) == 1)
        add_serial(steps, &volume);
    else if (line.rows && request->kind != REAL_TO_REAL)
        add_split_line(steps, request, line, ranks);
    else if (request->flags & SCRAMBLED_FLAGS)
        return "the SCRAMBLED flags need the default blocks";
    else
        add_whole_lines(steps, &volume, line, ranks);
    return NULL;
}

static void reduce_transpose(const struct request *request, int ranks, struct steps *steps)
{
    const struct grid *grid = &request->grid;
    struct step *step =
        add_step(steps, REAL_TO_REAL, deal(grid->n[0], grid->blocks[INPUT], ranks),
                 copied(grid->n[1]), deal(grid->n[1], grid->blocks[OUTPUT], ranks), grid->howmany);
    step->column_major[INPUT] = request->flags & FFTW_MPI_TRANSPOSED_IN;
    step->column_major[OUTPUT] = request->flags & FFTW_MPI_TRANSPOSED_OUT;
}

static const char *check_blocks(const struct steps *steps, int ranks)
{
    if (ranks_needed(steps->list[0].rows) > ranks)
        return "the input's block size is too small for the ranks to hold the array";
    for (int i = 0; i < steps->count; i++)
        if (exchanges(&steps->list[i]) && ranks_needed(steps->list[i].columns) > ranks)
            return "the output's block size is too small for the ranks to hold the array";
    return NULL;
}

const char *clf_mpi_reduce(const struct request *request, int ranks, struct steps *steps)
{
    const char *cause = NULL;
    steps->count = 0;
    if (request->grid.howmany == 0)
        return NULL;
    if (request->is_transpose)
        reduce_transpose(request, ranks, steps);
    else if (request->grid.rank > 1)
        reduce_volume(request, ranks, steps);
    else
        cause = reduce_line(request, ranks, steps);
    return cause ? cause : check_blocks(steps, ranks);
}
