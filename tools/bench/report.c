#include "report.h"

#include "numbers.h"

#include <math.h>
#include <string.h>

enum { TIME_WIDTH = 13, RATIO_WIDTH = 8, MIN_NAME_WIDTH = 18 };

static const struct {
    const char *name, *title;
    double per_second;
} modes[] = {
    [ON_DEVICE] = {"device", "On the device, in microseconds", 1e6},
    [HOST_TO_HOST] = {"host", "Host to host, in milliseconds", 1e3},
};

static bool has_ratio(const struct report *report, int column)
{
    return column > 0 && report->lineup->contenders[0]->is_ours;
}

static void print_record(const struct report *report, const char *problem, int column,
                         const struct result *result, double ratio)
{
    const struct contender *contender = report->lineup->contenders[column];
    const bool right = result->verdict == RIGHT;
    fprintf(report->file, "%s,%s,%s,%s", modes[contender->mode].name, problem, contender->name,
            verdict_names[result->verdict]);
    print_field(report->file, 5, right ? result->seconds : nan(""));
    print_field(report->file, 4, ratio);
    print_field(report->file, 3, right ? result->plan_seconds : nan(""));
    print_field(report->file, 2, right ? result->relative_error : nan(""));
    fputc('\n', report->file);
}

static void print_cells(const struct report *report, int column, const struct result *result,
                        double ratio)
{
    const enum mode mode = report->lineup->contenders[column]->mode;
    if (result->verdict == RIGHT)
        print_number(report->file, TIME_WIDTH, result->seconds * modes[mode].per_second);
    else
        fprintf(report->file, "%*s", TIME_WIDTH, verdict_names[result->verdict]);
    if (has_ratio(report, column))
        print_number(report->file, RATIO_WIDTH, ratio);
}

static void print_table_head(const struct report *report)
{
    const struct lineup *lineup = report->lineup;
    fprintf(report->file, "\n%s.", modes[lineup->contenders[0]->mode].title);
    if (lineup->count > 1 && has_ratio(report, 1))
        fprintf(report->file, " Above a ratio of 1, %s is faster.", lineup->contenders[0]->name);
    fprintf(report->file, "\n%-*s", report->name_width, "problem");
    for (int i = 0; i < lineup->count; i++) {
        fprintf(report->file, "%*s", TIME_WIDTH, lineup->contenders[i]->name);
        if (has_ratio(report, i))
            fprintf(report->file, "%*s", RATIO_WIDTH, "ratio");
    }
    fputc('\n', report->file);
}

void report_begin(struct report *report, const struct lineup *lineup, int longest_name)
{
    const bool first = !report->lineup;
    report->lineup = lineup;
    report->name_width = longest_name > MIN_NAME_WIDTH ? longest_name : MIN_NAME_WIDTH;
    memset(report->ratios, 0, sizeof report->ratios);
    if (!report->csv)
        print_table_head(report);
    else if (first)
        fputs("mode,problem,contender,status,seconds,ratio,plan_seconds,error\n", report->file);
    fflush(report->file);
}

void report_row(struct report *report, const struct job *job, const struct result results[])
{
    const struct job_name name = job_name(job);
    if (!report->csv)
        fprintf(report->file, "%-*s", report->name_width, name.text);
    for (int i = 0; i < report->lineup->count; i++) {
        double ratio = nan("");
        if (has_ratio(report, i) && results[0].verdict == RIGHT && results[i].verdict == RIGHT) {
            ratio = results[i].seconds / results[0].seconds;
            report->ratios[i].log_sum += log(ratio);
            report->ratios[i].count++;
        }
        if (report->csv)
            print_record(report, name.text, i, &results[i], ratio);
        else
            print_cells(report, i, &results[i], ratio);
    }
    if (!report->csv)
        fputc('\n', report->file);
    fflush(report->file);
}

static void print_mean(const struct report *report, int column)
{
    const int count = report->ratios[column].count;
    const double mean = count ? exp(report->ratios[column].log_sum / count) : nan("");
    char text[48];
    snprintf(text, sizeof text, "%sof %d", report->csv ? "geometric mean " : "", count);
    if (!report->csv) {
        fprintf(report->file, "%*s", TIME_WIDTH, text);
        print_number(report->file, RATIO_WIDTH, mean);
    } else if (count > 0) {
        const struct result blank = {
            .seconds = nan(""), .plan_seconds = nan(""), .relative_error = nan("")};
        print_record(report, text, column, &blank, mean);
    }
}

void report_end(struct report *report)
{
    if (report->lineup->count < 2 || !has_ratio(report, 1))
        return;
    if (!report->csv)
        fprintf(report->file, "%-*s", report->name_width + TIME_WIDTH, "geometric mean");
    for (int i = 1; i < report->lineup->count; i++)
        print_mean(report, i);
    if (!report->csv)
        fputc('\n', report->file);
}
