/* Anything that is timed: this library, a peer, or the copy. */
#ifndef CLFFTW_BENCH_CONTENDER_H
#define CLFFTW_BENCH_CONTENDER_H

#include "core/effort.h"
#include "job.h"
#include "storage.h"

enum mode { ON_DEVICE, HOST_TO_HOST, MODE_COUNT };

/* One contender's work on one job. */
struct task {
    const struct contender *contender;
    const struct job *job;
    void *arrays[2]; /* by side, in the contender's storage */
    int cpu_threads;
    bool estimate;     /* FFTW's planner flag, in place of FFTW_MEASURE */
    double time_limit; /* on our planner, in seconds; negative for none */
    void *state;       /* the contender's own, zeroed before `plan` */
};

struct contender {
    const char *name;
    struct storage *storage;
    size_t state_bytes;
    struct effort effort; /* where the engine is called directly */
    enum mode mode;
    bool is_ours; /* ratios are to the first of these, and the failure of any fails the run */
    bool only_if_named;
    bool c2r_destroys_input;

    /* Fails if the contender is not on this machine. */
    bool (*start)(struct error *error);
    /* NULL if it takes every job. */
    bool (*supports)(const struct job *job);
    /* Settings that precede planning, and are not timed. NULL if there are none. */
    void (*configure)(const struct task *task);
    /* May overwrite the arrays. Leaves nothing to destroy if it fails. */
    bool (*plan)(struct task *task, struct error *error);
    /* May return before the storage's `finish`. */
    bool (*execute)(struct task *task, struct error *error);
    /* NULL if a plan holds nothing. */
    void (*destroy)(struct task *task);
    /* Judges an output that is not a transform. NULL for one that is. */
    bool (*is_right)(const struct job *job, const void *input, const void *output);

    /* NULL without FFTW's API. */
    void (*cleanup)(const struct contender *contender, enum precision precision);
    bool (*export_wisdom)(const struct contender *contender, enum precision precision,
                          const char *path);
    bool (*import_wisdom)(const struct contender *contender, enum precision precision,
                          const char *path);
};

/* The time limit on FFTW's planner. */
enum { FFTW_PLANNING_SECONDS = 2 };

/* The engine at each effort. The first is what FFTW_MEASURE gives. */
enum { EFFORT_COUNT = 5 };
extern const struct contender clfftw_on_device[EFFORT_COUNT], clfftw_on_host[EFFORT_COUNT];

extern const struct contender copy_on_device, cufft_on_device, vkfft_on_device;
extern const struct contender api_on_device, launches_on_device;
extern const struct contender fused_on_device, cufft_steps_on_device;
extern const struct contender fftw_on_host, cufftw_on_host;
extern const struct contender pinned_on_host, bus_on_host, ring_on_host;

/* What the floors move each way. The sides of a real transform differ a little in size. */
size_t copied_bytes(const struct job *job);
bool is_a_copy(const struct job *job, const void *input, const void *output);

/* Pins both of a task's arrays or neither. */
bool pin_arrays(const struct task *task, struct error *error);
void unpin_arrays(const struct task *task);

/* This library through its public API, which may hand a plan to FFTW. */
extern const struct contender routed_on_host, auto_on_host;

#endif
