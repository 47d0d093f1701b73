/* How hard to look for a fast plan. */
#ifndef CLFFTW_CORE_EFFORT_H
#define CLFFTW_CORE_EFFORT_H

#include <stdbool.h>
#include <stddef.h>

/* ESTIMATE uses the general kernels, and so compiles nothing for a new length. The others compile
 * and time more and more of the planner's candidates. */
enum rigour { ESTIMATE, MEASURE, PATIENT, EXHAUSTIVE };

/* A recipe names a plan's choices, in words of lower-case letters, digits and ":/" with one space
 * between them. It is only a preference among the planner's own candidates, so any text is safe. */
enum { MAX_RECIPE_BYTES = 512 };

struct effort {
    enum rigour rigour;
    double seconds;     /* after which no further candidate is tried; negative for no limit */
    const char *recipe; /* if not NULL, it is followed and nothing is timed */
};

/* Whether any candidate is timed. */
static inline bool clf_effort_searches(struct effort effort)
{
    return !effort.recipe && effort.rigour > ESTIMATE && effort.seconds != 0;
}

/* Specialised kernels, as the cost model ranks them. */
#define FIRST_CANDIDATE ((struct effort){.recipe = ""})

#define GENERAL_KERNELS ((struct effort){.rigour = ESTIMATE})

#endif
