#include "report.h"

#include <math.h>
#include <string.h>

enum { TIME_WIDTH = 13, RATIO_WIDTH = 8, MIN_NAME_WIDTH = 18 };

static const char *const verdicts[] = {[RIGHT] = "ok",
                                       [WRONG] = "WRONG",
                                       [FAILED] = "FAILED",
                                       [UNSUPPORTED] = "unsupported",
                                       [SKIPPED] = "skipped"};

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

/* A table's cell, with at least three significant digits, or blank for a NaN. */
static void print_number(const struct report *report, int width, double value)
{
    if (isnan(value))
        fprintf(report->file, " %*s", width - 1, "");
    else
        fprintf(report->file, " %*.*f", width - 1, (int)fmin(fmax(2 - floor(log10(value)), 0), 6),
                value);
}

/* A CSV field, empty for a NaN. */
static void print_field(const struct report *report, int digits, double value)
{
    if (isnan(value))
        fputc(',', report->file);
    else
        fprintf(report->file, ",%.*g", digits, value);
}

static void print_record(const struct report *report, const char *problem, int column,
                         const struct result *result, double ratio)
{
    const struct contender *contender = report->lineup->contenders[column];
    const bool right = result->verdict == RIGHT;
    fprintf(report->file, "%s,%s,%s,%s", modes[contender->mode].name, problem, contender->name,
            verdicts[result->verdict]);
    print_field(report, 5, right ? result->seconds : nan(""));
    print_field(report, 4, ratio);
    print_field(report, 3, right ? result->plan_seconds : nan(""));
    print_field(report, 2, right ? result->relative_error : nan(""));
    fputc('\n', report->file);
}

static void print_cells(const struct report *report, int column, const struct result *result,
                        double ratio)
{
    const enum mode mode = report->lineup->contenders[column]->mode;
    if (result->verdict == RIGHT)
        print_number(report, TIME_WIDTH, result->seconds * modes[mode].per_second);
    else
        fprintf(report->file, "%*s", TIME_WIDTH, verdicts[result->verdict]);
    if (has_ratio(report, column))
        print_number(report, RATIO_WIDTH, ratio);
}

static void print_table_head(const struct report *report)
{
    const struct lineup *lineup = report->lineup;
    fprintf(report->file, "\n%s.%s\n%-*s", modes[lineup->contenders[0]->mode].title,
            lineup->count > 1 && has_ratio(report, 1) ? " Above a ratio of 1, clfftw is faster."
                                                      : "",
            report->name_width, "problem");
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
        print_number(report, RATIO_WIDTH, mean);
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
