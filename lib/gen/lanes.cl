/* A CPU's complex numbers. A bunch is one point of LANES lines, and fills a cache line: the real
 * parts are its low half, and the imaginary parts its high half. */

#if defined __x86_64__ || defined __aarch64__ /* PoCL drops OpenCL's own hint */
#define ASK_FOR(address) __builtin_prefetch((const void *)(size_t)(address), 0, 2)
#else
#define ASK_FOR(address)
#endif

/* Vectors at any address. PoCL's vload and vstore would move them in pieces of 16 bytes. */
typedef struct __attribute__((packed, may_alias)) { bunch whole; } loose_bunch;
typedef struct __attribute__((packed, may_alias)) { lanes whole; } loose_lanes;
#define BUNCH_AT(p) ((global loose_bunch *)(p))->whole
#define PAIR_AT(p) ((local loose_bunch *)(p))->whole
#define LANES_AT(p) ((global loose_lanes *)(p))->whole

union parts {
    bunch whole;
    real at[2 * LANES];
};

#if LANES == 8
#define INTERLEAVE(v) (v).s08192a3b4c5d6e7f
#else
#define INTERLEAVE(v) (v).s04152637
#endif

/* Takes complex numbers as memory has them to a bunch. INTERLEAVE goes the other way. */
INLINE bunch separate(bunch v)
{
    return (bunch)(v.even, v.odd);
}

INLINE bunch spread(cplx a)
{
    return (bunch)((lanes)(a.x), (lanes)(a.y));
}

INLINE bunch scale_parts(bunch a, real re, real im)
{
    return a * spread((cplx)(re, im));
}

INLINE bunch swap_parts(bunch a)
{
    return (bunch)(a.hi, a.lo);
}

INLINE bunch conjugate_bunch(bunch a)
{
    return scale_parts(a, 1, -1);
}

INLINE bunch bunch_over_i(bunch a)
{
    return (bunch)(a.hi, -a.lo);
}

/* A factor in the form that makes a product two operations on whole vectors. */
struct multiplier {
    bunch straight, swapped;
};

INLINE struct multiplier multiplier_of(bunch b)
{
    const struct multiplier m = {(bunch)(b.lo, b.lo), scale_parts((bunch)(b.hi, b.hi), -1, 1)};
    return m;
}

INLINE bunch times(bunch a, struct multiplier m)
{
    return a * m.straight + swap_parts(a) * m.swapped;
}

INLINE bunch mul_bunches(bunch a, bunch b)
{
    return times(a, multiplier_of(b));
}

INLINE bunch turn_by_parts(bunch a, real re, real im)
{
    return a * re + swap_parts(a) * scale_parts((bunch)(im), -1, 1);
}

INLINE bunch turn(bunch a, cplx b)
{
    return turn_by_parts(a, b.x, b.y);
}

/* Read one by one, the parts are spread as they are loaded. */
INLINE bunch turn_by(bunch a, global const cplx *b)
{
    global const real *parts = (global const real *)b;
    return turn_by_parts(a, parts[0], parts[1]);
}

INLINE cplx lane_of(local const bunch *v, int lane)
{
    return (cplx)(((local const real *)v)[lane], ((local const real *)v)[LANES + lane]);
}

INLINE void set_lane(local bunch *v, int lane, cplx value)
{
    ((local real *)v)[lane] = value.x;
    ((local real *)v)[LANES + lane] = value.y;
}

/* The transform of the lanes of one bunch. Each step of radix 2 swaps their halves, then their
 * quarters, and so on; the last line puts the results in order. */
INLINE bunch transform_lanes(bunch v)
{
#if LANES == 8
    const real h = M_SQRT1_2_F;
    v = v.s45670123cdef89ab + v * ((lanes)(1, 1, 1, 1, -1, -1, -1, -1)).s0123456701234567;
    v = mul_bunches(v, (bunch)(1, 1, 1, 1, 1, h, 0, -h, 0, 0, 0, 0, 0, -h, -1, -h));
    v = v.s23016745ab89efcd + v * ((float4)(1, 1, -1, -1)).s0123012301230123;
    v = v.s012b456f89a3cde7 * (bunch)(1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, 1, 1, 1, -1);
    v = v.s1032547698badcfe + v * ((float2)(1, -1)).s0101010101010101;
    return v.s042615378cae9dbf;
#else
    v = v.s23016745 + v * (bunch)(1, 1, -1, -1, 1, 1, -1, -1);
    v = v.s01274563 * (bunch)(1, 1, 1, 1, 1, 1, 1, -1);
    v = v.s10325476 + v * (bunch)(1, -1, 1, -1, 1, -1, 1, -1);
    return v.s02134657;
#endif
}

/* A square of LANES rows of LANES points is transposed in steps that are cheap in registers of any
 * width. Each deals the reals of two vectors into two others: by halves, by quarters, or within the
 * quarters. `which` names the share of one of those. Listed one by one, the reals of a quarter
 * compile to a single shuffle. */
#define HALVES(a, b, which) (bunch)(a.which, b.which)
#define QUARTERS(a, b, which)                                                                      \
    (bunch)(REALS(a.lo.which), REALS(b.lo.which), REALS(a.hi.which), REALS(b.hi.which))
#if LANES == 8
#define REALS(v) v.x, v.y, v.z, v.w
#define ZIPPED(a, b, which) a.which.x, b.which.x, a.which.y, b.which.y
#define UNZIPPED(a, b, which) a.which.x, a.which.y, b.which.x, b.which.y
#else
#define REALS(v) v.x, v.y
#define ZIPPED(a, b, which) a.which, b.which
#define UNZIPPED ZIPPED
#endif
#define IN_QUARTERS(DEAL, a, b, which)                                                             \
    (bunch)(DEAL(a.lo.lo, b.lo.lo, which), DEAL(a.lo.hi, b.lo.hi, which),                          \
            DEAL(a.hi.lo, b.hi.lo, which), DEAL(a.hi.hi, b.hi.hi, which))
#define ZIP(a, b, which) IN_QUARTERS(ZIPPED, a, b, which)
#define UNZIP(a, b, which) IN_QUARTERS(UNZIPPED, a, b, which)

#define DEAL_PAIRS(x, apart, DEAL, first, second)                                                  \
    UNROLL for (int i = 0; i < LANES; i++) if (!(i & (apart))) {                                   \
        const bunch a = x[i], b = x[i + (apart)];                                                  \
        x[i] = DEAL(a, b, first);                                                                  \
        x[i + (apart)] = DEAL(a, b, second);                                                       \
    }

/* Which point of the rows is in x[i], once those are bunches. */
#define POINT_IN(i) ((i) / 2 + (i) % 2 * (LANES / 2))

INLINE void rows_to_bunches(bunch *x)
{
    DEAL_PAIRS(x, LANES / 2, QUARTERS, lo, hi)
    DEAL_PAIRS(x, LANES / 4, ZIP, lo, hi)
    if (LANES == 8)
        DEAL_PAIRS(x, 1, ZIP, lo, hi)
    DEAL_PAIRS(x, 1, HALVES, lo, hi)
}

INLINE void bunches_to_rows(bunch *x)
{
    DEAL_PAIRS(x, 1, HALVES, lo, hi)
    if (LANES == 8)
        DEAL_PAIRS(x, 1, UNZIP, even, odd)
    DEAL_PAIRS(x, LANES / 4, UNZIP, even, odd)
    DEAL_PAIRS(x, LANES / 2, QUARTERS, lo, hi)
}
