#include "cl/diagnose.h"

#include "cl/program.h"
#include "gen/source.h"
#include "plan/planner.h"

#include <stdlib.h>

char *clf_diagnose_callbacks(const struct device *device, const struct problem *problem)
{
    struct schedule schedule = {0};
    struct error ignored;
    clf_schedule(problem, &device->target, (struct preference){0}, &schedule, &ignored);
    char *log = NULL;
    for (int i = 0; !log && i < schedule.pass_count; i++) {
        const struct kernel *kernel = &schedule.passes[i].kernel;
        char *source = kernel->callbacks ? clf_generate(kernel) : NULL;
        log = source ? clf_failed_build_log(device, source) : NULL;
        free(source);
    }
    clf_schedule_free(&schedule);
    return log;
}
