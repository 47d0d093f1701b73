#include "wisdom.h"

#include "delegate.h"
#include "wisdom_entry.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* The shape of the block of FFTW 3.3. */
enum { FFTW_HEADER_WORDS = 6, FFTW_ENTRY_WORDS = 9 };

struct wisdom {
    struct block ours;
    struct block fftw; /* with no header if there is none */
};

#define OUR_NAME "clfftw_wisdom "
static const char *const our_headers[] = {
    [SINGLE] = OUR_NAME "1 float", [DOUBLE] = OUR_NAME "1 double"};

/* Never held while FFTW is called. FFTW's block is kept here only where there is no FFTW. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct wisdom known[DOUBLE + 1];

bool clf_wisdom_record(const struct problem *problem, unsigned flags, struct error *error)
{
    char entry[MAX_ENTRY_BYTES];
    clf_planned_entry(problem, clf_rigour(flags), entry);
    pthread_mutex_lock(&lock);
    const bool added = clf_block_add(&known[problem->precision].ours, entry, error);
    pthread_mutex_unlock(&lock);
    return added;
}

bool clf_wisdom_covers(const struct problem *problem, unsigned flags)
{
    char entry[MAX_ENTRY_BYTES];
    bool found = false;
    pthread_mutex_lock(&lock);
    for (enum rigour rigour = clf_rigour(flags); rigour <= EXHAUSTIVE && !found; rigour++) {
        clf_planned_entry(problem, rigour, entry);
        found = clf_block_has(&known[problem->precision].ours, entry);
    }
    pthread_mutex_unlock(&lock);
    return found;
}

static void clear(struct wisdom *wisdom)
{
    clf_block_clear(&wisdom->ours);
    clf_block_clear(&wisdom->fftw);
}

void clf_wisdom_forget(enum precision precision)
{
    pthread_mutex_lock(&lock);
    clear(&known[precision]);
    pthread_mutex_unlock(&lock);
}

/* Importing. */

/* Whether the first letter that is not in `blanks` opens a block. */
static bool opens_block(struct reader reader, const char *blanks)
{
    int letter;
    do
        letter = reader.get(reader.data);
    while (letter > 0 && strchr(blanks, letter));
    return letter == '(';
}

static bool check_ours(const struct block *block, enum precision precision, struct error *error)
{
    return strcmp(block->header, our_headers[precision]) == 0 ||
           clf_fail(error, "it has the header \"%s\", not \"%s\"", block->header,
                    our_headers[precision]);
}

static bool check_fftw(const struct block *block, enum precision precision, struct error *error)
{
    char name[16];
    snprintf(name, sizeof name, " %s_wisdom ", clf_fftw_prefix(precision));
    return strstr(block->header, name) ||
           clf_fail(error, "it has the header \"%s\", which lacks \"%s\"", block->header, name);
}

/* Our block opens on the line where FFTW's closes. So reading stops at the newline that ends
 * FFTW's own exports, and a callback is never asked for text that comes after the wisdom. */
static bool parse(enum precision precision, struct reader reader, struct wisdom *wisdom,
                  struct error *error)
{
    if (!opens_block(reader, " \t\r\n\xef\xbb\xbf")) /* with the bytes of a byte-order mark */
        return clf_fail(error, "it does not start with \"(\"");
    if (!clf_block_read(&wisdom->ours, reader, error))
        return false;
    if (strncmp(wisdom->ours.header, OUR_NAME, strlen(OUR_NAME)) == 0)
        return check_ours(&wisdom->ours, precision, error);

    *wisdom = (struct wisdom){.fftw = wisdom->ours};
    if (!check_fftw(&wisdom->fftw, precision, error))
        return false;
    return !opens_block(reader, " \t") || (clf_block_read(&wisdom->ours, reader, error) &&
                                           check_ours(&wisdom->ours, precision, error));
}

static bool give_to_fftw(const struct fftw_core *fftw, enum precision precision,
                         const struct block *block, struct error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return clf_fail(error, "out of memory");
    clf_block_write(block, stream);
    fclose(stream);
    const char *next = text ? text : "";
    const struct reader reader = clf_string_reader(&next);
    clf_delegate_lock(precision);
    const bool taken = fftw->import_wisdom(reader.get, reader.data);
    clf_delegate_unlock(precision);
    free(text);
    return taken || clf_fail(error, "FFTW refuses its block, as it does if another build made it, "
                                    "or a program that started threads differently");
}

/* Stands in for FFTW, which also takes only wisdom with its own header. */
static bool keep_for_fftw(struct block *kept, const struct block *block, struct error *error)
{
    if (!clf_block_has_shape(block, FFTW_HEADER_WORDS, FFTW_ENTRY_WORDS))
        return clf_fail(error, "FFTW's block is damaged");
    if (*kept->header && strcmp(kept->header, block->header) != 0)
        return clf_fail(error, "FFTW's block has another header than the one imported before");
    memcpy(kept->header, block->header, sizeof kept->header);
    return clf_block_add_all(kept, block, error);
}

static bool adopt(enum precision precision, const struct wisdom *wisdom, struct error *error)
{
    const bool has_fftw_block = *wisdom->fftw.header != '\0';
    const struct fftw_core *fftw = has_fftw_block ? clf_delegate(precision, LOAD, error) : NULL;
    if (fftw && !give_to_fftw(fftw, precision, &wisdom->fftw, error))
        return false;
    pthread_mutex_lock(&lock);
    const bool adopted =
        (fftw || !has_fftw_block || keep_for_fftw(&known[precision].fftw, &wisdom->fftw, error)) &&
        clf_block_add_all(&known[precision].ours, &wisdom->ours, error);
    pthread_mutex_unlock(&lock);
    return adopted;
}

bool clf_wisdom_import(enum precision precision, struct reader reader, struct error *error)
{
    struct wisdom wisdom = {0};
    const bool imported =
        parse(precision, reader, &wisdom, error) && adopt(precision, &wisdom, error);
    clear(&wisdom);
    return imported;
}

/* Exporting. */

static void put_in_file(char letter, void *file)
{
    putc(letter, file);
}

/* Leaves the stream on the newline that ends FFTW's text. */
static bool write_from_fftw(enum precision precision, FILE *stream)
{
    struct error ignored;
    const struct fftw_core *fftw = clf_delegate(precision, LOAD, &ignored);
    if (!fftw)
        return false;
    clf_delegate_lock(precision);
    fftw->export_wisdom(put_in_file, stream);
    clf_delegate_unlock(precision);
    fseek(stream, -1, SEEK_CUR);
    return true;
}

static void write_wisdom(enum precision precision, FILE *stream)
{
    bool has_fftw_block = write_from_fftw(precision, stream);
    pthread_mutex_lock(&lock);
    struct wisdom *wisdom = &known[precision];
    if (*wisdom->fftw.header) {
        clf_block_write(&wisdom->fftw, stream);
        has_fftw_block = true;
    }
    if (wisdom->ours.entries || !has_fftw_block) {
        snprintf(wisdom->ours.header, sizeof wisdom->ours.header, "%s", our_headers[precision]);
        fputs(has_fftw_block ? " " : "", stream);
        clf_block_write(&wisdom->ours, stream);
    }
    pthread_mutex_unlock(&lock);
    fputc('\n', stream);
}

char *clf_wisdom_export(enum precision precision)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    write_wisdom(precision, stream);
    const bool written = !ferror(stream);
    if (fclose(stream) == 0 && written)
        return text;
    free(text);
    return NULL;
}
