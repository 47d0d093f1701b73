#include "accuracy.h"

#include <float.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

static const double max_mean_ratio = 1.25;

/* With fewer, the error of a problem or the mean of a run is mostly chance. */
enum { MIN_ELEMENTS = 32, MIN_PROBLEMS = 30 };

static struct tally {
    double worst;
    char worst_spec[SPEC_TEXT];
    double log_ratios;
    int ratios;
} * tally;

/* Tests run one process at a time, so only threads compete. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

double deviation_error(struct deviation sums, const struct spec *spec)
{
    if (isnan(sums.wrong))
        return INFINITY;
    const double roundoff = (spec->is_double ? DBL_EPSILON : FLT_EPSILON) / 2;
    return sums.wrong == 0 ? 0 : (double)sqrtl(sums.wrong / sums.right) / roundoff;
}

void accuracy_start(void)
{
    tally = mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (tally == MAP_FAILED)
        abort();
}

void accuracy_record(const struct spec *spec, double ours, double fftw)
{
    pthread_mutex_lock(&lock);
    if (ours > tally->worst) {
        tally->worst = ours;
        spec_format(spec, tally->worst_spec);
    }
    if (ours > 0 && fftw > 0 && spec_elements(spec, OUT) >= MIN_ELEMENTS) {
        tally->log_ratios += log(ours / fftw);
        tally->ratios++;
    }
    pthread_mutex_unlock(&lock);
}

bool accuracy_report(void)
{
    if (tally->worst > 0)
        printf("Worst passing error: %.2f units of roundoff, on %s\n", tally->worst,
               tally->worst_spec);
    if (tally->ratios == 0)
        return true;
    const double mean = exp(tally->log_ratios / tally->ratios);
    const bool judged = tally->ratios >= MIN_PROBLEMS;
    const bool passed = !judged || mean <= max_mean_ratio;
    printf("Geometric mean error: %.3f times FFTW's over %d problems (at most %.2f: %s)\n", mean,
           tally->ratios, max_mean_ratio,
           !judged  ? "too few to judge"
           : passed ? "ok"
                    : "FAILED");
    return passed;
}
