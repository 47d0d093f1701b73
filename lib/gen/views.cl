/* The pre- and post-processing of the r2r transforms: how the complex element k that a map reads
 * or writes is made of the n stored reals X or Y. plan/real.c combines them.
 *
 * memory.cl gives the types for one line. A CPU has this file again, for a bunch of lines. */

/* Whether element k of an ODD_COUNT has a second real. */
#define IS_PAIR(k, side) ((k) + 1 < (idx)c->g->length[side])

/* Where real j of the shuffled sequence is stored, and its sign. */
#define PLACE(j) (2 * (j) < n ? 2 * (j) : 2 * (n - (j)) - 1)
#define SIGN(j) (2 * (j) < n ? 1 : flip)

/* Real j of the extended sequences. */
#define EVEN(j) X(min(j, 2 * n - 2 - (j)))
#define ODD(j) (X(clamp(min(j, 2 * n + 2 - (j)), (idx)1, n) - 1) * ODD_SIGN(j))
#define ODD_SIGN(j) ((j) == 0 || (j) == n + 1 ? 0 : (j) <= n ? 1 : -1)

INLINE ELEMENT read_view(const struct call *c, LINE line, idx k)
{
    const idx n = c->g->reals;
    const real flip = (int)c->g->flip;
    switch (IN_VIEW) {
    case SHUFFLED:
        return (ELEMENT)(X(PLACE(k)) * SIGN(k), (PART)0);
    case SHUFFLED_PAIRS:
        return (ELEMENT)(X(PLACE(2 * k)) * SIGN(2 * k), X(PLACE(2 * k + 1)) * SIGN(2 * k + 1));
    case EVEN_EXTENSION:
        return (ELEMENT)(EVEN(2 * k), EVEN(2 * k + 1));
    case ODD_EXTENSION:
        return (ELEMENT)(ODD(2 * k), ODD(2 * k + 1));
    case HALFCOMPLEX:
        return (ELEMENT)(X(k), X(k == 0 ? 0 : n - k));
    case COSINES:
        return CONJUGATE(TURN((ELEMENT)(X(k), X(k == 0 ? 0 : n - k)), c->view_roots[IN][k]));
    case TURNED_ENDS:
        return TURN((ELEMENT)(X(2 * k), X(n - 1 - 2 * k) * flip), c->view_roots[IN][k]);
    case ODD_COUNT: {
        const PART second = X(2 * k + IS_PAIR(k, IN));
        return (ELEMENT)(X(2 * k), IS_PAIR(k, IN) ? second : (PART)0);
    }
    default: { /* TURNED */
        const PART x = X(PLACE(k)) * SIGN(k);
        return (ELEMENT)(x * c->view_roots[IN][k].x, x * c->view_roots[IN][k].y);
    }
    }
}

INLINE void write_view(const struct call *c, LINE line, idx k, ELEMENT v)
{
    const idx n = c->g->reals;
    const real flip = (int)c->g->flip;
    if (OUT_VIEW == COSINES || OUT_VIEW == TURNED_ENDS || OUT_VIEW == TURNED)
        v = TURN(v + v, c->view_roots[OUT][k]);
    if (OUT_VIEW == CASINES)
        v = (ELEMENT)(v.lo - v.hi, v.lo + v.hi);
    switch (OUT_VIEW) {
    case SHUFFLED:
        Y(PLACE(k), v.lo * SIGN(k));
        break;
    case SHUFFLED_PAIRS:
        Y(PLACE(2 * k), v.lo * SIGN(2 * k));
        Y(PLACE(2 * k + 1), v.hi * SIGN(2 * k + 1));
        break;
    case ODD_EXTENSION:
        if (k > 0 && k <= n)
            Y(k - 1, -v.hi);
        break;
    case HALFCOMPLEX:
    case CASINES:
    case COSINES:
        Y(k, v.lo);
        if (k > 0 && k < n - k)
            Y(n - k, OUT_VIEW == COSINES ? -v.hi : v.hi);
        break;
    case TURNED_ENDS:
        Y(2 * k, v.lo);
        Y(n - 1 - 2 * k, -v.hi);
        break;
    case ODD_COUNT:
        Y(2 * k, v.lo);
        if (IS_PAIR(k, OUT))
            Y(2 * k + 1, v.hi);
        break;
    default: /* EVEN_EXTENSION and TURNED */
        Y(k, v.lo);
    }
}
