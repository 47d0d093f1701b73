/* What the MPI planners return: a chain of stages, which all ranks make and run together. */
#ifndef CLFFTW_MPI_PLAN_H
#define CLFFTW_MPI_PLAN_H

#include "layered_plan.h"
#include "stage.h"

struct mpi_plan {
    struct layered_plan base;
    int references;
    struct context context; /* with a communicator of its own */
    enum kind kind;
    void *arrays[2];  /* by side, as given to the planner */
    bool has_data[2]; /* by side, on this rank */
    char description[256];
    int stage_count;
    struct stage stages[MAX_STEPS];
};

/* Collective. If it fails on any rank, the first of those prints the cause and all return NULL. */
struct mpi_plan *clf_mpi_plan_create(const struct request *request, MPI_Comm comm);

void clf_mpi_plan_destroy(void *handle);

#endif
