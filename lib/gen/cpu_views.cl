/* Moves one real of every line in a bunch, and sets views.cl to work on those. The maps then decide
 * once for all the lanes, which matters most to a general kernel. */

#define FOR_LANES UNROLL for (int lane = 0; lane < LANES; lane++)

/* Where a bunch's lines start in one array. */
struct starts {
    idx of[LANES];
    bool adjacent;
    local lanes *copy; /* real 0 in a row_copy, which then stands in for the array; or null */
};

INLINE struct starts starts_of(const struct line *line, int side)
{
    struct starts starts;
    starts.adjacent = true;
    starts.copy = 0;
    FOR_LANES {
        starts.of[lane] = line[lane].at[side];
        starts.adjacent &= starts.of[lane] == starts.of[0] + lane;
    }
    return starts;
}

INLINE lanes gather(global const real *array, idx at, const struct starts *s)
{
    global const real *p = array + at;
    if (s->copy)
        return s->copy[at];
    if (s->adjacent)
        return LANES_AT(p + s->of[0]);
#if LANES == 8
    return (lanes)(p[s->of[0]], p[s->of[1]], p[s->of[2]], p[s->of[3]], p[s->of[4]], p[s->of[5]],
                   p[s->of[6]], p[s->of[7]]);
#else
    return (lanes)(p[s->of[0]], p[s->of[1]], p[s->of[2]], p[s->of[3]]);
#endif
}

INLINE void scatter(lanes v, global real *array, idx at, const struct starts *s)
{
    global real *p = array + at;
    const union parts parts = {(bunch)(v, v)};
    if (s->copy)
        s->copy[at] = v;
    else if (s->adjacent)
        LANES_AT(p + s->of[0]) = v;
    else
        FOR_LANES p[s->of[lane]] = parts.at[lane];
}

/* Rows of adjacent reals are not gathered, but transposed by whole vectors to a copy in the spare
 * bunches, or from it. They may run backwards. */
struct row_copy {
    int reals; /* 0 if there is no copy */
    int first; /* the one at the lowest address, from real 0 */
    local lanes *at;
};

INLINE struct starts through(struct row_copy copy, struct starts starts)
{
    starts.copy = copy.reals ? copy.at - copy.first : 0;
    return starts;
}

/* The last square may overlap the one before. */
#define FOR_SQUARES(count, width)                                                                  \
    for (int next = 0, k; k = min(next, (count) - (width)), next < (count); next += (width))

AS_WRITTEN void copy_rows_in(global const real *in, const struct starts *s, struct row_copy copy)
{
    FOR_SQUARES(copy.reals, 2 * LANES) {
        bunch x[LANES];
        FOR_LANES x[lane] = BUNCH_AT(in + s->of[lane] + copy.first + k);
        rows_to_bunches(x);
        FOR_LANES PAIR_AT(copy.at + k + 2 * POINT_IN(lane)) = x[lane];
    }
}

AS_WRITTEN void copy_rows_out(global real *out, const struct starts *s, struct row_copy copy)
{
    FOR_SQUARES(copy.reals, 2 * LANES) {
        bunch x[LANES];
        FOR_LANES x[lane] = PAIR_AT(copy.at + k + 2 * POINT_IN(lane));
        bunches_to_rows(x);
        FOR_LANES BUNCH_AT(out + s->of[lane] + copy.first + k) = x[lane];
    }
}

#undef X
#undef Y
#undef LINE
#undef ELEMENT
#undef PART
#undef TURN
#undef CONJUGATE
#undef read_view
#undef write_view
#define X(j) gather(c->in, (j) * c->g->stride[IN], line)
#define Y(j, v) scatter(v, c->out, (j) * c->g->stride[OUT], line)
#define LINE const struct starts *
#define ELEMENT bunch
#define PART lanes
#define TURN turn
#define CONJUGATE conjugate_bunch
#define read_view clfftw_read_view_in_lanes
#define write_view clfftw_write_view_in_lanes
