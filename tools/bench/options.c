#include "options.h"

#include "parallel.h"

#include <ctype.h>
#include <err.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

enum { MAX_SECONDS = 3600, MAX_THREADS = 4096, MAX_DRAWN = 100000 };

static const struct contender *const contenders[] = {
    &clfftw_on_device[0], &clfftw_on_device[1], &clfftw_on_device[2],   &clfftw_on_device[3],
    &clfftw_on_device[4], &api_on_device,       &fused_on_device,       &launches_on_device,
    &copy_on_device,      &cufft_on_device,     &cufft_steps_on_device, &vkfft_on_device,
    &clfftw_on_host[0],   &clfftw_on_host[1],   &clfftw_on_host[2],     &clfftw_on_host[3],
    &clfftw_on_host[4],   &auto_on_host,        &pinned_on_host,        &bus_on_host,
    &ring_on_host,        &fftw_on_host,        &cufftw_on_host,
};

enum { CONTENDER_COUNT = sizeof contenders / sizeof contenders[0] };

static const char help[] =
    "Usage: clfftw-bench [OPTION]... [PROBLEM]...\n"
    "Time and check transforms in clfftw, beside a plain copy and the peers it finds.\n"
    "\n"
    "A PROBLEM is PRECISION KIND SIZE [BATCH], as in: clfftw-bench f c2c 512x512 1\n"
    "  PRECISION  f or d\n"
    "  KIND       c2c, r2c, c2r or dct2\n"
    "  SIZE       row-major lengths, such as 1000, 2^20 or 1080x1920\n"
    "\n"
    "  -s, --suite            add the built-in suite\n"
    "  -f, --file=FILE        add the problems in FILE; - is standard input\n"
    "  -d, --draw=N[:SEED]    add N random problems (default seed: the time)\n"
    "  -r, --routing          time CLFFTW_ROUTE=auto beside FFTW, with 1 thread and\n"
    "                         with all (default problems: 2^4 to 2^24)\n"
    "  -p, --planning[=PART]  time planning: of problems, of unseen lengths, or both\n"
    "  -m, --mode=MODE        device, host or both (the default)\n"
    "  -c, --contenders=LIST  some of clfftw,copy,cufft,vkfft,fftw,cufftw\n"
    "                         (default: all that are found); clfftw's other forms:\n"
    "                         estimate,first,patient,exhaustive,api,auto,pinned;\n"
    "                         the floors launches,ring,bus; and the convolutions\n"
    "                         fused,cufft-steps\n"
    "  -t, --time=SECONDS     time spent on each measurement (default 0.1)\n"
    "  -L, --limit=SECONDS    time limit on clfftw's planner (default: none)\n"
    "  -j, --threads=N        FFTW's threads (default: all cores)\n"
    "  -e, --estimate         plan with FFTW_ESTIMATE, not FFTW_MEASURE\n"
    "      --csv              print CSV instead of tables\n"
    "  -l, --list             print the problems and run nothing\n"
    "  -q, --quiet            show no progress\n"
    "  -h, --help             print this help\n"
    "  -V, --version          print the version\n"
    "\n"
    "CLFFTW_DEVICE selects the OpenCL device.\n"
    "Exit status: 1 if clfftw fails or is wrong, 2 for a bad command line or file.\n";

static const struct option long_options[] = {
    {"suite", no_argument, NULL, 's'},
    {"file", required_argument, NULL, 'f'},
    {"mode", required_argument, NULL, 'm'},
    {"contenders", required_argument, NULL, 'c'},
    {"time", required_argument, NULL, 't'},
    {"threads", required_argument, NULL, 'j'},
    {"csv", no_argument, NULL, 'C'},
    {"list", no_argument, NULL, 'l'},
    {"quiet", no_argument, NULL, 'q'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {"routing", no_argument, NULL, 'r'},
    {"estimate", no_argument, NULL, 'e'},
    {"planning", optional_argument, NULL, 'p'},
    {"limit", required_argument, NULL, 'L'},
    {"draw", required_argument, NULL, 'd'},
    {NULL, 0, NULL, 0},
};

struct selection {
    bool skips_mode[MODE_COUNT];
    bool named[CONTENDER_COUNT];
};

static void select_mode(struct selection *selection, const char *mode)
{
    selection->skips_mode[ON_DEVICE] = strcasecmp(mode, "host") == 0;
    selection->skips_mode[HOST_TO_HOST] = strcasecmp(mode, "device") == 0;
    if (!selection->skips_mode[ON_DEVICE] && !selection->skips_mode[HOST_TO_HOST] &&
        strcasecmp(mode, "both") != 0)
        errx(EXIT_USAGE, "--mode takes device, host or both, not '%s'", mode);
}

static void select_contenders(struct selection *selection, char *names)
{
    char *rest = NULL;
    for (char *name = strtok_r(names, ", ", &rest); name; name = strtok_r(NULL, ", ", &rest)) {
        bool known = false;
        for (int i = 0; i < CONTENDER_COUNT; i++)
            if (strcasecmp(name, contenders[i]->name) == 0)
                known = selection->named[i] = true;
        if (!known)
            errx(EXIT_USAGE, "there is no contender '%s'; --help lists them", name);
    }
}

static double parse_seconds(const char *option, const char *text)
{
    char *end = NULL;
    const double seconds = strtod(text, &end);
    if (end == text || *end || isnan(seconds) || seconds < 0 || seconds > MAX_SECONDS)
        errx(EXIT_USAGE, "%s takes seconds from 0 to %d, not '%s'", option, MAX_SECONDS, text);
    return seconds;
}

static int parse_threads(const char *text)
{
    char *end = NULL;
    const long threads = strtol(text, &end, 10);
    if (*end || threads < 1 || threads > MAX_THREADS)
        errx(EXIT_USAGE, "--threads takes an integer from 1 to %d, not '%s'", MAX_THREADS, text);
    return (int)threads;
}

static void add_drawn(struct job_list *list, const char *text)
{
    char *end = NULL;
    const long count = strtol(text, &end, 10);
    const bool is_seeded = end[0] == ':' && isdigit((unsigned char)end[1]);
    const uint64_t seed = is_seeded ? strtoull(end + 1, &end, 10) : (uint64_t)time(NULL);
    if (*end || count < 1 || count > MAX_DRAWN)
        errx(EXIT_USAGE, "--draw takes a count up to %d and perhaps a seed, as in 100:7, not '%s'",
             MAX_DRAWN, text);
    if (!is_seeded)
        warnx("drawing with seed %" PRIu64, seed);
    struct error error;
    if (!parse_random(list, (int)count, seed, &error))
        errx(EXIT_FAILURE, "%s", error.text);
}

static struct planning_parts parse_planning(const char *text)
{
    const bool both = !text || strcasecmp(text, "both") == 0;
    const struct planning_parts parts = {.problems = both || strcasecmp(text, "problems") == 0,
                                         .unseen = both || strcasecmp(text, "unseen") == 0};
    if (!parts.problems && !parts.unseen)
        errx(EXIT_USAGE, "--planning takes problems, unseen or both, not '%s'", text);
    return parts;
}

static void add_problems(int option, struct job_list *list)
{
    struct error error;
    if (option == 'd')
        add_drawn(list, optarg);
    else if (option == 's' && !parse_suite(list, &error))
        errx(EXIT_FAILURE, "%s", error.text);
    else if (option == 'f' && !parse_file(list, optarg, &error))
        errx(EXIT_USAGE, "%s", error.text);
}

static void apply(int option, struct options *options, struct selection *selection)
{
    switch (option) {
    case 's':
    case 'f':
    case 'd':
        add_problems(option, &options->list);
        break;
    case 'm':
        select_mode(selection, optarg);
        break;
    case 'c':
        select_contenders(selection, optarg);
        options->contenders_named = true;
        break;
    case 't':
        options->settings.seconds = parse_seconds("--time", optarg);
        break;
    case 'L':
        options->settings.time_limit = parse_seconds("--limit", optarg);
        break;
    case 'p':
        options->planning = parse_planning(optarg);
        break;
    case 'j':
        options->settings.cpu_threads = parse_threads(optarg);
        break;
    case 'r':
        options->routing = true;
        break;
    case 'e':
        options->settings.estimate = true;
        break;
    case 'C':
        options->csv = true;
        break;
    case 'l':
        options->list_only = true;
        break;
    case 'q':
        options->settings.quiet = true;
        break;
    case 'h':
        fputs(help, stdout);
        exit(EXIT_SUCCESS);
    case 'V':
        puts("clfftw-bench (libclfftw " PACKAGE_VERSION ")");
        exit(EXIT_SUCCESS);
    default:
        errx(EXIT_USAGE, "--help lists the options");
    }
}

/* Joins the arguments, so that a problem may be quoted or not. */
static void parse_operands(struct job_list *list, int count, char **words)
{
    size_t size = 1;
    for (int i = 0; i < count; i++)
        size += strlen(words[i]) + 1;
    char *line = calloc(size, 1);
    if (!line)
        errx(EXIT_FAILURE, "out of memory");
    char *end = line;
    for (int i = 0; i < count; i++)
        end = stpcpy(stpcpy(end, words[i]), " ");
    struct error error;
    const bool ok = parse_line(list, line, &error);
    free(line);
    if (!ok)
        errx(EXIT_USAGE, "%s; a problem looks like 'f c2c 512x512 1'", error.text);
}

static void line_up(struct options *options, const struct selection *selection)
{
    for (int i = 0; i < CONTENDER_COUNT; i++) {
        const enum mode mode = contenders[i]->mode;
        struct lineup *lineup = &options->lineups[mode];
        const bool wanted =
            options->contenders_named ? selection->named[i] : !contenders[i]->only_if_named;
        if (wanted && !selection->skips_mode[mode])
            lineup->contenders[lineup->count++] = contenders[i];
    }
    if (options->lineups[ON_DEVICE].count + options->lineups[HOST_TO_HOST].count == 0)
        errx(EXIT_USAGE, "--contenders names nothing that runs in this mode");
}

static void prepare_routing(struct options *options, const struct selection *selection)
{
    struct error error;
    if (options->contenders_named || selection->skips_mode[HOST_TO_HOST])
        errx(EXIT_USAGE, "--routing always times clfftw and fftw, host to host");
    if (options->settings.time_limit >= 0)
        errx(EXIT_USAGE, "--routing gives clfftw the same time limit as fftw, so takes no --limit");
    if (options->list.count == 0 && !parse_routing_suite(&options->list, &error))
        errx(EXIT_FAILURE, "%s", error.text);
}

static void prepare_planning(struct options *options, const struct selection *selection)
{
    struct error error;
    if (options->routing || options->settings.estimate || selection->skips_mode[ON_DEVICE] ||
        selection->skips_mode[HOST_TO_HOST])
        errx(EXIT_USAGE, "--planning does not go with --routing, --estimate or --mode");
    for (int i = 0; i < CONTENDER_COUNT; i++)
        if (selection->named[i] && !planning_includes(contenders[i]->name))
            errx(EXIT_USAGE, "--planning times clfftw, estimate, fftw, cufft and vkfft, not %s",
                 contenders[i]->name);
    if (options->list.count > 0 && !options->planning.problems)
        errx(EXIT_USAGE, "--planning=unseen chooses its own problems");
    if (options->list.count == 0 && !parse_planning_suite(&options->list, &error))
        errx(EXIT_FAILURE, "%s", error.text);
}

struct options options_parse(int argc, char **argv)
{
    struct options options = {
        .settings = {.seconds = 0.1, .time_limit = -1, .cpu_threads = parallel_cores()}};
    struct selection selection = {0};
    int option = 0;
    while ((option = getopt_long(argc, argv, "sf:d:rp::m:c:t:L:j:elqhV", long_options, NULL)) != -1)
        apply(option, &options, &selection);
    parse_operands(&options.list, argc - optind, argv + optind);
    if (options.planning.problems || options.planning.unseen)
        prepare_planning(&options, &selection);
    if (options.routing)
        prepare_routing(&options, &selection);
    if (options.list.count == 0)
        errx(EXIT_USAGE, "nothing to time; give a problem such as 'f c2c 512x512 1', or --suite");
    line_up(&options, &selection);
    return options;
}
