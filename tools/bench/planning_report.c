#include "planning_report.h"

#include "numbers.h"

#include <math.h>

enum { PROBLEM_WIDTH = 20, PLANNER_WIDTH = 15, CELL_WIDTH = 12 };

static const struct {
    const char *name;
    double bound; /* on our median, in seconds, or 0 */
} stages[STAGE_COUNT] = {
    [START] = {"start", 0},           [COLD] = {"cold", 0},
    [RESTART] = {"restart", 0},       [CACHED] = {"cached", 0},
    [REPEATED] = {"repeated", 50e-6}, [AFTER_CLEANUP] = {"cleaned-up", 50e-6},
    [UNSEEN] = {"unseen", 5e-3},
};

struct row {
    const char *problem;
    const struct planner *planner;
    bool slow;
};

static void print_cell(const struct timing *timing, double value)
{
    if (timing->verdict == RIGHT)
        print_number(stdout, CELL_WIDTH, value * 1e3);
    else
        printf("%*s", CELL_WIDTH,
               timing->verdict == SKIPPED ? "-" : verdict_names[timing->verdict]);
}

/* A CSV record, or the median's cell. */
static void print_timing(struct planning_report *report, struct row *row, enum stage stage,
                         const struct timing *timing)
{
    const bool right = timing->verdict == RIGHT;
    const bool bounded = row->planner->contender->is_ours && stages[stage].bound > 0;
    const bool slow = bounded && right && timing->median > stages[stage].bound;
    report->bounded += bounded && timing->verdict != UNSUPPORTED;
    report->within += bounded && right && !slow;
    row->slow |= slow;
    if (!report->csv) {
        print_cell(timing, timing->median);
        return;
    }
    printf("%s,%s,%s,%s,%d", row->problem, row->planner->name, stages[stage].name,
           slow ? "SLOW" : verdict_names[timing->verdict], timing->count);
    print_field(stdout, 4, right ? timing->median : nan(""));
    print_field(stdout, 4, right ? timing->worst : nan(""));
    print_field(stdout, 4, bounded ? stages[stage].bound : nan(""));
    putchar('\n');
}

static void begin_row(const struct planning_report *report, const char *problem,
                      const char *planner)
{
    if (!report->csv)
        printf("%-*s %-*s", PROBLEM_WIDTH, problem, PLANNER_WIDTH, planner);
}

static void end_row(const struct planning_report *report, const struct row *row)
{
    if (!report->csv)
        puts(row->slow ? "  SLOW" : "");
    fflush(stdout);
}

static void print_head(const struct planning_report *report, bool unseen)
{
    if (report->csv) {
        if (!report->has_problems)
            puts("problem,planner,stage,status,count,seconds,worst_seconds,bound_seconds");
    } else if (unseen) {
        printf("\nPlanning an unseen length, in milliseconds. The bound on our median is %g.\n",
               stages[UNSEEN].bound * 1e3);
        begin_row(report, "kind", "planner");
        printf("%*s%*s%*s\n", CELL_WIDTH, "median", CELL_WIDTH, "worst", CELL_WIDTH, "lengths");
    } else {
        printf("\nPlanning, in milliseconds. The bound on our last two columns is %g.\n",
               stages[REPEATED].bound * 1e3);
        begin_row(report, "problem", "planner");
        for (int stage = 0; stage < UNSEEN; stage++)
            printf("%*s", CELL_WIDTH, stages[stage].name);
        putchar('\n');
    }
}

void planning_report_problem(struct planning_report *report, const struct planner *planner,
                             const struct job *job, const struct timings *timings)
{
    if (!report->has_problems)
        print_head(report, false);
    report->has_problems = true;
    const struct job_name name = job_name(job);
    struct row row = {.problem = name.text, .planner = planner};
    begin_row(report, row.problem, planner->name);
    for (enum stage stage = START; stage < UNSEEN; stage++)
        print_timing(report, &row, stage, &timings->stages[stage]);
    end_row(report, &row);
}

void planning_report_unseen(struct planning_report *report, const struct planner *planner,
                            const struct timings *timings)
{
    if (!report->has_unseen)
        print_head(report, true);
    report->has_unseen = true;
    for (int family = 0; family < FAMILY_COUNT; family++) {
        const struct job job = family_job(family);
        const struct timing *timing = &timings->unseen[family];
        char name[16];
        snprintf(name, sizeof name, "%c %s", job.precision == DOUBLE ? 'd' : 'f',
                 job_kind_names[job.kind]);
        struct row row = {.problem = name, .planner = planner};
        begin_row(report, name, planner->name);
        print_timing(report, &row, UNSEEN, timing);
        if (!report->csv && timing->verdict == RIGHT) {
            print_cell(timing, timing->worst);
            printf("%*d", CELL_WIDTH, timing->count);
        }
        end_row(report, &row);
    }
}

void planning_report_end(const struct planning_report *report)
{
    if (report->bounded > 0)
        fprintf(report->csv ? stderr : stdout, "%d of %d are within their bounds.\n",
                report->within, report->bounded);
}
