#include "syntax.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Consumes the next letters, in either case, if they are `token`. */
static bool take(const char **text, const char *token)
{
    const bool matches = strncasecmp(*text, token, strlen(token)) == 0;
    *text += matches ? strlen(token) : 0;
    return matches;
}

static bool expected(const char *what, const char *text, struct error *error)
{
    return *text ? clf_fail(error, "expected %s at \"%s\"", what, text)
                 : clf_fail(error, "expected %s at the end", what);
}

/* As in fftw-wisdom, the letters come in any order, and those left out are as in "cof". */
static bool read_letters(const char **text, struct request *request, struct error *error)
{
    static const char *const choices[] = {"crk", "oi", "fb"};
    enum { TYPE, PLACE, DIRECTION };
    int chosen[] = {0, 0, 0};
    for (; isalpha((unsigned char)**text); ++*text) {
        const int letter = tolower((unsigned char)**text);
        int i = TYPE;
        while (i <= DIRECTION && !strchr(choices[i], letter))
            i++;
        if (i > DIRECTION)
            return expected("c, r, k, i, o, f, b or a length", *text, error);
        if (chosen[i])
            return clf_fail(error, "it has both %c and %c", chosen[i], letter);
        chosen[i] = letter;
    }
    const bool backward = chosen[DIRECTION] == 'b';
    request->in_place = chosen[PLACE] == 'i';
    request->kind = chosen[TYPE] == 'k'   ? REAL_TO_REAL
                    : chosen[TYPE] == 'r' ? (backward ? COMPLEX_TO_REAL : REAL_TO_COMPLEX)
                                          : (backward ? BACKWARD : FORWARD);
    return true;
}

static bool read_count(const char **text, int *count, int64_t *points, struct error *error)
{
    if (!isdigit((unsigned char)**text))
        return expected("a number", *text, error);
    char *end;
    const long long number = strtoll(*text, &end, 10);
    *text = end;
    const int unit = take(text, "k") ? 1 << 10 : take(text, "m") ? 1 << 20 : 1;
    if (number < 1 || number > INT_MAX / unit)
        return clf_fail(error, "each number must be from 1 to %d", INT_MAX);
    *count = (int)number * unit;
    if (*points > ((int64_t)1 << MAX_POINTS_LOG2) / *count)
        return clf_fail(error, "it has more than 2^%d points", MAX_POINTS_LOG2);
    *points *= *count;
    return true;
}

static bool read_r2r_kind(const char **text, fftw_r2r_kind *kind, struct error *error)
{
    static const char *const names[R2R_KIND_COUNT] = {"f",   "b",   "h",   "e00", "e01", "e10",
                                                      "e11", "o00", "o01", "o10", "o11"};
    for (*kind = FFTW_R2HC; *kind <= FFTW_RODFT11; ++*kind)
        if (take(text, names[*kind]))
            return true;
    return expected("f, b, h, e00, e01, e10, e11, o00, o01, o10 or o11", *text, error);
}

static bool read_axes(const char **text, struct request *request, struct error *error)
{
    do {
        if (request->rank == MAX_AXES)
            return clf_fail(error, "it has more than %d axes", MAX_AXES);
        const int axis = request->rank++;
        if (!read_count(text, &request->lengths[axis], &request->points, error) ||
            (request->kind == REAL_TO_REAL && !read_r2r_kind(text, &request->kinds[axis], error)))
            return false;
    } while (take(text, "x"));
    return true;
}

bool parse_request(const char *word, struct request *request, struct error *error)
{
    *request = (struct request){.batch = 1, .points = 1};
    if (snprintf(request->word, MAX_WORD_BYTES, "%s", word) >= MAX_WORD_BYTES)
        return clf_fail(error, "it is too long");
    if (!read_letters(&word, request, error) || !read_axes(&word, request, error))
        return false;
    request->interleaved = take(&word, "v");
    if (!request->interleaved && !take(&word, "*"))
        return !*word || expected("x, *, v or the end", word, error);
    return read_count(&word, &request->batch, &request->points, error) &&
           (!*word || expected("the end", word, error));
}
