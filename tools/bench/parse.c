#include "parse.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"

/* Consumes the next characters, in either case, if they are `token`. */
static bool take(const char **text, const char *token)
{
    const size_t length = strlen(token);
    if (strncasecmp(*text, token, length) != 0)
        return false;
    *text += length;
    return true;
}

static void skip_blanks(const char **text)
{
    *text += strspn(*text, BLANKS);
}

/* Consumes the blanks after a word. False if the word goes on. */
static bool end_word(const char **text)
{
    const char *end = *text;
    skip_blanks(text);
    return *text != end || *end == '\0' || *end == '#';
}

static bool take_word(const char **text, const char *word)
{
    const char *rest = *text;
    if (!take(&rest, word) || !end_word(&rest))
        return false;
    *text = rest;
    return true;
}

static bool expected(const char *what, const char *text, struct error *error)
{
    const int length = (int)strcspn(text, BLANKS "#");
    if (length == 0)
        return clf_fail(error, "expected %s, but the problem ends", what);
    return clf_fail(error, "expected %s, not '%.*s'", what, length < 40 ? length : 40, text);
}

static bool take_digits(const char **text, double *value)
{
    const char *start = *text;
    for (*value = 0; isdigit((unsigned char)**text); ++*text)
        *value = *value * 10 + (**text - '0');
    return *text != start;
}

/* A positive int, perhaps written as a power such as 2^20. */
static bool take_count(const char **text, int64_t *count)
{
    double base = 0;
    double exponent = 1;
    if (!take_digits(text, &base) || (take(text, "^") && !take_digits(text, &exponent)))
        return false;
    const double value = pow(base, exponent);
    *count = value <= INT_MAX ? llround(value) : 0;
    return *count > 0;
}

static bool parse_precision(const char **text, struct job *job, struct error *error)
{
    if (take_word(text, "f") || take_word(text, "float"))
        job->precision = SINGLE;
    else if (take_word(text, "d") || take_word(text, "double"))
        job->precision = DOUBLE;
    else
        return expected("a precision (f or d)", *text, error);
    return true;
}

static bool parse_kind(const char **text, struct job *job, struct error *error)
{
    for (job->kind = JOB_C2C; job->kind < JOB_KIND_COUNT; job->kind++)
        if (take_word(text, job_kind_names[job->kind]))
            return true;
    return expected("a kind (c2c, r2c, c2r or dct2)", *text, error);
}

static bool parse_size(const char **text, struct job *job, struct error *error)
{
    static const char what[] = "a size (lengths from 1 to 2^31-1, as in 1024 or 512x512)";
    const char *start = *text;
    do {
        if (job->rank == JOB_MAX_RANK)
            return clf_fail(error, "a size has at most %d lengths", JOB_MAX_RANK);
        if (!take_count(text, &job->n[job->rank++]))
            return expected(what, start, error);
    } while (take(text, "x"));
    return end_word(text) || expected(what, start, error);
}

static bool parse_batch(const char **text, struct job *job, struct error *error)
{
    const char *start = *text;
    job->batch = 1;
    if (*start == '\0' || *start == '#' || isalpha((unsigned char)*start))
        return true;
    return (take_count(text, &job->batch) && end_word(text)) ||
           expected("a batch (from 1 to 2^31-1)", start, error);
}

static bool check_points(const struct job *job, struct error *error)
{
    double points = (double)job->batch;
    for (int i = 0; i < job->rank; i++)
        points *= (double)job->n[i];
    return points <= ldexp(1, MAX_POINTS_LOG2) ||
           clf_fail(error, "the problem has more than 2^%d points", MAX_POINTS_LOG2);
}

static bool append(struct job_list *list, const struct job *job, struct error *error)
{
    struct job *jobs = realloc(list->jobs, (size_t)(list->count + 1) * sizeof *jobs);
    if (!jobs)
        return clf_fail(error, "out of memory");
    list->jobs = jobs;
    jobs[list->count++] = *job;
    return true;
}

bool parse_line(struct job_list *list, const char *line, struct error *error)
{
    skip_blanks(&line);
    while (*line != '\0' && *line != '#') {
        struct job job = {0};
        if (!parse_precision(&line, &job, error) || !parse_kind(&line, &job, error) ||
            !parse_size(&line, &job, error) || !parse_batch(&line, &job, error) ||
            !check_points(&job, error) || !append(list, &job, error))
            return false;
    }
    return true;
}

static bool parse_stream(struct job_list *list, FILE *file, const char *path, struct error *error)
{
    char *line = NULL;
    size_t capacity = 0;
    bool ok = true;
    for (int number = 1; ok && getline(&line, &capacity, file) >= 0; number++) {
        struct error cause;
        if (!parse_line(list, line, &cause))
            ok = clf_fail(error, "%s:%d: %s", path, number, cause.text);
    }
    if (ok && ferror(file))
        ok = clf_fail(error, "%s: %s", path, strerror(errno));
    free(line);
    return ok;
}

bool parse_file(struct job_list *list, const char *path, struct error *error)
{
    if (strcmp(path, "-") == 0)
        return parse_stream(list, stdin, "standard input", error);
    FILE *file = fopen(path, "r");
    if (!file)
        return clf_fail(error, "%s: %s", path, strerror(errno));
    const bool ok = parse_stream(list, file, path, error);
    fclose(file);
    return ok;
}
