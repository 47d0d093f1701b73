#include "contenders.h"

#include "../bench/library.h"
#include "options.h"

const struct contender ours = {
    "clfftw",          fftw_mpi_local_size_1d, fftw_mpi_local_size_transposed,
    fftw_mpi_plan_dft, fftw_set_timelimit,     fftw_execute,
    fftw_destroy_plan};

static bool start_threads(int threads, struct error *error)
{
    int (*init)(void);
    void (*plan_with)(int);
    void *library = library_open((const char *[]){"libfftw3_threads.so.3", NULL}, error);
    if (!library || !library_bind(library, "fftw_", "init_threads", &init, error) ||
        !library_bind(library, "fftw_", "plan_with_nthreads", &plan_with, error))
        return false;
    init();
    plan_with(threads);
    return true;
}

static bool try_loading(struct contender *fftw, int threads, struct error *error)
{
    void (*init)(void);
    void *library = library_open((const char *[]){"libfftw3_mpi.so.3", NULL}, error);
#define BIND(name) library_bind(library, "fftw_", #name, &fftw->name, error)
    if (!library || !BIND(mpi_local_size_1d) || !BIND(mpi_local_size_transposed) ||
        !BIND(mpi_plan_dft) || !BIND(set_timelimit) || !BIND(execute) || !BIND(destroy_plan) ||
        !library_bind(library, "fftw_", "mpi_init", &init, error) ||
        (threads > 1 && !start_threads(threads, error)))
        return false;
    init();
    return true;
}

struct contender load_fftw(int threads)
{
    struct contender fftw = {.name = "FFTW"};
    struct error error = {.text = "another rank cannot load it"};
    int is_loaded = try_loading(&fftw, threads, &error), all_are;
    MPI_Allreduce(&is_loaded, &all_are, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
    if (!all_are)
        give_up("FFTW (libfftw3-mpi3 on Debian)", error.text);
    return fftw;
}
