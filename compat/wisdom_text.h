/* The wisdom of one precision as it was read, and apart from any planner. */
#ifndef CLFFTW_COMPAT_WISDOM_TEXT_H
#define CLFFTW_COMPAT_WISDOM_TEXT_H

#include "core/problem.h"
#include "wisdom_block.h"

/* All zero is empty. A block that is absent has no header. */
struct wisdom {
    struct block ours, fftw;
};

const char *clf_our_header(enum precision precision);

/* Reads one export into empty wisdom, and nothing that follows it. Clear the wisdom either way. */
bool clf_wisdom_read(struct reader reader, struct wisdom *wisdom, enum precision *precision,
                     struct error *error);

/* Adds a file of any number of exports to the wisdom of each precision. On failure, those before
 * the fault have been added. */
bool clf_wisdom_read_file(const char *path, struct wisdom both[DOUBLE + 1], struct error *error);

/* Like FFTW, refuses to mix blocks of FFTW's whose headers differ. */
bool clf_wisdom_merge(struct wisdom *wisdom, const struct wisdom *other, struct error *error);

void clf_wisdom_clear(struct wisdom *wisdom);

#endif
