#include "timing.h"

#include <stdlib.h>

bool time_executes(const struct contender *contender, struct task *task, int count, double *seconds,
                   struct error *error)
{
    if (!contender->storage->finish(error))
        return false;
    const double start = clf_now();
    for (int i = 0; i < count; i++)
        if (!contender->execute(task, error))
            return false;
    if (!contender->storage->finish(error))
        return false;
    *seconds = (clf_now() - start) / count;
    return true;
}

static int compare(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double median(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, compare);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}
