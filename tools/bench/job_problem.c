#include "job_problem.h"

bool job_problem(const struct job *job, struct problem *problem, struct error *error)
{
    static const enum kind kinds[JOB_KIND_COUNT] = {[JOB_C2C] = FORWARD,
                                                    [JOB_R2C] = REAL_TO_COMPLEX,
                                                    [JOB_C2R] = COMPLEX_TO_REAL,
                                                    [JOB_DCT2] = REAL_TO_REAL};
    *problem = (struct problem){.precision = job->precision,
                                .kind = kinds[job->kind],
                                .placement = OUT_OF_PLACE,
                                .aligned = true};
    struct dim dims[JOB_MAX_RANK];
    struct dim loop = {.n = job->batch};
    for (enum side side = INPUT; side <= OUTPUT; side++) {
        int64_t stride = job_width(job, side);
        for (int axis = job->rank - 1; axis >= 0; axis--) {
            dims[axis].n = job->n[axis];
            dims[axis].stride[side] = stride;
            stride *= axis == job->rank - 1 ? job_row_length(job, side) : job->n[axis];
        }
        loop.stride[side] = stride;
    }
    if (job->kind != JOB_DCT2)
        return clf_problem_set_layout(problem, dims, job->rank, &loop, 1, error);
    enum r2r_kind r2r[JOB_MAX_RANK];
    for (int axis = 0; axis < job->rank; axis++)
        r2r[axis] = DCT2;
    return clf_problem_set_r2r_layout(problem, dims, r2r, job->rank, &loop, 1, error);
}
