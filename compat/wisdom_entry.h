/* The entries of our wisdom. Files hold them, so their words must never change. */
#ifndef CLFFTW_COMPAT_WISDOM_ENTRY_H
#define CLFFTW_COMPAT_WISDOM_ENTRY_H

#include "core/effort.h"
#include "core/problem.h"
#include "wisdom_block.h"

/* The entry which says that a problem was planned with this rigour, and nothing was timed. */
void clf_planned_entry(const struct problem *problem, enum rigour rigour,
                       char entry[MAX_ENTRY_BYTES]);

/* The entry which says that a search with this effort, on the device of this name, chose the
 * effort's recipe. */
void clf_tuned_entry(const struct problem *problem, const char *device, struct effort effort,
                     char entry[MAX_ENTRY_BYTES]);

/* How such an entry starts, on any device if that is NULL. Returns the end of the text. */
char *clf_tuned_key(const struct problem *problem, const char *device, enum rigour rigour,
                    char key[MAX_ENTRY_BYTES]);

/* The recipe in a tuned entry, if its search was allowed at least `seconds`; otherwise NULL. */
const char *clf_tuned_recipe(const char *entry, double seconds);

/* These two keep one tuned entry for a key: the one whose search was allowed longest, and the
 * newest of equals. They fail only if memory runs out. */
bool clf_entries_add(struct block *block, const char *entry, struct error *error);
bool clf_entries_add_all(struct block *block, const struct block *other, struct error *error);

/* Whether any entry is a tuned one. */
bool clf_has_tuned_entries(const struct block *block);

#endif
