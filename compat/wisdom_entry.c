#include "wisdom_entry.h"

_Static_assert(MAX_ENTRY_BYTES > 32 + MAX_SPELLING_BYTES, "the longest problem fits in an entry");

enum rigour clf_rigour(unsigned flags)
{
    if (flags & FFTW_ESTIMATE)
        return ESTIMATE;
    if (flags & FFTW_EXHAUSTIVE)
        return EXHAUSTIVE;
    return flags & FFTW_PATIENT ? PATIENT : MEASURE;
}

void clf_planned_entry(const struct problem *problem, enum rigour rigour,
                       char entry[MAX_ENTRY_BYTES])
{
    static const char *const rigours[] = {"estimate", "measure", "patient", "exhaustive"};
    clf_problem_spell(problem, entry + sprintf(entry, "planned %s", rigours[rigour]));
}
