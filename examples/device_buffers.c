/* Takes an image to its spectrum and back, in a context of the program's own. The data stays on the
 * device, and an event orders the two transforms. */
#include "opencl.h"

#include <math.h>

enum { HEIGHT = 256, WIDTH = 256, PIXELS = HEIGHT * WIDTH, MODES = HEIGHT * (WIDTH / 2 + 1) };

static float image[PIXELS], result[PIXELS];
static cl_float2 modes[MODES];

static struct opencl start_own_context(void)
{
    struct opencl cl = {.device = start_opencl().device};
    cl.context = require(clCreateContext(NULL, 1, &cl.device, NULL, NULL, NULL));
    cl.queue = require(clCreateCommandQueue(cl.context, cl.device, 0, NULL));
    return cl;
}

/* The image is one wave, so its spectrum is one line. */
static double error_of_both(void)
{
    double wrong = pow(modes[3 * (WIDTH / 2 + 1) + 5].s[0] / (PIXELS / 2.0) - 1, 2);
    for (int i = 0; i < PIXELS; i++)
        wrong += pow(result[i] - image[i], 2) / (PIXELS / 2.0);
    return sqrt(wrong);
}

int main(void)
{
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            image[y * WIDTH + x] = (float)cos(two_pi * (3.0 * y / HEIGHT + 5.0 * x / WIDTH));
    const struct opencl cl = start_own_context();
    cl_mem pixels = make_buffer(cl, image, sizeof image);
    cl_mem spectrum = make_buffer(cl, NULL, sizeof modes);
    cl_mem restored = make_buffer(cl, NULL, sizeof result);

    const double start = milliseconds();
    const size_t n[] = {HEIGHT, WIDTH};
    clfftw_plan there, back;
    check(clfftw_plan_contiguous(&there, cl.context, cl.device, CLFFTW_SINGLE, CLFFTW_R2C, 2, n, 1,
                                 NULL));
    check(clfftw_plan_contiguous(&back, cl.context, cl.device, CLFFTW_SINGLE, CLFFTW_C2R, 2, n, 1,
                                 CLFFTW_OPTIONS(.scale = 1.0 / PIXELS)));
    const double planned = milliseconds();

    cl_event transformed;
    check(clfftw_enqueue(there, cl.queue, pixels, 0, spectrum, 0, 0, NULL, &transformed));
    check(clfftw_enqueue(back, cl.queue, spectrum, 0, restored, 0, 1, &transformed, NULL));
    clFinish(cl.queue);
    const double executed = milliseconds();

    read_buffer(cl, spectrum, modes, sizeof modes);
    read_buffer(cl, restored, result, sizeof result);
    clfftw_destroy(there);
    clfftw_destroy(back);
    clReleaseEvent(transformed);
    clReleaseMemObject(pixels);
    clReleaseMemObject(spectrum);
    clReleaseMemObject(restored);
    clReleaseCommandQueue(cl.queue);
    clReleaseContext(cl.context);
    return report("Device buffers, 256x256 real floats", error_of_both(), 1e-6, planned - start,
                  executed - planned);
}
