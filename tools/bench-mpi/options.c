#include "options.h"

#include <clfftw/fftw3-mpi.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: mpirun -np RANKS clfftw-bench-mpi [OPTION]... LENGTHS\n"
    "Time a distributed forward transform of complex doubles, such as 512x512x512,\n"
    "in libclfftw_mpi and then in FFTW's MPI library, and compare their outputs.\n"
    "\n"
    "  -t, --transposed    with FFTW_MPI_TRANSPOSED_OUT\n"
    "  -o, --out-of-place  not in place\n"
    "  -e, --estimate      plan with FFTW_ESTIMATE, not FFTW_MEASURE\n"
    "  -l, --limit=S       seconds that each planner may take (default: no limit)\n"
    "  -j, --threads=N     FFTW's threads on each rank (default: 1)\n"
    "  -r, --repeats=N     timed executes, after one that is not (default: 5)\n"
    "  -a, --alone         leave FFTW out\n"
    "  -h, --help          print this help\n"
    "  -V, --version       print the version\n"
    "\n"
    "Exit status: 0, or 1 if an output is wrong, or 2 if it cannot run.\n";

static noreturn void end_with(int status, FILE *file, const char *text)
{
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 0)
        fputs(text, file);
    MPI_Finalize();
    exit(status);
}

void give_up(const char *subject, const char *cause)
{
    char text[1200];
    snprintf(text, sizeof text, "clfftw-bench-mpi: %s: %s\n", subject, cause);
    end_with(2, stderr, text);
}

static int positive(const char *text)
{
    char *rest;
    const long number = strtol(text, &rest, 10);
    if (*rest || number < 1 || number > INT_MAX)
        give_up(text, "expected a whole number from 1 up");
    return (int)number;
}

static void read_lengths(const char *text, struct options *options)
{
    char *rest = NULL;
    for (const char *at = text; !rest || *rest; at = rest + 1) {
        const long n = strtol(at, &rest, 10);
        if (n < 2 || (*rest && *rest != 'x') || options->rank == MAX_LENGTHS)
            give_up(text, "expected up to 8 lengths from 2 up, as in 512x512x512");
        options->n[options->rank++] = n;
    }
}

struct options options_read(int count, char **arguments)
{
    static const struct option names[] = {
        {"transposed", no_argument, NULL, 't'},    {"out-of-place", no_argument, NULL, 'o'},
        {"estimate", no_argument, NULL, 'e'},      {"limit", required_argument, NULL, 'l'},
        {"threads", required_argument, NULL, 'j'}, {"repeats", required_argument, NULL, 'r'},
        {"alone", no_argument, NULL, 'a'},         {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'V'},       {0}};
    struct options options = {.repeats = 5, .fftw_threads = 1, .time_limit = -1};
    opterr = 0;
    for (int letter; (letter = getopt_long(count, arguments, "toel:j:r:ahV", names, NULL)) != -1;) {
        if (letter == 't' || letter == 'e')
            options.flags |= letter == 't' ? FFTW_MPI_TRANSPOSED_OUT : FFTW_ESTIMATE;
        else if (letter == 'o')
            options.out_of_place = true;
        else if (letter == 'l')
            options.time_limit = positive(optarg);
        else if (letter == 'j')
            options.fftw_threads = positive(optarg);
        else if (letter == 'r')
            options.repeats = positive(optarg);
        else if (letter == 'a')
            options.alone = true;
        else if (letter == 'h')
            end_with(EXIT_SUCCESS, stdout, usage);
        else if (letter == 'V')
            end_with(EXIT_SUCCESS, stdout, "clfftw-bench-mpi (libclfftw " PACKAGE_VERSION ")\n");
        else
            give_up(arguments[optind - 1], "unknown or incomplete option; try --help");
    }
    if (optind != count - 1)
        give_up("arguments", "expected one list of lengths; try --help");
    read_lengths(arguments[optind], &options);
    return options;
}
