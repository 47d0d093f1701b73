/* A CPU's complex numbers. A bunch is one point of LANES lines, and fills a cache line: the real
 * parts are its low half, and the imaginary parts its high half. */

#if defined __x86_64__ || defined __aarch64__ /* PoCL drops OpenCL's own hint */
#define ASK_FOR(address) __builtin_prefetch((const void *)(size_t)(address), 0, 2)
#else
#define ASK_FOR(address)
#endif

#if LANES == 8
#define read_bunch(p) vload16(0, p)
#define write_bunch(v, p) vstore16(v, 0, p)
#define read_lanes(p) vload8(0, p)
#define write_lanes(v, p) vstore8(v, 0, p)
#define INTERLEAVE(v) (v).s08192a3b4c5d6e7f
#else
#define read_bunch(p) vload8(0, p)
#define write_bunch(v, p) vstore8(v, 0, p)
#define read_lanes(p) vload4(0, p)
#define write_lanes(v, p) vstore4(v, 0, p)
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
    return (bunch)(a.lo * re, a.hi * im);
}

INLINE bunch conjugate_bunch(bunch a)
{
    return (bunch)(a.lo, -a.hi);
}

INLINE bunch bunch_over_i(bunch a)
{
    return (bunch)(a.hi, -a.lo);
}

INLINE bunch mul_bunches(bunch a, bunch b)
{
    return (bunch)(a.lo * b.lo - a.hi * b.hi, a.lo * b.hi + a.hi * b.lo);
}

INLINE bunch turn(bunch a, cplx b)
{
    return mul_bunches(a, spread(b));
}

/* Read one by one, the parts are spread as they are loaded. */
INLINE bunch turn_by(bunch a, global const cplx *b)
{
    global const real *parts = (global const real *)b;
    return mul_bunches(a, (bunch)((lanes)(parts[0]), (lanes)(parts[1])));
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

/* Rows are transposed in squares of 16 bytes, which no processor finds hard. A square holds STEP
 * points of half of the lanes, and the same steps take it back. */
#if LANES == 8
#define STEP 2
#define read_square(p) vload4(0, p)
#define write_square(v, p) vstore4(v, 0, p)

INLINE void transpose_squares(lanes *x)
{
    const bunch first = (bunch)(x[0], x[1]), second = (bunch)(x[2], x[3]);
    const lanes a = first.s08194c5d, b = first.s2a3b6e7f;
    const lanes d = second.s08194c5d, e = second.s2a3b6e7f;
    x[0] = (lanes)(a.s01, d.s01, a.s45, d.s45);
    x[1] = (lanes)(a.s23, d.s23, a.s67, d.s67);
    x[2] = (lanes)(b.s01, e.s01, b.s45, e.s45);
    x[3] = (lanes)(b.s23, e.s23, b.s67, e.s67);
}
#else
#define STEP 1
#define read_square(p) vload2(0, p)
#define write_square(v, p) vstore2(v, 0, p)

INLINE void transpose_squares(lanes *x)
{
    const bunch both = (bunch)(x[0], x[1]);
    x[0] = both.s0426;
    x[1] = both.s1537;
}
#endif
