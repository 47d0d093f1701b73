/* The middle of a convolution. Products are conjugated, so that a forward transform undoes the
 * first one. */

/* The twin of enum factors. */
enum { IN_A_ROW, STRIDED, HERMITIAN, PAIRED };

INLINE cplx factor_of(const struct call *c, global const cplx *spectrum, struct line line, int k)
{
    if (FACTORS == IN_A_ROW)
        return (spectrum + line.at[POSITION])[k];
    const idx at = line.at[POSITION] + k * (idx)c->g->position_step;
    const idx mirror = FACTORS == HERMITIAN ? (idx)c->g->mirror_period - at : at;
    const cplx factor = spectrum[min(at, mirror)];
    return mirror < at ? conjugate(factor) : factor;
}

INLINE cplx product(const struct call *c, global const cplx *spectrum, struct line line, int k,
                    cplx v)
{
    return conjugate(mul(v, factor_of(c, spectrum, line, k)));
}

/* Unfolds points k and k + LENGTH of the real line's spectrum, multiplies both and folds them. */
INLINE cplx paired_product(const struct call *c, global const cplx *spectrum, int k, cplx v,
                           cplx partner)
{
    const struct halves halves = fold(c, false, k, v, partner);
    const cplx low = mul(halves.even + halves.odd, spectrum[k]);
    const cplx high = mul(halves.even - halves.odd, conjugate(spectrum[LENGTH - k]));
    return conjugate(low + high - over_i(mul(low - high, conjugate(c->roots[k])))) * (real)0.5f;
}
