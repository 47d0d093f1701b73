/* What libFuzzer, or replay.c, asks of a target. */
#ifndef CLFFTW_TESTS_FUZZ_H
#define CLFFTW_TESTS_FUZZ_H

#undef NDEBUG
#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* Aborts on a fault, and otherwise returns 0. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Up to the first zero. Release with free. */
static inline char *as_text(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    assert(text);
    return text;
}

#endif
