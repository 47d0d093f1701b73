#include "wisdom_entry.h"

#include <inttypes.h>

_Static_assert(MAX_ENTRY_BYTES > 128 + MAX_RANK * 80, "the longest problem fits in an entry");

enum rigour clf_rigour(unsigned flags)
{
    if (flags & FFTW_ESTIMATE)
        return ESTIMATE;
    if (flags & FFTW_EXHAUSTIVE)
        return EXHAUSTIVE;
    return flags & FFTW_PATIENT ? PATIENT : MEASURE;
}

/* Like the function below, returns the end of what it wrote. */
static char *write_dim(char *end, const char *role, struct dim dim)
{
    return end + sprintf(end, " %s:%" PRId64 ":%" PRId64 ":%" PRId64, role, dim.n,
                         dim.stride[INPUT], dim.stride[OUTPUT]);
}

static char *write_problem(char *end, const struct problem *problem)
{
    static const char *const kinds[] = {"forward", "backward", "r2c", "c2r", "r2r"};
    static const char *const placements[] = {"out-of-place", "in-place", "overlapping"};
    static const char *const r2r_kinds[] = {"r2hc", "hc2r", "dht",  "dct1", "dct3", "dct2",
                                            "dct4", "dst1", "dst3", "dst2", "dst4"};
    end += sprintf(end, " %s %s%s", kinds[problem->kind], placements[problem->placement],
                   problem->split ? " split" : "");
    for (int i = 0; i < problem->dims.rank; i++)
        end = write_dim(end, problem->kind == REAL_TO_REAL ? r2r_kinds[problem->r2r[i]] : "dft",
                        problem->dims.dims[i]);
    for (int i = 0; i < problem->loops.rank; i++)
        end = write_dim(end, "loop", problem->loops.dims[i]);
    if (problem->gain)
        end += sprintf(end, " gain:%d", problem->gain);
    return end;
}

void clf_planned_entry(const struct problem *problem, enum rigour rigour,
                       char entry[MAX_ENTRY_BYTES])
{
    static const char *const rigours[] = {"estimate", "measure", "patient", "exhaustive"};
    write_problem(entry + sprintf(entry, "planned %s", rigours[rigour]), problem);
}
