/* One kernel launch, and the list of them that computes a problem. */
#ifndef CLFFTW_CORE_PASS_H
#define CLFFTW_CORE_PASS_H

#include "core/kernel.h"
#include "core/table.h"

/* Padding and splitting a length into digits add few loops above 1 to a problem's. */
enum { MAX_LOOPS = MAX_RANK + 4 };

enum part { REAL_PART, IMAG_PART };

/* What a kernel knows of a line. Each is a sum over the loops of index times step. */
enum coordinate {
    OFFSET_IN = INPUT, /* in reals */
    OFFSET_OUT = OUTPUT,
    POSITION, /* of the line's first point, in a partial map or in a convolution's spectrum */
    DIGIT,    /* the twiddle before a pass is a root to the power DIGIT * REST */
    REST,
    COORDINATE_COUNT
};

struct loop {
    int64_t n;
    int64_t step[COORDINATE_COUNT];
};

/* A kernel's by-value argument, cut off after the kernel's loops. gen/prelude.cl has its twin.
 * Arrays of two are by side. */
struct geometry {
    int64_t start[2][2];   /* by side and part: where the arrays begin, in reals */
    int64_t stride[2];     /* reals between the elements of a map */
    int64_t length[2];     /* of the complex transform that a map belongs to */
    int64_t sign[2];       /* -1 conjugates; on both sides, that reverses the transform */
    int64_t sheaf_step[2]; /* reals between the lines of a sheaf */
    int64_t lines;         /* or sheaves, if there are any */
    int64_t groups_ahead;  /* of the one whose input a group asks the cache for; or 0 */
    int64_t elements;      /* that the input holds of a line, or of the whole if it is partial */
    int64_t position_step, rest_step; /* between the points of a line, or its factors */
    int64_t digit_count;
    int64_t root_shift;    /* of a table of TWO_LEVEL_ROOTS */
    int64_t mirror_period; /* only multiples of this meet their mirror image in a half store; also
                            * the whole length of HERMITIAN factors */
    int64_t reals;         /* that a view shows */
    int64_t flip;          /* the sign that a view gives to reals with odd indices */
    union {
        float as_float;
        double as_double;
    } scale;
    int64_t origin[COORDINATE_COUNT];
    struct loop loops[MAX_LOOPS]; /* innermost first */
};

/* The by-value argument of a kernel with extras: where some arrays begin, in bytes. */
struct extras {
    int64_t called[2]; /* by side */
    int64_t user, spectrum;
};

/* The kernel's table arguments. */
enum table_slot {
    SLOT_TWIDDLES,
    SLOT_ROOTS,
    SLOT_CHIRP,
    SLOT_SPECTRUM,
    SLOT_INPUT_ROOTS, /* of the views */
    SLOT_OUTPUT_ROOTS,
    SLOT_MIRROR_TWIDDLES, /* from here on, not in a GPU's general kernel */
    SLOT_DIGIT_ROOTS,
    SLOT_ORDER,
    SLOT_COUNT
};

enum method {
    COOLEY_TUKEY,
    BLUESTEIN, /* the digits multiply to a padded length */
    RADER,     /* to the length less 1 */
    IN_LANES, /* Cooley and Tukey's in one pass, on a CPU whose lanes are the first of two digits */
};

/* How the length of an axis is split into passes. */
struct route {
    enum method method;
    int count;
    int digits[MAX_FACTORS];
};

struct pass {
    int job; /* the passes along one axis share this and the route */
    struct route route;
    struct kernel kernel;
    struct geometry geometry;
    int loop_count;          /* each value of the loops past the kernel's takes a launch */
    enum array arrays[2][2]; /* by side and part */
    struct table tables[SLOT_COUNT];
};

/* Which axes share a pass. All zeros where the problem leaves no choice. */
struct grouping {
    int digit;  /* of the next axis out, which is transformed across the rows; 1 for none */
    bool pairs; /* the first two axes that then remain share a pass too */
};

struct schedule {
    struct grouping grouping;
    int pass_count;
    struct pass *passes;
    int64_t scratch_bytes;
};

/* False if memory is short. */
bool clf_schedule_append(struct schedule *schedule, const struct pass *pass);

void clf_schedule_free(struct schedule *schedule);

/* The reals between neighbouring points of a line, and between lines along a loop. */
int64_t clf_pass_point_step(const struct pass *pass, enum side side);
int64_t clf_pass_line_step(const struct pass *pass, enum side side, const struct loop *loop);

/* One line for the log. */
void clf_pass_describe(const struct pass *pass, char *text, size_t size);

#endif
