/* A copy for data that is too large to stay in the processor's caches. */
#ifndef CLFFTW_HOST_STREAM_H
#define CLFFTW_HOST_STREAM_H

#include <stddef.h>

/* As memcpy, but where the processor can, its stores bypass the caches and so do not first read
 * what they replace. memcpy does that only for sizes far above one thread's piece. */
void clf_stream(char *to, const char *from, size_t bytes);

/* Until this thread calls it, others and the device may not see what it has streamed. */
void clf_stream_fence(void);

#endif
