#include "request.h"

/* Keeps every count of bytes, padding included, far inside a ptrdiff_t. */
static const double MAX_POINTS = 0x1p56;

const char *clf_mpi_check_communicator(MPI_Comm comm)
{
    int started, ended, joins_two_groups;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (!started || ended)
        return ended ? "MPI_Finalize has been called" : "MPI_Init has not been called";
    if (comm == MPI_COMM_NULL)
        return "the communicator is MPI_COMM_NULL";
    MPI_Comm_test_inter(comm, &joins_two_groups);
    return joins_two_groups ? "the communicator is an intercommunicator" : NULL;
}

const char *clf_mpi_open_communicator(MPI_Comm comm, MPI_Comm *copy)
{
    const char *cause = clf_mpi_check_communicator(comm);
    if (cause)
        return cause;
    if (MPI_Comm_dup(comm, copy) != MPI_SUCCESS)
        return "MPI cannot copy the communicator";
    MPI_Comm_set_errhandler(*copy, MPI_ERRORS_ARE_FATAL);
    return NULL;
}

const char *clf_mpi_check_grid(const struct grid *grid)
{
    if (grid->rank < 1 || grid->rank > MAX_DIMENSIONS)
        return "the number of dimensions must be from 1 to 32";
    if (!grid->n)
        return "the list of lengths is NULL";
    if (grid->howmany < 0)
        return "howmany must not be negative";
    if (grid->blocks[0] < 0 || grid->blocks[1] < 0)
        return "a block size must not be negative";
    double points = grid->howmany ? (double)grid->howmany : 1;
    for (int i = 0; i < grid->rank; i++) {
        if (grid->n[i] < 1)
            return "every length must be at least 1";
        points *= (double)grid->n[i];
    }
    return points > MAX_POINTS ? "it has more than 2^56 points" : NULL;
}

static const char *check_kinds(const struct request *request)
{
    if (!request->kinds)
        return "the list of kinds is NULL";
    for (int i = 0; i < request->grid.rank; i++) {
        if ((unsigned)request->kinds[i] > FFTW_RODFT11)
            return "a kind is none of FFTW's";
        if (request->kinds[i] == FFTW_REDFT00 && request->grid.n[i] == 1)
            return "FFTW_REDFT00 needs a length of at least 2";
    }
    return NULL;
}

static const char *check_flags(const struct request *request)
{
    const int rank = request->grid.rank;
    if (request->flags & SCRAMBLED_FLAGS && (rank > 1 || request->kind > BACKWARD))
        return "the SCRAMBLED flags are for complex transforms of one dimension";
    if (request->flags & TRANSPOSED_FLAGS && rank == 1)
        return "the TRANSPOSED flags need two dimensions or more";
    if (request->kind != REAL_TO_COMPLEX && request->kind != COMPLEX_TO_REAL)
        return NULL;
    if (rank == 1)
        return "r2c and c2r need two dimensions or more";
    const unsigned real_side =
        request->kind == REAL_TO_COMPLEX ? FFTW_MPI_TRANSPOSED_IN : FFTW_MPI_TRANSPOSED_OUT;
    return rank == 2 && request->flags & real_side
               ? "in two dimensions, only the complex side can be transposed"
               : NULL;
}

static bool has_kinds(const struct request *request)
{
    return request->kind == REAL_TO_REAL && !request->is_transpose;
}

const char *clf_mpi_check_request(const struct request *request)
{
    const char *cause = clf_mpi_check_grid(&request->grid);
    if (!cause && has_kinds(request))
        cause = check_kinds(request);
    return cause ? cause : check_flags(request);
}

static uint64_t mix(uint64_t hash, int64_t value)
{
    hash = (hash ^ (uint64_t)value) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 29;
}

uint64_t clf_mpi_fingerprint(const struct request *request)
{
    const struct grid *grid = &request->grid;
    const int64_t facts[] = {
        request->precision,    request->kind,
        request->is_transpose, request->flags & (SCRAMBLED_FLAGS | TRANSPOSED_FLAGS),
        grid->howmany,         grid->blocks[INPUT],
        grid->blocks[OUTPUT]};
    uint64_t hash = mix(0, grid->rank);
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++)
        hash = mix(hash, facts[i]);
    for (int i = 0; i < grid->rank; i++)
        hash = mix(mix(hash, grid->n[i]), has_kinds(request) ? request->kinds[i] : 0);
    return hash;
}

void clf_mpi_describe(const struct request *request, char *text, size_t size)
{
    static const char *const kinds[] = {[FORWARD] = "forward",
                                        [BACKWARD] = "backward",
                                        [REAL_TO_COMPLEX] = "r2c",
                                        [COMPLEX_TO_REAL] = "c2r",
                                        [REAL_TO_REAL] = "r2r"};
    const struct grid *grid = &request->grid;
    size_t used =
        (size_t)snprintf(text, size, "%s %s", request->precision == DOUBLE ? "double" : "single",
                         request->is_transpose ? "transpose" : kinds[request->kind]);
    for (int i = 0; grid->n && i < grid->rank && i < MAX_DIMENSIONS && used < size; i++)
        used += (size_t)snprintf(text + used, size - used, "%c%td", i ? 'x' : ' ', grid->n[i]);
    if (used < size)
        snprintf(text + used, size - used, ", howmany %td", grid->howmany);
}
