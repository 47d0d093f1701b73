#include "report.h"

#include "program.h"

#include <err.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* A copy of a row, since a process that the program left behind may still be counting. */
struct line {
    struct tally_label label;
    uint64_t plans, executes;
    double planning_seconds, executing_seconds;
};

struct widths {
    int transform, venue;
};

/* A file with no name leaves nothing behind, however this process ends. Programs open it through
 * /proc, because launchers such as mpirun close the descriptors that they inherit. */
const struct tally_table *report_begin(void)
{
    const int file = memfd_create("clfftw-report", MFD_CLOEXEC);
    struct tally_table *table = MAP_FAILED;
    const sighandler_t inherited_action = signal(SIGXFSZ, SIG_IGN); /* ulimit -f counts it too */
    if (file >= 0 && ftruncate(file, sizeof *table) == 0)
        table = mmap(NULL, sizeof *table, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    signal(SIGXFSZ, inherited_action);
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", (int)getpid(), file);
    if (table == MAP_FAILED || setenv(TALLY_VARIABLE, path, 1) != 0)
        err(OWN_FAILURE, "cannot prepare the report");
    table->magic = TALLY_MAGIC;
    return table;
}

static struct line line_of(const struct tally_row *row)
{
    struct line line = {row->label, row->plans, row->executes,
                        1e-9 * (double)row->planning_nanoseconds,
                        1e-9 * (double)row->executing_nanoseconds};
    struct tally_label *label = &line.label;
    label->transform[sizeof label->transform - 1] = '\0';
    label->venue[sizeof label->venue - 1] = '\0';
    label->reason[sizeof label->reason - 1] = '\0';
    return line;
}

static int longest_first(const void *a, const void *b)
{
    const struct line *left = a, *right = b;
    const double difference = right->executing_seconds + right->planning_seconds -
                              left->executing_seconds - left->planning_seconds;
    return (difference > 0) - (difference < 0);
}

static size_t collect(const struct tally_table *table, struct line *lines)
{
    size_t count = 0;
    for (int i = 0; i < TALLY_ROWS; i++)
        if (table->rows[i].hash)
            lines[count++] = line_of(&table->rows[i]);
    if (table->overflow.plans || table->overflow.executes) {
        lines[count] = line_of(&table->overflow);
        lines[count++].label = (struct tally_label){"others", "any", "the table is full"};
    }
    qsort(lines, count, sizeof *lines, longest_first);
    return count;
}

static int widen(int width, const char *text)
{
    const int length = (int)strlen(text);
    return length > width ? length : width;
}

static void print_line(const struct line *line, struct widths widths, FILE *file)
{
    fprintf(file, "%-*s  %7" PRIu64 " %9.3f  %9" PRIu64 " %9.3f  ", widths.transform,
            line->label.transform, line->plans, line->planning_seconds, line->executes,
            line->executing_seconds);
    if (*line->label.reason)
        fprintf(file, "%-*s  %s\n", widths.venue, line->label.venue, line->label.reason);
    else
        fprintf(file, "%s\n", line->label.venue);
}

/* Turns the lines into one total for each venue, and returns how many those are. */
static size_t add_up(struct line *lines, size_t count)
{
    size_t totals = 0;
    for (size_t i = 0; i < count; i++) {
        const struct line line = lines[i];
        struct line *total = lines;
        while (total < lines + totals && strcmp(total->label.venue, line.label.venue) != 0)
            total++;
        if (total == lines + totals) {
            lines[totals++] = (struct line){.label.transform = "total"};
            memcpy(total->label.venue, line.label.venue, sizeof line.label.venue);
        }
        total->plans += line.plans;
        total->executes += line.executes;
        total->planning_seconds += line.planning_seconds;
        total->executing_seconds += line.executing_seconds;
    }
    return totals;
}

bool report_print(const struct tally_table *table, FILE *file)
{
    static struct line lines[TALLY_ROWS + 1];
    const size_t count = collect(table, lines);
    if (count == 0)
        return false;
    struct widths widths = {widen(0, "transform"), widen(0, "ran on")};
    for (size_t i = 0; i < count; i++) {
        widths.transform = widen(widths.transform, lines[i].label.transform);
        widths.venue = widen(widths.venue, lines[i].label.venue);
    }
    fprintf(file, "\n%-*s  %7s %9s  %9s %9s  %-*s  %s\n", widths.transform, "transform", "plans",
            "seconds", "executes", "seconds", widths.venue, "ran on", "why");
    for (size_t i = 0; i < count; i++)
        print_line(&lines[i], widths, file);
    const size_t totals = add_up(lines, count);
    for (size_t i = 0; i < totals; i++)
        print_line(&lines[i], widths, file);
    return true;
}
