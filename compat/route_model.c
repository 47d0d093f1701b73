/* Work is counted in byte-levels: the bytes of the data times log2 of the transform's points.
 * Where the figures are in doubt they flatter FFTW, because being slower than FFTW is worse than
 * missing a gain. */
#include "route_model.h"

#include "core/factor.h"
#include "host/slicing.h"

#include <math.h>

#define KIB 1024.0
#define MIB (1024 * KIB)

/* FFTW's nanoseconds for a byte-level on one thread, by the bytes of one transform. */
static const struct {
    double up_to_bytes, nanoseconds;
} fftw_rates[] = {{64 * KIB, 0.010}, {256 * KIB, 0.015}, {1 * MIB, 0.028},
                  {4 * MIB, 0.040},  {16 * MIB, 0.070},  {INFINITY, 0.100}};

/* FFTW's least nanoseconds for one real and one level, where it makes little use of vectors. */
static const struct {
    int64_t from_length; /* it has whole routines for shorter ones */
    double odd_rows, halfcomplex, cosines, convolution;
} scalar_rates = {65, 0.18, 0.18, 0.4, 0.8};

/* A device's nanoseconds for a byte-level on one compute unit, and what surrounds its kernels. */
static const struct device_figures {
    double nanoseconds;
    double latency_seconds;
    double setup_seconds;
} device_figures[] = {
    [DISCRETE_GPU] = {0.05, 40e-6, 1},
    [INTEGRATED_GPU] = {0.25, 100e-6, 1},
    [CPU_DEVICE] = {0.0105, 80e-6, 1}, /* its latency is for each pass */
    [ACCELERATOR] = {INFINITY, 0, 0},  /* too varied to predict */
};

/* What else one core of a CPU device spends. An axis takes one pass, or two if it is long. */
static const struct {
    double pass, column, second_pass; /* nanoseconds for a byte */
    double line;                      /* the same, in a row of one point */
    double convolution;               /* how many times slower a pass is with one */
    double gathered[2], alone[2];     /* nanoseconds to move a real, by whether estimating */
    int64_t longest_line, longest_real_line;
} cpu_rates = {
    .pass = 0.12,
    .column = 0.3,
    .second_pass = 0.6,
    .line = 5,
    .convolution = 4,
    .gathered = {0.55, 0.8},
    .alone = {3.5, 7.5},
    .longest_line = 16384,
    .longest_real_line = 16000,
};

static const struct {
    double cache_bytes;        /* data beyond this comes from memory, ... */
    double memory_nanoseconds; /* ... at this cost for a byte on one thread */
    double long_line_bytes;    /* on a complex line beyond this, ... */
    double long_line_slowdown; /* ... FFTW is this many times slower than on a plane */
    double thread_yield;       /* what each further CPU thread adds, against the first */
    int largest_fast_prime;    /* a length with a larger factor needs a convolution, ... */
    double fftw_convolution;   /* ... which is this many times slower in FFTW, ... */
    double device_convolution; /* ... and this many on a device */
    double bus_rate;           /* bytes a second, each way */
    double copy_rate;          /* bytes a second that one thread stages, ... */
    double gather_slowdown;    /* ... and how many times fewer if no elements are adjacent */
    double most_slices;        /* of a batch */
    double estimate_executes;  /* over which a plan with FFTW_ESTIMATE must repay its setup */
    double measure_executes;   /* the same for a program that was ready to wait for its plan */
    double margin;             /* the factor by which a device must win */
    int most_compute_units;
} model = {
    .cache_bytes = 16 * MIB,
    .memory_nanoseconds = 0.25,
    .long_line_bytes = 4 * MIB,
    .long_line_slowdown = 1.7,
    .thread_yield = 0.65,
    .largest_fast_prime = 31,
    .fftw_convolution = 4,
    .device_convolution = 3,
    .bus_rate = 24e9,
    .copy_rate = 3.5e9,
    .gather_slowdown = 3,
    .most_slices = 8,
    .estimate_executes = 200,
    .measure_executes = 5000,
    .margin = 1.25,
    .most_compute_units = 256,
};

static double side_bytes(const struct problem *problem, enum side side)
{
    const struct tensor elements = clf_problem_elements(problem, side);
    return (double)clf_tensor_size(&elements) * clf_problem_width(problem, side) *
           (double)real_bytes(problem->precision);
}

/* The length of the Fourier transform behind an axis, up to a factor of 2. */
static int64_t period(const struct problem *problem, int axis)
{
    const int64_t n = problem->dims.dims[axis].n;
    if (problem->kind != REAL_TO_REAL)
        return n;
    return n + (problem->r2r[axis] == DST1) - (problem->r2r[axis] == DCT1);
}

static bool needs_convolution(int64_t n)
{
    return !clf_is_smooth(n, model.largest_fast_prime);
}

static double levels(int64_t n, double convolution)
{
    return log2((double)n) * (needs_convolution(n) ? convolution : 1);
}

static double scalar_rate(const struct problem *problem, int axis)
{
    const int64_t n = period(problem, axis);
    if (n < scalar_rates.from_length)
        return 0;
    if (needs_convolution(n))
        return scalar_rates.convolution;
    if (problem->kind == REAL_TO_REAL)
        return problem->r2r[axis] >= DCT1 ? scalar_rates.cosines : scalar_rates.halfcomplex;
    return axis == problem->dims.rank - 1 && n % 2 ? scalar_rates.odd_rows : 0;
}

static bool is_complex(const struct problem *problem)
{
    return problem->kind != REAL_TO_REAL && !clf_problem_is_real(problem);
}

static double line_slowdown(const struct problem *problem, int64_t n)
{
    const double bytes = (double)n * 2 * (double)real_bytes(problem->precision);
    return is_complex(problem) && bytes > model.long_line_bytes ? model.long_line_slowdown : 1;
}

static double fftw_nanoseconds_a_byte(const struct problem *problem, double rate)
{
    double sum = 0;
    for (int i = 0; i < problem->dims.rank; i++) {
        const int64_t n = period(problem, i);
        sum +=
            fmax(levels(n, model.fftw_convolution) * rate * line_slowdown(problem, n),
                 levels(n, 1) * scalar_rate(problem, i) / (double)real_bytes(problem->precision));
    }
    return sum;
}

/* Even a transform that only copies makes one trip through memory. */
static double device_levels(const struct problem *problem)
{
    double sum = 0;
    for (int i = 0; i < problem->dims.rank; i++)
        sum += levels(period(problem, i), model.device_convolution);
    return fmax(sum, 1);
}

static double speedup(int threads, int cpus)
{
    return 1 + model.thread_yield * (fmin(threads, cpus) - 1);
}

static double fftw_seconds(const struct problem *problem, struct circumstances circumstances)
{
    const double bytes = side_bytes(problem, OUTPUT);
    const double transform_bytes = bytes / (double)clf_tensor_size(&problem->loops);
    size_t row = 0;
    while (transform_bytes > fftw_rates[row].up_to_bytes)
        row++;
    const double nanoseconds =
        bytes * fftw_nanoseconds_a_byte(problem, fftw_rates[row].nanoseconds) +
        fmax(bytes - model.cache_bytes, 0) * model.memory_nanoseconds;
    return 1e-9 * nanoseconds / speedup(circumstances.fftw_threads, circumstances.cpus);
}

/* Whether the copying threads find runs of elements. They interleave split arrays one by one. */
static bool has_runs(const struct problem *problem, enum side side)
{
    if (clf_problem_parts(problem, side) > 1)
        return false;
    const struct tensor elements = clf_problem_elements(problem, side);
    for (int i = 0; i < elements.rank; i++)
        if ((double)elements.dims[i].stride[side] == clf_problem_width(problem, side))
            return true;
    return false;
}

static double copy_seconds(const struct problem *problem, enum side side,
                           struct circumstances circumstances)
{
    const struct tensor elements = clf_problem_elements(problem, side);
    const bool has_gaps = (double)(clf_problem_span(problem, side).high + 1) >
                          (double)clf_tensor_size(&elements) * clf_problem_width(problem, side);
    const double seconds =
        side_bytes(problem, side) / (circumstances.copying_threads * model.copy_rate);
    if (!has_runs(problem, side))
        return seconds * model.gather_slowdown;
    return circumstances.pinned[side] && !has_gaps ? 0 : seconds;
}

/* Copying overlaps the bus. In a batch the directions overlap too, except at its two ends. */
static double transfer_seconds(const struct problem *problem, struct circumstances circumstances)
{
    double in_turn = 0, copying = 0, bus = 0;
    for (enum side side = INPUT; side <= OUTPUT; side++) {
        const double copy = copy_seconds(problem, side, circumstances);
        const double crossing = side_bytes(problem, side) / model.bus_rate;
        in_turn += fmax(copy, crossing);
        copying += copy;
        bus = fmax(bus, crossing);
    }
    const double slices = clf_can_slice(problem)
                              ? fmin((double)clf_tensor_size(&problem->loops), model.most_slices)
                              : 1;
    return (in_turn + (slices - 1) * fmax(copying, bus)) / slices;
}

static bool takes_two_passes(const struct problem *problem, int axis)
{
    const int64_t n = period(problem, axis);
    return n * (needs_convolution(n) ? 2 : 1) > (clf_problem_axis_is_real(problem, axis)
                                                     ? cpu_rates.longest_real_line
                                                     : cpu_rates.longest_line);
}

/* Such a row does not fill a vector. */
static bool has_short_rows(const struct problem *problem, int axis)
{
    const int64_t vector_bytes = 64;
    const int64_t reals = period(problem, axis) * (clf_problem_axis_is_real(problem, axis) ? 1 : 2);
    return axis == problem->dims.rank - 1 &&
           reals * (int64_t)real_bytes(problem->precision) < vector_bytes;
}

/* Nanoseconds for each real that a CPU device cannot move by whole vectors. It gathers those of a
 * short axis from several lines at once, and takes those of a long one alone. */
static double cpu_moves(const struct problem *problem, int axis, bool estimating)
{
    const bool is_long = takes_two_passes(problem, axis);
    int moves = !has_runs(problem, INPUT) + !has_runs(problem, OUTPUT);
    if (problem->kind == REAL_TO_REAL)
        moves = is_long ? 4 : 2;
    else if (clf_problem_axis_is_real(problem, axis) && (is_long || period(problem, axis) % 2))
        moves += 2;
    else if (has_short_rows(problem, axis))
        moves = 2;
    return moves * (is_long ? cpu_rates.alone : cpu_rates.gathered)[estimating];
}

static double cpu_nanoseconds_a_byte(const struct problem *problem, int axis, bool estimating)
{
    const int64_t n = period(problem, axis);
    const double pass = cpu_rates.pass + device_figures[CPU_DEVICE].nanoseconds * levels(n, 1);
    return pass * (needs_convolution(n) ? cpu_rates.convolution : 1) +
           (axis == problem->dims.rank - 1 ? cpu_rates.line / (double)n : cpu_rates.column) +
           (takes_two_passes(problem, axis) ? cpu_rates.second_pass : 0) +
           cpu_moves(problem, axis, estimating) / (double)real_bytes(problem->precision);
}

/* FFTW is left the problems that only copy. */
static double cpu_seconds(const struct problem *problem, struct circumstances circumstances)
{
    const double share = 1e-9 * side_bytes(problem, OUTPUT) /
                         speedup(circumstances.compute_units, circumstances.cpus);
    double seconds = problem->dims.rank > 0 ? 0 : INFINITY;
    for (int i = 0; i < problem->dims.rank; i++)
        seconds += device_figures[CPU_DEVICE].latency_seconds * (1 + takes_two_passes(problem, i)) +
                   share * cpu_nanoseconds_a_byte(problem, i, circumstances.estimating);
    return seconds;
}

static double device_seconds(const struct problem *problem, struct circumstances circumstances)
{
    if (circumstances.device_class == CPU_DEVICE)
        return cpu_seconds(problem, circumstances);
    const struct device_figures *figures = &device_figures[circumstances.device_class];
    const double work = side_bytes(problem, OUTPUT) * device_levels(problem);
    return figures->latency_seconds +
           1e-9 * work * figures->nanoseconds / circumstances.compute_units +
           transfer_seconds(problem, circumstances);
}

struct forecast clf_forecast(const struct problem *problem, struct circumstances circumstances)
{
    if (clf_problem_is_empty(problem))
        return (struct forecast){0};
    const double executes =
        circumstances.estimating ? model.estimate_executes : model.measure_executes;
    return (struct forecast){
        .fftw = fftw_seconds(problem, circumstances),
        .device = device_seconds(problem, circumstances),
        .setup = device_figures[circumstances.device_class].setup_seconds / executes,
    };
}

bool clf_device_wins(struct forecast forecast)
{
    return forecast.device * model.margin + forecast.setup < forecast.fftw;
}

/* Where few threads have to feed the bus, the CPU's own cores can beat any GPU. */
bool clf_any_device_could_win(const struct problem *problem, struct circumstances circumstances)
{
    struct circumstances gpu = circumstances, cpu = circumstances;
    gpu.device_class = DISCRETE_GPU;
    gpu.compute_units = model.most_compute_units;
    cpu.device_class = CPU_DEVICE;
    cpu.compute_units = circumstances.cpus;
    return clf_device_wins(clf_forecast(problem, gpu)) ||
           clf_device_wins(clf_forecast(problem, cpu));
}
