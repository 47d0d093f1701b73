/* The bottom of the maps: memory, or the user's callbacks, which follow the kernel. */

/* The twin of enum callee. */
enum { UNCALLED, CALLS_WITH_REALS, CALLS_WITH_COMPLEX };

#if IN_CALLEE
INLINE IN_VALUE clfftw_load(global const void *in, long index, global const void *user);
#define LOAD(index) clfftw_load(c->called[IN], index, c->user)
#else
#define LOAD(index) 0
#endif

#if OUT_CALLEE
INLINE void clfftw_store(global void *out, long index, OUT_VALUE value, global void *user);
#define STORE(index, value) clfftw_store(c->called[OUT], index, value, c->user)
#else
#define STORE(index, value)
#endif

/* `at` counts reals. A callback's index counts elements. */
INLINE real read_real(const struct call *c, int part, idx at)
{
#if IN_CALLEE == 1
    return LOAD(c->g->start[IN][part] + at);
#else
    return (part ? c->in_imag : c->in)[at];
#endif
}

INLINE void write_real(const struct call *c, int part, idx at, real v)
{
#if OUT_CALLEE == 1
    STORE(c->g->start[OUT][part] + at, v);
#else
    (part ? c->out_imag : c->out)[at] = v;
#endif
}

INLINE cplx call_load(const struct call *c, idx at)
{
    return (cplx)(LOAD((c->g->start[IN][0] + at) >> 1));
}

INLINE void call_store(const struct call *c, idx at, cplx v)
{
#if OUT_CALLEE == 2
    STORE((c->g->start[OUT][0] + at) >> 1, v);
#endif
}

/* The twin of enum view. */
enum {
    DIRECT, SHUFFLED, SHUFFLED_PAIRS, EVEN_EXTENSION, ODD_EXTENSION,
    HALFCOMPLEX, CASINES, COSINES, TURNED_ENDS, TURNED, ODD_COUNT
};

#define X(j) read_real(c, 0, line.at[IN] + (j) * (IN_CONTIGUOUS ? 1 : (idx)c->g->stride[IN]))
#define Y(j, v) \
    write_real(c, 0, line.at[OUT] + (j) * (OUT_CONTIGUOUS ? 1 : (idx)c->g->stride[OUT]), v)

/* What views.cl works on. */
#define LINE struct line
#define ELEMENT cplx
#define PART real
#define TURN mul
#define CONJUGATE conjugate
