/* clfftw-run: runs a program with libclfftw preloaded. */
#include "program.h"
#include "report.h"

#include <clfftw/fftw3.h>
#include <dlfcn.h>
#include <err.h>
#include <getopt.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static const char usage[] =
    "Usage: clfftw-run [OPTION]... PROGRAM [ARGUMENT]...\n"
    "Run a program that uses FFTW, unmodified, with libclfftw preloaded.\n"
    "\n"
    "  -r, --report         end with a table of the transforms, on standard error:\n"
    "                       where each ran and why, how often, and for how long\n"
    "      --route=ROUTE    auto: each transform runs where it is faster (the default)\n"
    "                       device: all run on the OpenCL device\n"
    "                       fftw: all run on FFTW\n"
    "  -m, --mpi            also take the plans of FFTW's MPI interface\n"
    "  -d, --device=DEVICE  an index, gpu, cpu, or part of a name\n"
    "  -l, --log            show each plan as it is made\n"
    "  -h, --help           print this help\n"
    "  -V, --version        print the version\n"
    "\n"
    "Exit status: the program's, or 125 if clfftw-run fails, 126 if the program\n"
    "cannot be run, and 127 if it is not found.\n";

static void set_variable(const char *name, const char *value)
{
    if (setenv(name, value, 1) != 0)
        err(OWN_FAILURE, "cannot set %s", name);
}

static void set_route(const char *route)
{
    if (strcasecmp(route, "auto") != 0 && strcasecmp(route, "device") != 0 &&
        strcasecmp(route, "fftw") != 0)
        errx(OWN_FAILURE, "the route is \"%s\"; it must be auto, device or fftw", route);
    set_variable("CLFFTW_ROUTE", route);
}

struct wishes {
    bool report, mpi;
};

/* The program's name is then at `optind`. */
static struct wishes read_options(int count, char **arguments)
{
    enum { ROUTE = 256 };
    static const struct option options[] = {
        {"report", no_argument, NULL, 'r'},  {"route", required_argument, NULL, ROUTE},
        {"mpi", no_argument, NULL, 'm'},     {"device", required_argument, NULL, 'd'},
        {"log", no_argument, NULL, 'l'},     {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'V'}, {0}};
    struct wishes wishes = {0};
    for (int option; (option = getopt_long(count, arguments, "+rmd:lhV", options, NULL)) != -1;) {
        switch (option) {
        case 'r':
            wishes.report = true;
            break;
        case 'm':
            wishes.mpi = true;
            break;
        case ROUTE:
            set_route(optarg);
            break;
        case 'd':
            set_variable("CLFFTW_DEVICE", optarg);
            break;
        case 'l':
            set_variable("CLFFTW_LOG", "1");
            break;
        case 'h':
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        case 'V':
            printf("clfftw-run (%s, %s)\n", fftw_cc, fftw_version);
            exit(EXIT_SUCCESS);
        default:
            errx(OWN_FAILURE, "try --help");
        }
    }
    if (optind == count)
        errx(OWN_FAILURE, "no program to run; try --help");
    return wishes;
}

/* An absolute path, since the program may change its directory before it starts another. */
static char *library_path(void)
{
    void *library = dlopen("libclfftw.so." SO_NUMBER, RTLD_LAZY | RTLD_NOLOAD);
    struct link_map *map = NULL;
    if (!library || dlinfo(library, RTLD_DI_LINKMAP, &map) != 0)
        errx(OWN_FAILURE, "there is nothing to preload: libclfftw was built with --disable-shared");
    char *path = realpath(map->l_name, NULL);
    if (!path)
        err(OWN_FAILURE, "%s", map->l_name);
    if (strpbrk(path, " :"))
        errx(OWN_FAILURE, "cannot preload %s: LD_PRELOAD allows no space or colon in a path", path);
    return path;
}

/* It lies beside the core library or, in a build folder, in mpi/.libs beside the core's .libs. Only
 * a request loads it, since it brings its MPI into every process. */
static char *mpi_library_path(void)
{
    static const char *const folders[] = {".", "../mpi/.libs"};
    char *core = library_path(), *path = NULL, candidate[PATH_MAX + 64];
    const char *home = dirname(core);
    for (size_t i = 0; !path && i < sizeof folders / sizeof *folders; i++) {
        snprintf(candidate, sizeof candidate, "%s/%s/libclfftw_mpi.so." SO_NUMBER, home,
                 folders[i]);
        path = realpath(candidate, NULL);
    }
    if (!path)
        errx(OWN_FAILURE, "there is no libclfftw_mpi in %s; it is built where MPI is found", home);
    free(core);
    return path;
}

/* What is preloaded already stays first, as sanitizers require. Frees the path. */
static void add_preload(char *path)
{
    const char *others = getenv("LD_PRELOAD");
    char *list = NULL;
    if (asprintf(&list, "%s%s%s", others ? others : "", others && *others ? ":" : "", path) < 0)
        errx(OWN_FAILURE, "out of memory");
    set_variable("LD_PRELOAD", list);
    free(list);
    free(path);
}

int main(int count, char **arguments)
{
    const struct wishes wishes = read_options(count, arguments);
    add_preload(library_path());
    if (wishes.mpi)
        add_preload(mpi_library_path());
    if (!wishes.report)
        become_program(arguments + optind);

    const struct tally_table *table = report_begin();
    const int status = run_program(arguments + optind);
    if (!report_print(table, stderr) && status == 0)
        warnx("no transforms were planned through libclfftw. It does not reach long double, quad, "
              "or an FFTW that is linked statically or called through dlsym.");
    end_like_program(status);
}
