/* Moves one real of every line in a bunch, and sets views.cl to work on those. The maps then decide
 * once for all the lanes, which matters most to a general kernel. */

#define FOR_LANES UNROLL for (int lane = 0; lane < LANES; lane++)

/* Where a bunch's lines start in one array. */
struct starts {
    idx of[LANES];
    bool adjacent;
};

INLINE struct starts starts_of(const struct line *line, int side)
{
    struct starts starts;
    starts.adjacent = true;
    FOR_LANES {
        starts.of[lane] = line[lane].at[side];
        starts.adjacent &= starts.of[lane] == starts.of[0] + lane;
    }
    return starts;
}

INLINE lanes gather(global const real *p, const struct starts *s)
{
    if (s->adjacent)
        return LANES_AT(p + s->of[0]);
#if LANES == 8
    return (lanes)(p[s->of[0]], p[s->of[1]], p[s->of[2]], p[s->of[3]], p[s->of[4]], p[s->of[5]],
                   p[s->of[6]], p[s->of[7]]);
#else
    return (lanes)(p[s->of[0]], p[s->of[1]], p[s->of[2]], p[s->of[3]]);
#endif
}

INLINE void scatter(lanes v, global real *p, const struct starts *s)
{
    if (s->adjacent) {
        LANES_AT(p + s->of[0]) = v;
        return;
    }
    const union parts parts = {(bunch)(v, v)};
    FOR_LANES p[s->of[lane]] = parts.at[lane];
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
#define X(j) gather(c->in + (j) * c->g->stride[IN], line)
#define Y(j, v) scatter(v, c->out + (j) * c->g->stride[OUT], line)
#define LINE const struct starts *
#define ELEMENT bunch
#define PART lanes
#define TURN turn
#define CONJUGATE conjugate_bunch
#define read_view clfftw_read_view_in_lanes
#define write_view clfftw_write_view_in_lanes
