/* Aligns two images by phase correlation: correlating with a spectrum that has only the phases of
 * the first leaves a sharp peak at the shift of the second. */
#include "opencl.h"

#include <math.h>

enum { SIDE = 256, PIXELS = SIDE * SIDE, MODES = SIDE * (SIDE / 2 + 1), DOWN = 17, RIGHT = 230 };

static float reference[PIXELS], moved[PIXELS], match[PIXELS];
static cl_float2 modes[MODES];

static void make_images(void)
{
    for (unsigned i = 0, state = 1; i < PIXELS; i++) {
        state = state * 1664525 + 1013904223;
        reference[i] = (float)(state >> 24) - 127.5F;
        moved[(i / SIDE + DOWN) % SIDE * SIDE + (i + RIGHT) % SIDE] = reference[i];
    }
}

/* A spectrum is an ordinary DFT, which a program may change. This one does so once, on the host.
 * Returns the mean magnitude that it took away, which is the height that the peak will have. */
static double keep_only_phases(struct opencl cl, cl_mem spectrum)
{
    double sum = 0;
    read_buffer(cl, spectrum, modes, sizeof modes);
    for (int i = 0; i < MODES; i++) {
        const float magnitude = hypotf(modes[i].s[0], modes[i].s[1]);
        const int column = i % (SIDE / 2 + 1);
        sum +=
            magnitude * (column == 0 || column == SIDE / 2 ? 1.0 : 2.0); /* and its mirror image */
        for (int part = 0; magnitude > 0 && part < 2; part++)
            modes[i].s[part] /= magnitude;
    }
    clEnqueueWriteBuffer(cl.queue, spectrum, CL_TRUE, 0, sizeof modes, modes, 0, NULL, NULL);
    return sum / PIXELS;
}

int main(void)
{
    make_images();
    const struct opencl cl = start_opencl();
    const double start = milliseconds();
    const size_t n[] = {SIDE, SIDE};
    clfftw_plan plan;
    check(clfftw_plan_convolution(&plan, cl.context, cl.device, CLFFTW_SINGLE, CLFFTW_REAL,
                                  CLFFTW_CIRCULAR, 2, n, n, 1,
                                  CLFFTW_OPTIONS(.flags = CLFFTW_CORRELATE | CLFFTW_IN_PLACE)));
    const double planning = milliseconds() - start;

    const clfftw_array filter = {make_buffer(cl, reference, sizeof reference), 0};
    const clfftw_array image = {make_buffer(cl, moved, sizeof moved), 0};
    const clfftw_array spectrum = {make_buffer(cl, NULL, clfftw_spectrum_bytes(plan)), 0};
    check(clfftw_prepare_spectrum(plan, cl.queue, CLFFTW_ARRAYS(.in = filter, .out = spectrum), 0,
                                  NULL, NULL));
    const double height = keep_only_phases(cl, spectrum.buffer);

    const double prepared = milliseconds();
    check(clfftw_enqueue_arrays(plan, cl.queue,
                                CLFFTW_ARRAYS(.in = image, .out = image, .spectrum = spectrum), 0,
                                NULL, NULL));
    read_buffer(cl, image.buffer, match, sizeof match);
    const double executing = milliseconds() - prepared;

    int peak = 0;
    for (int i = 0; i < PIXELS; i++)
        peak = match[i] > match[peak] ? i : peak;
    printf("The second image lies %d down and %d to the right.\n", peak / SIDE, peak % SIDE);
    clfftw_destroy(plan);
    clReleaseMemObject(filter.buffer);
    clReleaseMemObject(image.buffer);
    clReleaseMemObject(spectrum.buffer);
    const double error = peak == DOWN * SIDE + RIGHT ? fabs(match[peak] / height - 1) : 1;
    return report("Phase correlation, 256x256 real floats", error, 1e-5, planning, executing);
}
