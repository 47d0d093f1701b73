/* libclfftw's own functions, beyond those of FFTW in <fftw3.h>. All are thread-safe. */
#ifndef CLFFTW_H
#define CLFFTW_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum clfftw_status {
    CLFFTW_SUCCESS = 0,
    CLFFTW_BAD_ARGUMENT = 1,
    CLFFTW_BAD_SETTING = 2,     /* in the environment */
    CLFFTW_OUT_OF_RESOURCES = 3 /* on the host or the device */
} clfftw_status;

/* One line on why this thread's last failed call to a clfftw_ function failed. It lasts until the
 * next failure in this thread. */
const char *clfftw_last_error(void);

/* Pins writable memory, so that transforms of contiguous arrays in it cross the bus with no copy by
 * the CPU. Pinning takes as long as several transforms, so it suits arrays that are used again and
 * again. Pins must not overlap. Where there is nothing to gain, as without a GPU, it succeeds too.
 *
 * Unpin the memory before it is freed, reallocated or unmapped. fftw_free does that by itself. */
clfftw_status clfftw_pin(void *memory, size_t bytes);

/* Takes the pointer that was pinned. Waits for transforms that are using pinned memory. */
clfftw_status clfftw_unpin(void *memory);

#ifdef __cplusplus
}
#endif

#endif
