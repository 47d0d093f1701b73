/* The pre- and post-processing of the r2r transforms: how the complex element k that a map reads
 * or writes is made of the n stored reals X or Y. plan/real.c combines them. */

/* The twin of enum view. */
enum {
    DIRECT, SHUFFLED, SHUFFLED_PAIRS, EVEN_EXTENSION, ODD_EXTENSION,
    HALFCOMPLEX, CASINES, COSINES, TURNED_ENDS, TURNED, ODD_COUNT
};

#define X(j) read_real(c, 0, line.at[IN] + (j) * (IN_CONTIGUOUS ? 1 : (idx)c->g->stride[IN]))
#define Y(j, v) \
    write_real(c, 0, line.at[OUT] + (j) * (OUT_CONTIGUOUS ? 1 : (idx)c->g->stride[OUT]), v)

/* Whether element k of an ODD_COUNT has a second real. */
#define IS_PAIR(k, side) ((k) + 1 < (idx)c->g->length[side])

/* Where real j of the shuffled sequence is stored, and its sign. */
#define PLACE(j) (2 * (j) < n ? 2 * (j) : 2 * (n - (j)) - 1)
#define SIGN(j) (2 * (j) < n ? 1 : flip)

/* Real j of the extended sequences. */
#define EVEN(j) X(min(j, 2 * n - 2 - (j)))
#define ODD(j) (X(clamp(min(j, 2 * n + 2 - (j)), (idx)1, n) - 1) * ODD_SIGN(j))
#define ODD_SIGN(j) ((j) == 0 || (j) == n + 1 ? 0 : (j) <= n ? 1 : -1)

INLINE cplx read_view(const struct call *c, struct line line, idx k)
{
    const idx n = c->g->reals;
    const real flip = (int)c->g->flip;
    global const cplx *roots = c->view_roots[IN];
    switch (IN_VIEW) {
    case SHUFFLED:
        return (cplx)(X(PLACE(k)) * SIGN(k), (real)0);
    case SHUFFLED_PAIRS:
        return (cplx)(X(PLACE(2 * k)) * SIGN(2 * k), X(PLACE(2 * k + 1)) * SIGN(2 * k + 1));
    case EVEN_EXTENSION:
        return (cplx)(EVEN(2 * k), EVEN(2 * k + 1));
    case ODD_EXTENSION:
        return (cplx)(ODD(2 * k), ODD(2 * k + 1));
    case HALFCOMPLEX:
        return (cplx)(X(k), X(k == 0 ? 0 : n - k));
    case COSINES:
        return conjugate(mul((cplx)(X(k), X(k == 0 ? 0 : n - k)), roots[k]));
    case TURNED_ENDS:
        return mul((cplx)(X(2 * k), X(n - 1 - 2 * k) * flip), roots[k]);
    case ODD_COUNT: {
        const real second = X(2 * k + IS_PAIR(k, IN));
        return (cplx)(X(2 * k), IS_PAIR(k, IN) ? second : 0);
    }
    default: /* TURNED */
        return roots[k] * (X(PLACE(k)) * SIGN(k));
    }
}

INLINE void write_view(const struct call *c, struct line line, idx k, cplx v)
{
    const idx n = c->g->reals;
    const real flip = (int)c->g->flip;
    if (OUT_VIEW == COSINES || OUT_VIEW == TURNED_ENDS || OUT_VIEW == TURNED)
        v = mul(v + v, c->view_roots[OUT][k]);
    if (OUT_VIEW == CASINES)
        v = (cplx)(v.x - v.y, v.x + v.y);
    switch (OUT_VIEW) {
    case SHUFFLED:
        Y(PLACE(k), v.x * SIGN(k));
        break;
    case SHUFFLED_PAIRS:
        Y(PLACE(2 * k), v.x * SIGN(2 * k));
        Y(PLACE(2 * k + 1), v.y * SIGN(2 * k + 1));
        break;
    case ODD_EXTENSION:
        if (k > 0 && k <= n)
            Y(k - 1, -v.y);
        break;
    case HALFCOMPLEX:
    case CASINES:
    case COSINES:
        Y(k, v.x);
        if (k > 0 && k < n - k)
            Y(n - k, OUT_VIEW == COSINES ? -v.y : v.y);
        break;
    case TURNED_ENDS:
        Y(2 * k, v.x);
        Y(n - 1 - 2 * k, -v.y);
        break;
    case ODD_COUNT:
        Y(2 * k, v.x);
        if (IS_PAIR(k, OUT))
            Y(2 * k + 1, v.y);
        break;
    default: /* EVEN_EXTENSION and TURNED */
        Y(k, v.x);
    }
}
