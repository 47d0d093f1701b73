/* The input is a line of problems for clfftw-bench, and a problem for clfftw-wisdom. */
#include "wisdom/syntax.h"
#include "bench/parse.h"
#include "fuzz.h"

#include <limits.h>
#include <stdlib.h>

#define MOST_POINTS (INT64_C(1) << MAX_POINTS_LOG2)

static int64_t times(int64_t points, int64_t count)
{
    assert(count >= 1 && count <= INT_MAX && count <= MOST_POINTS / points);
    return points * count;
}

static void check_job(const struct job *job)
{
    assert(job->rank >= 1 && job->rank <= JOB_MAX_RANK && job->kind < JOB_KIND_COUNT);
    int64_t points = times(1, job->batch);
    for (int i = 0; i < job->rank; i++)
        points = times(points, job->n[i]);
    assert(job_bytes(job, INPUT) >= (size_t)points && job_bytes(job, OUTPUT) >= (size_t)points);

    struct job_list again = {0};
    struct error error;
    const bool valid = parse_line(&again, job_name(job).text, &error);
    assert(valid && again.count == 1);
    const struct job *same = again.jobs;
    assert(same->precision == job->precision && same->kind == job->kind &&
           same->batch == job->batch && memcmp(same->n, job->n, sizeof job->n) == 0);
    free(again.jobs);
}

static void check_bench(const char *text)
{
    struct job_list list = {0};
    struct error error = {.text = ""};
    const bool valid = parse_line(&list, text, &error);
    assert(valid || (*error.text && !strchr(error.text, '\n')));
    for (int i = 0; i < list.count; i++)
        check_job(&list.jobs[i]);
    free(list.jobs);
}

static void check_wisdom(const char *text)
{
    struct request request;
    struct error error = {.text = ""};
    if (!parse_request(text, &request, &error)) {
        assert(*error.text);
        return;
    }
    assert(request.rank >= 1 && request.rank <= MAX_AXES && strcmp(request.word, text) == 0);
    int64_t points = times(1, request.batch);
    for (int i = 0; i < request.rank; i++) {
        points = times(points, request.lengths[i]);
        assert(request.kinds[i] <= FFTW_RODFT11);
    }
    assert(points == request.points);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = as_text(data, size);
    check_bench(text);
    check_wisdom(text);
    free(text);
    return 0;
}
