#include "options.h"

#include <err.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define SEPARATORS " \t\r\n\xef\xbb\xbf" /* with the bytes of a byte-order mark */

enum { BAD_USAGE = 2 };

static const char usage[] =
    "Usage: clfftw-wisdom [OPTION]... PROBLEM...\n"
    "Tune transforms ahead of time, and write wisdom for programs to import or for\n"
    "CLFFTW_WISDOM to name. Each is tuned where it would run, on the device or on\n"
    "FFTW; CLFFTW_ROUTE and CLFFTW_DEVICE apply as they do to any program.\n"
    "\n"
    "  -o, --output-file=FILE  add to FILE, instead of writing to standard output\n"
    "  -w, --wisdom-file=FILE  start from the wisdom in FILE too; may be repeated\n"
    "  -p, --precision=WHICH   double (the default), float or both\n"
    "  -m, --measure           search as for FFTW_MEASURE\n"
    "      --patient           as for FFTW_PATIENT (the default)\n"
    "  -x, --exhaustive        as for FFTW_EXHAUSTIVE\n"
    "  -e, --estimate          do not search\n"
    "  -t, --time-limit=HOURS  start no problem after this long; the small come first\n"
    "  -T, --threads=N         tune FFTW for programs that give it N threads\n"
    "  -q, --quiet             show no progress\n"
    "  -h, --help              print this help\n"
    "  -V, --version           print the version\n"
    "\n"
    "A PROBLEM is written as for fftw-wisdom, in one word with these parts:\n"
    "  c, r or k     complex, real (r2c and c2r), or r2r\n"
    "  o or i        out of place, or in place\n"
    "  f or b        forward or backward; not for k\n"
    "  N1xN2...      the lengths; for k, each ends in its kind: f (R2HC), b (HC2R),\n"
    "                h (DHT), e00 to e11 (REDFT) or o00 to o11 (RODFT)\n"
    "  *N or vN      optionally, a batch of N: one after another, or interleaved\n"
    "For example: cif4096x4096 rob1048576 'cof1024*1000' ko512e10x512e10\n"
    "The PROBLEM - reads more from standard input, where # starts a comment.\n"
    "\n"
    "Exit status: 0, or 1 if a problem or a file failed, or 2 for a mistake in usage.\n";

static void *grown(void *array, size_t count, size_t size)
{
    array = reallocarray(array, count + 1, size);
    if (!array)
        errx(EXIT_FAILURE, "out of memory");
    return array;
}

static void add_problems(struct options *options, char *line)
{
    line[strcspn(line, "#")] = '\0';
    for (char *rest, *word; (word = strtok_r(line, SEPARATORS, &rest)); line = NULL) {
        struct error error;
        options->requests =
            grown(options->requests, options->request_count, sizeof *options->requests);
        if (!parse_request(word, &options->requests[options->request_count++], &error))
            errx(BAD_USAGE, "\"%s\" is not a problem: %s", word, error.text);
    }
}

static void add_problems_from_input(struct options *options)
{
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, stdin) >= 0;)
        add_problems(options, line);
    if (ferror(stdin))
        err(EXIT_FAILURE, "cannot read standard input");
    free(line);
}

static void add_input(struct options *options, const char *path)
{
    options->inputs = grown(options->inputs, options->input_count, sizeof *options->inputs);
    options->inputs[options->input_count++] = strcmp(path, "-") == 0 ? "/dev/stdin" : path;
}

static void set_precisions(bool precisions[DOUBLE + 1], const char *word)
{
    const bool both = strcasecmp(word, "both") == 0;
    precisions[DOUBLE] = both || strcasecmp(word, "double") == 0;
    precisions[SINGLE] = both || strcasecmp(word, "float") == 0 || strcasecmp(word, "single") == 0;
    if (!precisions[DOUBLE] && !precisions[SINGLE])
        errx(BAD_USAGE, "the precision is \"%s\"; it must be double, float or both", word);
}

static double read_hours(const char *word)
{
    char *end;
    const double hours = strtod(word, &end);
    if (end == word || *end || !(hours >= 0))
        errx(BAD_USAGE, "the time limit is \"%s\"; it must be in hours, such as 0.5", word);
    return hours;
}

static int read_threads(const char *word)
{
    char *end;
    const long threads = strtol(word, &end, 10);
    if (*end || threads < 1 || threads > INT_MAX)
        errx(BAD_USAGE, "the threads are \"%s\"; they must be a whole number from 1 up", word);
    return (int)threads;
}

static void apply(struct options *options, int option)
{
    switch (option) {
    case 'o':
        options->output = strcmp(optarg, "-") == 0 ? NULL : optarg;
        break;
    case 'w':
        add_input(options, optarg);
        break;
    case 'p':
        set_precisions(options->precisions, optarg);
        break;
    case 'e':
        options->flags = FFTW_ESTIMATE;
        break;
    case 'm':
        options->flags = FFTW_MEASURE;
        break;
    case 'P':
        options->flags = FFTW_PATIENT;
        break;
    case 'x':
        options->flags = FFTW_EXHAUSTIVE;
        break;
    case 't':
        options->hours = read_hours(optarg);
        break;
    case 'T':
        options->threads = read_threads(optarg);
        break;
    case 'q':
        options->quiet = true;
        break;
    case 'h':
        fputs(usage, stdout);
        exit(EXIT_SUCCESS);
    case 'V':
        puts("clfftw-wisdom (libclfftw " PACKAGE_VERSION ")");
        exit(EXIT_SUCCESS);
    default:
        errx(BAD_USAGE, "try --help");
    }
}

static int by_size(const void *first, const void *second)
{
    const struct request *a = first, *b = second;
    return a->points == b->points ? strcmp(a->word, b->word) : a->points < b->points ? -1 : 1;
}

struct options read_options(int count, char **arguments)
{
    static const struct option names[] = {{"output-file", required_argument, NULL, 'o'},
                                          {"wisdom-file", required_argument, NULL, 'w'},
                                          {"precision", required_argument, NULL, 'p'},
                                          {"estimate", no_argument, NULL, 'e'},
                                          {"measure", no_argument, NULL, 'm'},
                                          {"patient", no_argument, NULL, 'P'},
                                          {"exhaustive", no_argument, NULL, 'x'},
                                          {"time-limit", required_argument, NULL, 't'},
                                          {"threads", required_argument, NULL, 'T'},
                                          {"quiet", no_argument, NULL, 'q'},
                                          {"help", no_argument, NULL, 'h'},
                                          {"version", no_argument, NULL, 'V'},
                                          {0}};
    struct options options = {.flags = FFTW_PATIENT, .precisions = {[DOUBLE] = true}};
    for (int option;
         (option = getopt_long(count, arguments, "o:w:p:emxt:T:qhV", names, NULL)) >= 0;)
        apply(&options, option);
    for (int i = optind; i < count; i++) {
        if (strcmp(arguments[i], "-") == 0)
            add_problems_from_input(&options);
        else
            add_problems(&options, arguments[i]);
    }
    if (options.requests)
        qsort(options.requests, options.request_count, sizeof *options.requests, by_size);
    else if (!options.inputs)
        errx(BAD_USAGE, "no problem to tune; try --help");
    return options;
}
