/* What every kernel starts with, after its types and traits. */
#define INLINE static inline __attribute__((always_inline))
#define AS_WRITTEN static __attribute__((noinline, cold)) /* no loop is unrolled or copied */
#define UNROLL _Pragma("unroll")

/* The twins of what core/tensor.h and core/pass.h declare. */
enum { IN, OUT, POSITION, DIGIT, REST, COORDINATES };
struct geometry {
    long start[2][2], stride[2], length[2], sign[2], sheaf_step[2];
    long lines, groups_ahead, elements;
    long position_step, rest_step, digit_count, root_shift, mirror_period;
    long reals, flip;
    real scale[8 / sizeof(real)];
    long origin[COORDINATES];
    struct {
        long n, step[COORDINATES];
    } loops[LOOP_ROOM];
};

struct extras {
    long called[2], user, spectrum;
};

/* The kernel's arguments, as far as the maps need them. */
struct call {
    global const real *in, *in_imag;
    global real *out, *out_imag;
    global const cplx *roots, *chirp, *view_roots[2];
    global const cplx *digit_roots;
    global const ushort *order;
    const struct geometry *g;
    const int *traits; /* of a general kernel */
    global void *called[2], *user; /* what callbacks are given */
    local cplx *parked;
};

INLINE cplx conjugate(cplx a)
{
    return (cplx)(a.x, -a.y);
}

INLINE cplx over_i(cplx a)
{
    return (cplx)(a.y, -a.x);
}

INLINE cplx mul(cplx a, cplx b)
{
    return (cplx)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

INLINE cplx two_level_root(const struct call *c, idx power)
{
    const int shift = (int)c->g->root_shift;
    const idx fine = (idx)1 << shift;
    const cplx coarse = c->roots[fine + (power >> shift)];
    return coarse + mul(coarse, c->roots[power & (fine - 1)]);
}

struct line {
    idx at[COORDINATES];
    bool exists;
    uint slot[2]; /* by side: where it is parked */
};

/* A group's spare lines repeat the last one, so only stores need to ask whether a line exists. */
INLINE struct line locate(const struct call *c, idx number)
{
    struct line line;
    line.exists = number < (idx)c->g->lines;
    uidx left = line.exists ? number : (idx)c->g->lines - 1;
    UNROLL for (int a = 0; a < COORDINATES; a++)
        line.at[a] = c->g->origin[a];
    UNROLL for (int loop = 0; loop < LOOP_ROOM; loop++) if (loop < LOOP_COUNT) {
        uidx i = left;
        if (loop + 1 < LOOP_COUNT) {
            left /= (uidx)c->g->loops[loop].n;
            i -= left * (uidx)c->g->loops[loop].n;
        }
        UNROLL for (int a = 0; a < COORDINATES; a++)
            line.at[a] += (idx)i * (idx)c->g->loops[loop].step[a];
    }
    return line;
}
