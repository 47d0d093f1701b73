/* clfftw-info: shows what the library finds on this machine. */
#include "cache.h"
#include "devices.h"
#include "host/settings.h"
#include "real_fftw.h"
#include "route_setting.h"
#include "self_test.h"

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BAD_USAGE = 2 };

static const char usage[] =
    "Usage: clfftw-info [OPTION]...\n"
    "Show the OpenCL devices and which one libclfftw chooses, the FFTW that it finds,\n"
    "its kernel cache, and the CLFFTW_ variables that are set.\n"
    "\n"
    "  -t, --self-test      also run and check transforms on the chosen device\n"
    "  -d, --device=DEVICE  an index, gpu, cpu, or part of a name\n"
    "      --clear-cache    only empty the kernel cache\n"
    "  -h, --help           print this help\n"
    "  -V, --version        print the version\n"
    "\n"
    "Exit status: 0, or 1 if no device can be used, a setting is wrong, the self-test\n"
    "fails or the cache cannot be emptied, or 2 for a mistake in usage.\n";

struct wishes {
    bool self_test, clear_cache;
};

static struct wishes read_options(int count, char **arguments)
{
    static const struct option names[] = {
        {"self-test", no_argument, NULL, 't'},   {"device", required_argument, NULL, 'd'},
        {"clear-cache", no_argument, NULL, 'c'}, {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'V'},     {0}};
    struct wishes wishes = {0};
    for (int option; (option = getopt_long(count, arguments, "td:hV", names, NULL)) >= 0;) {
        switch (option) {
        case 't':
            wishes.self_test = true;
            break;
        case 'c':
            wishes.clear_cache = true;
            break;
        case 'd':
            if (setenv("CLFFTW_DEVICE", optarg, 1) != 0)
                err(EXIT_FAILURE, "cannot set CLFFTW_DEVICE");
            break;
        case 'h':
            fputs(usage, stdout);
            exit(EXIT_SUCCESS);
        case 'V':
            puts("clfftw-info (libclfftw " PACKAGE_VERSION ")");
            exit(EXIT_SUCCESS);
        default:
            errx(BAD_USAGE, "try --help");
        }
    }
    if (optind < count)
        errx(BAD_USAGE, "\"%s\" is not an option; try --help", arguments[optind]);
    if (wishes.self_test && wishes.clear_cache)
        errx(BAD_USAGE, "--clear-cache does not go with --self-test");
    return wishes;
}

static const char *remark_on(const char *variable)
{
    static const char *const names[] = {
        "CACHE_DIR=", "DEVICE=", "KERNELS=", "LOG=", "ROUTE=", "STAGING=", "THREADS=", "WISDOM="};
    const char *name = variable + strlen("CLFFTW_");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strncmp(name, names[i], strlen(names[i])) == 0)
            return "";
    return strstr(name, "MPI_CHUNKS=") == name ? " (checked only by an MPI plan)"
                                               : " (no such setting)";
}

/* Returns whether they let the library plan. */
static bool print_settings(void)
{
    int count = 0;
    puts("\nSettings");
    for (char **variable = environ; *variable; variable++) {
        if (strncmp(*variable, "CLFFTW_", strlen("CLFFTW_")) == 0) {
            printf("  %s%s\n", *variable, remark_on(*variable));
            count++;
        }
    }
    if (count == 0)
        puts("  all are at their defaults");

    enum route route;
    struct settings settings;
    struct error error;
    const bool are_valid = clf_route_read(&route, &error) && clf_settings_read(&settings, &error);
    if (!are_valid)
        printf("  Planning will fail: %s\n", error.text);
    return are_valid;
}

static bool report(bool with_self_test)
{
    puts("libclfftw " PACKAGE_VERSION);
    const struct device *device = print_devices();
    print_real_fftw();
    print_cache(device);
    const bool can_plan = print_settings() && device;
    if (with_self_test && !can_plan)
        puts("\nThe self-test cannot run.");
    return can_plan && (!with_self_test || self_test(device));
}

int main(int count, char **arguments)
{
    const struct wishes wishes = read_options(count, arguments);
    setlinebuf(stdout); /* so that a driver that crashes or hangs loses none of the report */
    const bool is_well = wishes.clear_cache ? clear_cache() : report(wishes.self_test);
    if (fflush(stdout) != 0 || ferror(stdout))
        errx(EXIT_FAILURE, "cannot write the report");
    return is_well ? EXIT_SUCCESS : EXIT_FAILURE;
}
