/* Drives the stages of any pass, whose traits come as an argument. A group's lines lie in one of
 * two local arrays, and each stage moves them to the other. GROUP and TILE are powers of two.
 * The PITCH between lines is odd, which spreads a column over the banks of local memory. */

#if GROUP == 1
#define SYNCHRONISE(memories)
#else
#define SYNCHRONISE(memories) barrier(memories)
#endif

/* A work-item's share of a group's points, such that neighbours reach neighbouring addresses. */
struct share {
    int first_line, line_step, first_point, point_step;
};

INLINE struct share share_of(const struct call *c, bool by_column)
{
    const int item = get_local_id(0);
    const int along = by_column ? max(GROUP / TILE, 1) : min(GROUP, 1 << (32 - clz(LENGTH - 1)));
    const int across = GROUP / along;
    const struct share share = {by_column ? item % across : item / along, across,
                                by_column ? item / across : item % along, along};
    return share;
}

#define FOR_LINES(share) for (int t = share.first_line; t < lines; t += share.line_step)
#define FOR_POINTS(share, end) for (int k = share.first_point; k < (end); k += share.point_step)
#define LINE locate(c, (idx)get_group_id(0) * TILE + t)

INLINE void load_lines(const struct call *c, int lines, local cplx *to)
{
    const struct share share = share_of(c, IN_BY_COLUMN);
    FOR_LINES(share) {
        const struct line line = LINE;
        FOR_POINTS(share, LENGTH) {
            cplx v = load(c, line, k);
            const idx rest = line.at[REST] + k * c->g->rest_step;
            if (TWIDDLED)
                v = mul(v, two_level_root(c, line.at[DIGIT] * rest));
            to[t * PITCH + k] = v;
        }
    }
}

INLINE void store_lines(const struct call *c, int lines, local const cplx *from)
{
    const struct share share = share_of(c, OUT_BY_COLUMN);
    const int n = c->g->length[OUT];
    FOR_LINES(share) {
        const struct line line = LINE;
        local const cplx *y = from + t * PITCH;
        if (OUT_PACKING == FOLDED && !OUT_PARTIAL) {
            FOR_POINTS(share, n / 2 + 1) {
                const int mirror = k == 0 ? 0 : n - k;
                store_pair(c, line, k, unchirp(c, line, k, y[k]),
                           unchirp(c, line, mirror, y[mirror]));
            }
        } else {
            FOR_POINTS(share, LENGTH) store(c, line, k, unchirp(c, line, k, y[k]));
        }
    }
}

INLINE void multiply_lines(const struct call *c, int lines, local cplx *points,
                           global const cplx *spectrum)
{
    const struct share share = share_of(c, false);
    FOR_LINES(share) {
        const struct line line = LINE;
        local cplx *y = points + t * PITCH;
        FOR_POINTS(share, LENGTH) y[k] = product(c, spectrum, line, k, y[k]);
    }
}

/* Joins transforms of `done` points into ones of done * radix. Root k is w(LENGTH)^k. */
struct stage {
    int lines, radix, done;
    local const cplx *from;
    local cplx *to;
    global const cplx *roots;
};

#define DEFINE_STAGE(RADIX)                                                                        \
    INLINE void stage##RADIX(const struct call *c, struct stage s)                                 \
    {                                                                                              \
        const struct share share = share_of(c, true);                                              \
        const int lines = s.lines, butterflies = LENGTH / RADIX, turn = butterflies / s.done;      \
        FOR_POINTS(share, butterflies) {                                                           \
            const int j = (uint)k % (uint)s.done;                                                  \
            FOR_LINES(share) {                                                                     \
                cplx x[RADIX];                                                                     \
                UNROLL for (int i = 0; i < RADIX; i++)                                             \
                    x[i] = s.from[t * PITCH + k + i * butterflies];                                \
                if (s.done > 1) {                                                                  \
                    UNROLL for (int i = 1; i < RADIX; i++)                                         \
                        x[i] = mul(x[i], s.roots[i * j * turn]);                                   \
                }                                                                                  \
                dft##RADIX(x);                                                                     \
                UNROLL for (int i = 0; i < RADIX; i++)                                             \
                    s.to[t * PITCH + (k - j) * RADIX + j + i * s.done] = x[i];                     \
            }                                                                                      \
        }                                                                                          \
    }

FOR_RADICES(DEFINE_STAGE)

/* For the other primes, each point is a sum of its own. Two partial sums round less than one. */
INLINE void stage_by_sums(const struct call *c, struct stage s)
{
    const struct share share = share_of(c, true);
    const int lines = s.lines, butterflies = LENGTH / s.radix, joined = s.done * s.radix;
    FOR_POINTS(share, LENGTH) {
        const int turn = k % joined * (LENGTH / joined);
        FOR_LINES(share) {
            local const cplx *x = s.from + t * PITCH + k / joined * s.done + k % s.done;
            cplx sum = x[0], other = 0;
            for (int i = 1, power = 0; i < s.radix; i++) {
                power += power + turn < LENGTH ? turn : turn - LENGTH;
                const cplx next = other + mul(x[i * butterflies], s.roots[power]);
                other = sum;
                sum = next;
            }
            s.to[t * PITCH + k] = sum + other;
        }
    }
}

INLINE int next_radix(int left)
{
    int radix = left % 8 == 0 && left % 32 != 16 ? 8 : left % 4 == 0 ? 4 : 2;
    while (left % radix != 0)
        radix++;
    return radix;
}

#define STAGE_CASE(RADIX) case RADIX: stage##RADIX(c, s); break;

INLINE void run_stage(const struct call *c, struct stage s)
{
    switch (s.radix) {
    FOR_RADICES(STAGE_CASE)
    default: stage_by_sums(c, s);
    }
}

INLINE void run_pass(const struct call *c, local cplx *here, local cplx *there,
                     global const cplx *roots, global const cplx *spectrum)
{
    const int lines = clamp(c->g->lines - (idx)get_group_id(0) * TILE, (idx)0, (idx)TILE);
    load_lines(c, lines, here);
    /* In place, work-items store where others have loaded, so the loads are fenced too. */
    SYNCHRONISE(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    for (int transform = 0; transform < TRANSFORMS; transform++) {
        if (transform > 0)
            multiply_lines(c, lines, here, spectrum);
        for (int done = 1; done < LENGTH;) {
            SYNCHRONISE(CLK_LOCAL_MEM_FENCE); /* PoCL 5 crashes on one that follows the stage */
            const struct stage stage = {lines, next_radix(LENGTH / done), done, here, there, roots};
            run_stage(c, stage);
            local cplx *const filled = there;
            there = here;
            here = filled;
            done *= stage.radix;
        }
        SYNCHRONISE(CLK_LOCAL_MEM_FENCE);
    }
    store_lines(c, lines, here);
}
