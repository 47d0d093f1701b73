#include "wisdom_entry.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define TUNED "tuned "
#define ON " on "
#define UNLIMITED "unlimited"
#define LIMITED "ms:"

enum { MAX_DEVICE_LETTERS = 128, NO_LIMIT = INT32_MAX };

_Static_assert(MAX_ENTRY_BYTES > 64 + MAX_SPELLING_BYTES + MAX_DEVICE_LETTERS + MAX_RECIPE_BYTES,
               "the longest problem fits in an entry");

static const char *const rigours[] = {"estimate", "measure", "patient", "exhaustive"};

void clf_planned_entry(const struct problem *problem, enum rigour rigour,
                       char entry[MAX_ENTRY_BYTES])
{
    clf_problem_spell(problem, stpcpy(stpcpy(entry, "planned "), rigours[rigour]));
}

/* Letters and digits, with a hyphen for whatever parts them. Avoids the program's locale. */
static char *spell_device(const char *name, char *word)
{
    char *end = word;
    for (; *name && end - word < MAX_DEVICE_LETTERS; name++) {
        if ((*name >= 'a' && *name <= 'z') || (*name >= '0' && *name <= '9'))
            *end++ = *name;
        else if (*name >= 'A' && *name <= 'Z')
            *end++ = (char)(*name - 'A' + 'a');
        else if (end > word && end[-1] != '-')
            *end++ = '-';
    }
    return end == word ? stpcpy(end, "unnamed") : end - (end[-1] == '-');
}

char *clf_tuned_key(const struct problem *problem, const char *device, enum rigour rigour,
                    char key[MAX_ENTRY_BYTES])
{
    char *end = stpcpy(clf_problem_spell(problem, stpcpy(stpcpy(key, TUNED), rigours[rigour])), ON);
    return device ? stpcpy(spell_device(device, end), " ") : end;
}

bool clf_has_tuned_entries(const struct block *block)
{
    return clf_block_find(block, TUNED, strlen(TUNED)) != NULL;
}

static long milliseconds(double seconds)
{
    return seconds >= 0 && seconds * 1000 < NO_LIMIT ? lround(seconds * 1000) : NO_LIMIT;
}

void clf_tuned_entry(const struct problem *problem, const char *device, struct effort effort,
                     char entry[MAX_ENTRY_BYTES])
{
    char *end = clf_tuned_key(problem, device, effort.rigour, entry);
    const long limit = milliseconds(effort.seconds);
    end = limit == NO_LIMIT ? stpcpy(end, UNLIMITED) : end + sprintf(end, LIMITED "%ld", limit);
    if (*effort.recipe)
        sprintf(end, " %.*s", MAX_RECIPE_BYTES - 1, effort.recipe);
}

/* What follows the key of a tuned entry. NULL for any other. */
static const char *after_key(const char *entry)
{
    const char *on = strncmp(entry, TUNED, strlen(TUNED)) == 0 ? strstr(entry, ON) : NULL;
    const char *space = on ? strchr(on + strlen(ON), ' ') : NULL;
    return space ? space + 1 : NULL;
}

/* A word that is no limit counts as the shortest. */
static long read_limit(const char *word)
{
    if (strncmp(word, UNLIMITED, strlen(UNLIMITED)) == 0)
        return NO_LIMIT;
    const bool is_limit = strncmp(word, LIMITED, strlen(LIMITED)) == 0;
    const long limit = is_limit ? strtol(word + strlen(LIMITED), NULL, 10) : 0;
    return limit < 0 ? 0 : limit < NO_LIMIT ? limit : NO_LIMIT;
}

const char *clf_tuned_recipe(const char *entry, double seconds)
{
    const char *limit = after_key(entry);
    if (!limit || read_limit(limit) < milliseconds(seconds))
        return NULL;
    const char *space = strchr(limit, ' ');
    return space ? space + 1 : "";
}

bool clf_entries_add(struct block *block, const char *entry, struct error *error)
{
    const char *limit = after_key(entry);
    const size_t key_length = limit ? (size_t)(limit - entry) : 0;
    const char *rival = limit ? clf_block_find(block, entry, key_length) : NULL;
    if (rival && (strcmp(rival, entry) == 0 || read_limit(rival + key_length) > read_limit(limit)))
        return true;
    if (!clf_block_add(block, entry, error))
        return false;
    if (rival)
        clf_block_remove(block, rival);
    return true;
}

static bool add_entry(const char *entry, void *block)
{
    struct error ignored;
    return clf_entries_add(block, entry, &ignored);
}

bool clf_entries_add_all(struct block *block, const struct block *other, struct error *error)
{
    return clf_block_for_each(other, add_entry, block) || clf_fail(error, "out of memory");
}
