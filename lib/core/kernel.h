/* All that determines a kernel's source: load map, stages, [multiply, stages,] store map.
 * Strides, offsets, counts and the direction are left to the arguments; see pass.h. */
#ifndef CLFFTW_CORE_KERNEL_H
#define CLFFTW_CORE_KERNEL_H

#include "core/factor.h"
#include "core/problem.h"

enum {
    MAX_RADIX = 64,
    MAX_RADICES = 7,
    MAX_STAGES = 2 * MAX_RADICES,
    LOADED_ROOTS = 4,      /* a derived twiddle is root^(i - i % this) * root^(i % this) */
    BUNCH_BYTES = 64,      /* one point of the lines that a CPU transforms at once */
    MAX_BUNCHES = 32,      /* of lines in a work-group */
    MAX_KERNEL_LOOPS = 10, /* keeps the arguments within the 1024 bytes that OpenCL promises */
};

/* How a stored element is reached. */
enum storage {
    INTERLEAVED, /* one aligned access */
    PLANAR,      /* the parts through two pointers, at any alignment */
    REAL,        /* no imaginary part */
};

/* Which stored elements make up element k of a complex transform of n points. */
enum packing {
    PLAIN,
    FOLDED,  /* k and n - k of the spectrum of 2 n reals, which are transformed in pairs */
    HALF,    /* a store of the first half of a Hermitian result, for odd n */
    HARTLEY, /* sums and differences of the parts, which turn an odd c2r into an r2c */
};

/* How the n stored reals of an r2r transform appear as complex elements. */
enum view {
    DIRECT,         /* not through a view, but as the storage says */
    SHUFFLED,       /* those with even indices, then the odd ones backwards; as real parts */
    SHUFFLED_PAIRS, /* the same, two in an element */
    EVEN_EXTENSION, /* mirrored about both ends, in pairs; on output, their real spectrum */
    ODD_EXTENSION,  /* the same with zeros at the ends and a change of sign */
    HALFCOMPLEX,    /* reals k and n - k are the parts of element k */
    CASINES,        /* they are the difference and the sum of its parts; on output only */
    COSINES,        /* they are its parts, turned by a root */
    TURNED_ENDS,    /* reals 2 k and n - 1 - 2 k are its parts, turned by a root */
    TURNED,         /* one real, turned by a root; shuffled on input */
    ODD_COUNT,      /* two in an element, and the last alone; for a bounded map */
    VIEW_COUNT
};

/* What the user's callback takes or gives, if one stands in for a map's memory. */
enum callee { UNCALLED, CALLS_WITH_REALS, CALLS_WITH_COMPLEX };

/* Where a convolution finds the factor for point k of a line. */
enum factors {
    IN_A_ROW,  /* after the line's position */
    STRIDED,   /* a step apart */
    HERMITIAN, /* the same, where only the first half is stored */
    PAIRED,    /* k and n - k of a half spectrum, for a line that holds its reals in pairs */
};

struct map {
    enum storage storage;
    enum view view;
    enum packing packing;
    enum callee callee;
    bool contiguous; /* the stride is one element */
    bool by_column;  /* neighbouring lines lie closer together than a line's own points */
    bool partial;    /* the line is a part of a longer transform, in which it has a position */
    bool bounded;    /* elements past the transform's length load as 0 and are not stored */
    bool chirped;    /* Bluestein's chirp multiplies each element; implies bounded */
    bool permuted;   /* Rader's order: the points are the elements after the first, by a table */
    int parked;      /* if not 0, a line's elements, which all pass through local memory */
};

/* Lines that share a work-group so that a second axis can be transformed across them. That is done
 * where they are parked, between one map and its array. */
struct sheaf {
    int lines; /* 0 if there is no second axis */
    enum side side;
    bool twiddled; /* it is one digit of a longer axis, with the twiddles on the array's side */
};

/* The layout of local memory between two stages, in complex numbers. */
struct exchange {
    int line_stride, point_stride;
    int pad; /* unused points after each finished sub-transform */
};

/* How the work is cut up, which changes the speed and not the result. */
struct shape {
    int radix_count;
    int radices[MAX_RADICES]; /* a radix of 1 only moves data, to or from local memory */
    int sheaf_radix;          /* the first of one or two, across a sheaf */
    int tile;                 /* lines a work-group, in whole sheaves */
    int group_size;
    int resident;                          /* groups that should fit on a compute unit at once */
    int register_limit;                    /* for each work-item; 0 leaves it to the compiler */
    bool derives_roots;                    /* most twiddles are products of two loaded ones */
    bool looks_ahead;                      /* it uses the kernel's code for that */
    int exchange_points;                   /* the size of local memory */
    struct exchange exchanges[MAX_STAGES]; /* after each stage but the last */
    int pitches[2];                        /* by side, between parked lines */
    int spare_bunches;                     /* after a CPU's tile, for rows of reals on their way */
};

struct kernel {
    enum precision precision;
    bool general;       /* the source depends only on the precision, group size and local memory */
    bool in_lanes;      /* it is for a CPU, and its source does not depend on its length or shape */
    int length;         /* points a line */
    int loop_count;     /* loops that find a line */
    bool wide;          /* indices need 64 bits */
    bool copies;        /* no transform, only the maps */
    bool twiddled;      /* the loads are multiplied by the twiddles between two passes */
    bool crosses_lanes; /* before that, a CPU transforms the previous digit, which is its lanes */
    bool convolves;     /* the result is multiplied, conjugated and transformed again */
    bool filters;       /* the factors are the caller's, not a table */
    enum factors factors;
    int elements_ahead; /* the most of a line that it can ask the cache for; or 0 */
    unsigned slots;     /* a bit for each table that it reads */
    bool scaled;        /* the stores are multiplied by a constant */
    struct map maps[2]; /* by side */
    struct sheaf sheaf;
    struct shape shape;
    const char *callbacks; /* their source, which lasts only until the kernel is built */
};

/* Whether a kernel has the arguments that only callbacks and filters need. */
static inline bool clf_kernel_has_extras(const struct kernel *kernel)
{
    return kernel->callbacks || kernel->filters;
}

static inline int clf_sheaf_lines(const struct kernel *kernel)
{
    return kernel->sheaf.lines > 0 ? kernel->sheaf.lines : 1;
}

/* Of step 0 or 1 across a sheaf; 1 if there is no such step. */
int clf_sheaf_radix(const struct kernel *kernel, int step);

/* The values of the loops that one work-group takes. */
static inline int clf_kernel_width(const struct kernel *kernel)
{
    return kernel->shape.tile / clf_sheaf_lines(kernel);
}

/* One step of a kernel. Butterfly p reads points p + i * butterflies of its line. */
struct stage {
    int radix;
    int butterflies; /* a line */
    int done;        /* the length of the sub-transforms that it joins */
    int spacing;     /* between the points that a butterfly writes */
    bool by_column;  /* neighbouring work-items take neighbouring lines, not butterflies */
    bool turns;      /* ends a convolution's first transform and starts its second */
    bool mirrored;   /* belongs to the second transform, whose radices are reversed */
    bool folds;      /* no butterfly: it stores pairs of points through a FOLDED map */
};

/* Lists a kernel's stages and returns their number. */
int clf_kernel_stages(const struct kernel *kernel, struct stage stages[MAX_STAGES]);

/* Lists the steps that a side's parked lines take, and returns their number. A step across a sheaf
 * counts its butterflies in shares of a line, rounded up. */
int clf_parked_stages(const struct kernel *kernel, enum side side, struct stage stages[2]);

/* Whether each work-item stays with one sheaf of parked rows, and so finds its lines only once. */
bool clf_stays_with_a_sheaf(const struct kernel *kernel, enum side side);

/* The butterflies of a stage that each work-item takes. */
int clf_stage_rounds(const struct stage *stage, const struct shape *shape);

static inline int complex_bytes(enum precision precision)
{
    return 2 * (int)real_bytes(precision);
}

static inline int clf_lanes(enum precision precision)
{
    return BUNCH_BYTES / complex_bytes(precision);
}

#endif
