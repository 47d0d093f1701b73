/* A problem in words, for people and for files. */
#include "core/problem.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const kinds[] = {"forward", "backward", "r2c", "c2r", "r2r"};
static const char *const r2r_kinds[] = {"r2hc", "hc2r", "dht",  "dct1", "dct3", "dct2",
                                        "dct4", "dst1", "dst3", "dst2", "dst4"};

struct problem_name clf_problem_name(const struct problem *problem)
{
    static const char *const placements[] = {"out of place", "in place", "overlapping"};
    char lengths[16 * MAX_RANK] = "rank 0";
    const bool is_r2r = problem->kind == REAL_TO_REAL;
    size_t used = 0;
    for (int i = 0; i < problem->dims.rank; i++)
        used += (size_t)snprintf(lengths + used, sizeof lengths - used, "%s%" PRId64 "%s%s",
                                 i == 0   ? ""
                                 : is_r2r ? " x "
                                          : "x",
                                 problem->dims.dims[i].n, is_r2r ? " " : "",
                                 is_r2r ? r2r_kinds[problem->r2r[i]] : "");
    struct problem_name name;
    snprintf(name.text, sizeof name.text, "%s %s%s %.400s, batch %" PRId64 ", %s",
             problem->precision == DOUBLE ? "double" : "float", problem->split ? "split " : "",
             kinds[problem->kind], lengths, clf_tensor_size(&problem->loops),
             placements[problem->placement]);
    return name;
}

static char *write_dim(char *end, const char *role, struct dim dim)
{
    return end + sprintf(end, " %s:%" PRId64 ":%" PRId64 ":%" PRId64, role, dim.n,
                         dim.stride[INPUT], dim.stride[OUTPUT]);
}

char *clf_problem_spell(const struct problem *problem, char *end)
{
    static const char *const placements[] = {"out-of-place", "in-place", "overlapping"};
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
