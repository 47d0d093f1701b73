#include "allocate.h"

#include "host/pins.h"

#include <stdlib.h>

enum { CACHE_LINE = 64 };

void *clf_allocate_aligned(size_t count, size_t size)
{
    size_t bytes = 0;
    void *memory = NULL;
    if (__builtin_mul_overflow(count, size, &bytes) ||
        posix_memalign(&memory, CACHE_LINE, bytes ? bytes : 1) != 0)
        return NULL;
    return memory;
}

void clf_free(void *memory)
{
    clf_unpin_block(memory);
    free(memory);
}
