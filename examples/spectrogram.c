/* A spectrogram in one kernel. The load callback cuts 16-bit samples into overlapping frames and
 * applies a window, and the store callback keeps only the power. */
#include "opencl.h"

#include <math.h>

#define FRAME 512
#define HOP 128

enum { FRAMES = 200, BINS = FRAME / 2 + 1, SAMPLES = (FRAMES - 1) * HOP + FRAME };

#define TEXT(number) #number
#define DEFINE(name) "#define " #name " " TEXT(name) "\n"

static const char load[] = DEFINE(FRAME)
    DEFINE(HOP) "float clfftw_load(global const void *in, long index, global const void *user)\n"
                "{\n"
                "    const long frame = index / FRAME, k = index % FRAME;\n"
                "    return ((global const short *)in)[frame * HOP + k] * ((global const float "
                "*)user)[k];\n"
                "}\n";

static const char store[] =
    "void clfftw_store(global void *out, long index, float2 value, global void *user)\n"
    "{\n"
    "    ((global float *)out)[index] = dot(value, value);\n"
    "}\n";

static cl_short samples[SAMPLES];
static float window[FRAME], power[FRAMES][BINS];

/* Against the definition, in every tenth frame. */
static double error_of_power(void)
{
    double wrong = 0, right = 0;
    for (int frame = 0; frame < FRAMES; frame += 10) {
        for (int bin = 0; bin < BINS; bin++) {
            double re = 0, im = 0;
            for (int k = 0; k < FRAME; k++) {
                const double x = samples[frame * HOP + k] / 32768.0 * window[k];
                re += x * cos(two_pi * bin * k / FRAME);
                im -= x * sin(two_pi * bin * k / FRAME);
            }
            wrong += pow(power[frame][bin] - (re * re + im * im), 2);
            right += pow(re * re + im * im, 2);
        }
    }
    return sqrt(wrong / right);
}

int main(void)
{
    for (int t = 0; t < SAMPLES; t++) /* a rising tone */
        samples[t] = (cl_short)(30000 * sin(two_pi * 0.2 * t * t / SAMPLES));
    for (int k = 0; k < FRAME; k++)
        window[k] = (float)(0.5 - 0.5 * cos(two_pi * k / FRAME));
    const struct opencl cl = start_opencl();
    const clfftw_arrays *arrays =
        CLFFTW_ARRAYS(.in = {make_buffer(cl, samples, sizeof samples), 0},
                      .out = {make_buffer(cl, NULL, sizeof power), 0},
                      .user = {make_buffer(cl, window, sizeof window), 0});

    const double start = milliseconds();
    clfftw_plan plan;
    check(clfftw_plan_contiguous(
        &plan, cl.context, cl.device, CLFFTW_SINGLE, CLFFTW_R2C, 1, (size_t[]){FRAME}, FRAMES,
        CLFFTW_OPTIONS(.load = load, .store = store, .scale = 1 / 32768.0)));
    const double planned = milliseconds();
    check(clfftw_enqueue_arrays(plan, cl.queue, arrays, 0, NULL, NULL));
    read_buffer(cl, arrays->out.buffer, power, sizeof power);
    const double executed = milliseconds();

    clfftw_destroy(plan);
    clReleaseMemObject(arrays->in.buffer);
    clReleaseMemObject(arrays->out.buffer);
    clReleaseMemObject(arrays->user.buffer);
    return report("Spectrogram, 200 frames of 512 samples", error_of_power(), 1e-6, planned - start,
                  executed - planned);
}
