/* Predicts whether FFTW or a device runs a problem faster. Pure: it sees only descriptions. */
#ifndef CLFFTW_COMPAT_ROUTE_MODEL_H
#define CLFFTW_COMPAT_ROUTE_MODEL_H

#include "core/problem.h"
#include "host/device_choice.h"

struct circumstances {
    bool estimating; /* the program planned with FFTW_ESTIMATE */
    int cpus;        /* that the process may use */
    int fftw_threads;
    int copying_threads;
    bool pinned[2]; /* the arrays of the plan, by side */
    enum device_class device_class;
    int compute_units;
};

/* In seconds for one execute. */
struct forecast {
    double fftw, device;
    double setup; /* its share of starting the device and compiling */
};

struct forecast clf_forecast(const struct problem *problem, struct circumstances circumstances);

/* Whether the device wins by more than the model's error. */
bool clf_device_wins(struct forecast forecast);

/* Whether the fastest device of some class would, whichever the circumstances name. */
bool clf_any_device_could_win(const struct problem *problem, struct circumstances circumstances);

#endif
