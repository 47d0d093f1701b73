#include "tune.h"

#include "allocate.h"
#include "api_plan.h"
#include "planning.h"

#include <err.h>
#include <limits.h>
#include <stdlib.h>

/* The elements that one transform takes on one side, with real rows padded in place. */
static int64_t elements(const struct request *request, enum side side)
{
    const int64_t last = request->lengths[request->rank - 1];
    const int64_t rows = request->points / request->batch / last;
    if (request->kind != REAL_TO_COMPLEX && request->kind != COMPLEX_TO_REAL)
        return rows * last;
    if (side == (request->kind == REAL_TO_COMPLEX ? OUTPUT : INPUT))
        return rows * (last / 2 + 1);
    return rows * (request->in_place ? 2 * (last / 2 + 1) : last);
}

/* A distance that an int cannot hold comes out as 0. */
static struct embedding embedding(const struct request *request, enum side side)
{
    if (request->interleaved || request->batch == 1)
        return (struct embedding){.stride = request->batch, .distance = 1};
    const int64_t distance = elements(request, side);
    return (struct embedding){.stride = 1, .distance = distance <= INT_MAX ? (int)distance : 0};
}

static const char *plan_on(const struct request *request, struct call call, unsigned flags)
{
    const struct embedding in = embedding(request, INPUT), out = embedding(request, OUTPUT);
    if (!in.distance || !out.distance) {
        warnx("%s: the transforms are too far apart for FFTW's plan_many", request->word);
        return NULL;
    }
    const struct layout layout =
        many_layout(request->rank, request->lengths, request->batch, in, out);
    struct api_plan *plan = clf_make_plan(with_kinds(layout, request->kinds), call, flags, NULL);
    const char *venue = plan ? clf_api_plan_venue(plan) : NULL;
    clf_api_plan_destroy(plan, call.precision);
    return venue;
}

const char *tune(const struct request *request, enum precision precision, unsigned flags)
{
    /* A complex number for each point is room for any kind. */
    const size_t points = (size_t)request->points, size = 2 * real_bytes(precision);
    void *in = clf_allocate_aligned(points, size);
    void *out = request->in_place ? in : clf_allocate_aligned(points, size);
    const struct call call = {precision, request->kind,
                              .arrays = {[ARRAY_IN] = in, [ARRAY_OUT] = out}};
    const char *venue = NULL;
    if (in && out)
        venue = plan_on(request, call, flags);
    else
        warnx("%s: out of memory for its arrays", request->word);
    if (out != in)
        free(out);
    free(in);
    return venue;
}
