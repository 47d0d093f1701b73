/* The library under test, called through clfftw.h. */
#ifndef CLFFTW_ORACLE_BUFFERS_H
#define CLFFTW_ORACLE_BUFFERS_H

#include "arena.h"

/* Copies the arena to a buffer, transforms it there as its spec says, and copies it back. Returns
 * what went wrong, or NULL. */
const char *buffers_transform(struct arena *arena);

#endif
