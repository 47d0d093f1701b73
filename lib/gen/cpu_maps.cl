/* Takes a group's lines between their arrays and the bunches in local memory.
 *
 * Dense elements are moved by whole vectors, and others are gathered into them. Partial maps,
 * callbacks and a last bunch that is not full go one lane at a time, through the maps. A partial
 * map is followed to its top, since each lane has positions of its own. Otherwise only the stored
 * elements are moved, and cpu.cl does the packing and the chirp on whole bunches. */

struct tile {
    int lines, bunches;
    struct line line[MAX_TILE];
    local bunch *points;            /* PITCH for each bunch of lines */
    global const ushort *slots[2];  /* by side: where each point lies among those */
};

#define IS_DENSE(SIDE, array)                                                                      \
    ((!SIDE##_PARTIAL || (SIDE##_BOUNDED && SIDE##_PACKING == PLAIN)) &&                           \
     SIDE##_VIEW == DIRECT && !SIDE##_CALLEE &&                                                    \
     (SIDE##_STORAGE == INTERLEAVED || (SIDE##_STORAGE == PLANAR && array##_imag == array + 1)))

#define FOR_BUNCHES(tile) for (int b = 0; b < tile->bunches; b++)
#define POINT(side, b, k) tile->points[(b) * PITCH + tile->slots[side][k]]

INLINE int moved_count(const struct call *c, int side, bool partial, bool bounded, int packing)
{
    const int n = c->g->length[side];
    if (partial || (packing == PLAIN && !bounded))
        return LENGTH;
    if (packing == HALF || (packing == HARTLEY && side == IN))
        return n / 2 + 1;
    return packing == FOLDED ? n + 1 : n;
}

/* Of a bunch's `count` points, vectors move those before `from`, and those from `to` on are past
 * the bound. The rest are left to the maps. */
struct sharing {
    int count, least_from, most_to;
    bool by_column;
    idx apart;
    struct {
        int from, to;
        idx start; /* of the first lane, in reals */
    } of[MAX_TILE / LANES];
};

INLINE bool lie_side_by_side(const struct call *c, const struct line *line, int side, bool partial)
{
    bool all = !partial || c->g->stride[side] == 2;
    for (int lane = 1; lane < LANES; lane++)
        all &= line[lane].at[side] == line->at[side] + (partial ? 0 : 2 * lane) &&
               (!partial || line[lane].at[POSITION] == line->at[POSITION] + lane);
    return all;
}

AS_WRITTEN void share_out(const struct call *c, const struct tile *tile, int side, bool is_dense,
                          bool partial, struct sharing *s)
{
    const idx step = partial ? c->g->position_step : 1;
    s->apart = c->g->stride[side] * step;
    s->by_column = partial || s->apart != 2;
    s->least_from = s->count;
    s->most_to = 0;
    FOR_BUNCHES(tile) {
        const struct line *line = tile->line + b * LANES;
        const idx position = partial ? line->at[POSITION] : 0;
        const bool fits = is_dense && (b + 1) * LANES <= tile->lines &&
                          (!s->by_column || lie_side_by_side(c, line, side, partial));
        idx inside = s->by_column || s->count >= LANES ? s->count : 0;
        if (fits && partial)
            inside = min(inside, max(c->g->length[side] - position - LANES + step, (idx)0) / step);
        s->of[b].from = fits ? inside : 0;
        s->of[b].to = fits && partial ? min((int)inside + 1, s->count) : s->count;
        s->of[b].start = line->at[side] + 2 * position;
        s->least_from = min(s->least_from, s->of[b].from);
        s->most_to = max(s->most_to, s->of[b].to);
    }
}

/* In an order that uses up each cache line, of the array and of the bunches, before it goes on. */
#define FOR_WHAT_IS_LEFT(s, by_column)                                                             \
    for (int first = 0, across = by_column ? MAX_TILE : LANES, along = by_column ? 8 : 32;         \
         first < tile->lines; first += across)                                                     \
        for (int start = s.least_from; start < s.most_to; start += along)                          \
            for (uint t = first; t < min(first + across, tile->lines); t++)                        \
                for (int k = max(start, s.of[t / LANES].from),                                     \
                         end = min(start + along, s.of[t / LANES].to);                             \
                     k < end; k++)

INLINE void read_rows(const struct call *c, const struct tile *tile, int b, int count)
{
    const real sign = (int)c->g->sign[IN];
    local bunch *points = tile->points + b * PITCH;
    global const ushort *slots = tile->slots[IN];
    global const real *rows[LANES];
    FOR_LANES rows[lane] = c->in + tile->line[b * LANES + lane].at[IN];
    FOR_SQUARES(count, LANES) {
        bunch x[LANES];
        FOR_LANES x[lane] = BUNCH_AT(rows[lane] + 2 * k);
        rows_to_bunches(x);
        FOR_LANES points[slots[k + POINT_IN(lane)]] = scale_parts(x[lane], 1, sign);
    }
}

INLINE void write_rows(const struct call *c, const struct tile *tile, int b, int count,
                       cplx factors)
{
    local const bunch *points = tile->points + b * PITCH;
    global const ushort *slots = tile->slots[OUT];
    global real *rows[LANES];
    FOR_LANES rows[lane] = c->out + tile->line[b * LANES + lane].at[OUT];
    FOR_SQUARES(count, LANES) {
        bunch x[LANES];
        FOR_LANES x[lane] = points[slots[k + POINT_IN(lane)]] * spread(factors);
        bunches_to_rows(x);
        FOR_LANES BUNCH_AT(rows[lane] + 2 * k) = x[lane];
    }
}

INLINE bunch chirps_in_lanes(const struct call *c, const struct tile *tile, int b, int k)
{
    const idx position = tile->line[b * LANES].at[POSITION] + k * c->g->position_step;
    return separate(BUNCH_AT(c->chirp + position));
}

/* A processor does not foresee steps across pages, so columns ask for what comes 32 bunches on.
 * A bunch may lie across two cache lines: each asks for its last, and a row for its first. */
INLINE idx distance_ahead(const struct tile *tile, const struct sharing *s)
{
    return max(32 / tile->bunches, 2) * s->apart;
}

#define LAST_REAL (2 * LANES - 1)

/* A store of a vector could change anything, as far as the compiler knows, so the loops over columns
 * keep their bounds in variables. */
INLINE void read_columns(const struct call *c, const struct tile *tile, const struct sharing *s)
{
    const real sign = (int)c->g->sign[IN];
    const idx ahead = distance_ahead(tile, s), apart = s->apart, pitch = PITCH;
    const int bunches = tile->bunches;
    const bool chirped = IN_PARTIAL && IN_CHIRPED;
    global const real *row = c->in;
    for (int k = 0, count = s->count; k < count; k++, row += apart) {
        local bunch *point = &POINT(IN, 0, k);
        ASK_FOR(row + ahead + s->of[0].start);
        for (int b = 0; b < bunches; b++, point += pitch)
            if (k < s->of[b].from) {
                global const real *at = row + s->of[b].start;
                ASK_FOR(at + ahead + LAST_REAL);
                const bunch v = scale_parts(separate(BUNCH_AT(at)), 1, sign);
                *point = chirped ? mul_bunches(v, chirps_in_lanes(c, tile, b, k)) : v;
            } else if (IN_PARTIAL && k >= s->of[b].to) {
                *point = 0;
            }
    }
}

INLINE void write_columns(const struct call *c, const struct tile *tile, const struct sharing *s,
                          cplx factors)
{
    const idx ahead = distance_ahead(tile, s), apart = s->apart, pitch = PITCH;
    const int bunches = tile->bunches;
    const bool chirped = OUT_PARTIAL && OUT_CHIRPED;
    global real *row = c->out;
    for (int k = 0, count = s->most_to; k < count; k++, row += apart) {
        local const bunch *point = &POINT(OUT, 0, k);
        ASK_FOR(row + ahead + s->of[0].start);
        for (int b = 0; b < bunches; b++, point += pitch)
            if (k < s->of[b].from) {
                global real *at = row + s->of[b].start;
                ASK_FOR(at + ahead + LAST_REAL);
                bunch v = *point;
                if (chirped)
                    v = mul_bunches(conjugate_bunch(v), chirps_in_lanes(c, tile, b, k));
                BUNCH_AT(at) = INTERLEAVE(v * spread(factors));
            }
    }
}

/* What fetch is to one point of one line, for points `from` to `to` of a bunch. */
INLINE void fetch_bunch(const struct call *c, const struct tile *tile, int b, struct starts starts,
                        int from, int to)
{
    const struct starts *line = &starts;
    local bunch *points = tile->points + b * PITCH;
    global const ushort *slots = tile->slots[IN];
    for (idx k = from; k < to; k++) {
        bunch v = IN_VIEW != DIRECT ? read_view(c, line, k) : (bunch)(X(k), (lanes)(0));
        if (IN_VIEW == DIRECT && IN_STORAGE != REAL)
            v.hi = gather(c->in_imag, k * c->g->stride[IN], line);
        if (IN_STORAGE != REAL || IN_PACKING == FOLDED)
            v.hi *= (real)(int)c->g->sign[IN];
        points[slots[k]] = v;
    }
}

INLINE void deliver_bunch(const struct call *c, const struct tile *tile, int b,
                          struct starts starts, int from, int to, cplx factors)
{
    const struct starts *line = &starts;
    local const bunch *points = tile->points + b * PITCH;
    global const ushort *slots = tile->slots[OUT];
    for (idx k = from; k < to; k++) {
        const bunch v = points[slots[k]] * spread(factors);
        if (OUT_VIEW != DIRECT) {
            write_view(c, line, k, v);
        } else {
            Y(k, v.lo);
            if (OUT_STORAGE != REAL)
                scatter(v.hi, c->out_imag, k * c->g->stride[OUT], line);
        }
    }
}

/* The bunches of a column share cache lines, so they take turns. A row has one turn. */
#define FOR_TURNS(s, by_column)                                                                    \
    for (int start = s->least_from, along = by_column ? 4 : s->count, end;                         \
         end = min(start + along, s->count), start < s->count; start = end)                        \
        for (int b = 0; b < tile->lines / LANES; b++)

/* Leaves to the maps only a bunch that is not full. */
INLINE void mark_gathered(const struct tile *tile, struct sharing *s)
{
    s->least_from = tile->lines % LANES ? 0 : s->count;
    for (int b = 0; b < tile->lines / LANES; b++)
        s->of[b].from = s->count;
}

/* The length of a row that a map takes real by real, leaving none out; or 0. */
#define SINGLE_REALS(SIDE, s)                                                                      \
    (SIDE##_BY_COLUMN || SIDE##_VIEW == ODD_COUNT ? 0                                              \
     : SIDE##_VIEW != DIRECT                      ? c->g->reals                                    \
     : SIDE##_STORAGE == REAL                     ? s->count                                       \
                                                  : 0)

INLINE struct row_copy row_copy_for(const struct call *c, const struct tile *tile, int side,
                                    idx reals)
{
    const idx stride = c->g->stride[side];
    const bool fits = abs(stride) == 1 && reals >= 2 * LANES && reals <= 2 * SPARE_BUNCHES;
    const struct row_copy copy = {fits ? reals : 0, stride < 0 ? 1 - reals : 0,
                                  (local lanes *)(tile->points + TILE / LANES * PITCH)};
    return copy;
}

AS_WRITTEN void find_starts(const struct tile *tile, int side, struct starts *starts)
{
    FOR_BUNCHES(tile) starts[b] = starts_of(tile->line + b * LANES, side);
}

INLINE void gather_tile(const struct call *c, const struct tile *tile, struct sharing *s)
{
    struct starts starts[MAX_TILE / LANES];
    const struct row_copy copy = row_copy_for(c, tile, IN, SINGLE_REALS(IN, s));
    find_starts(tile, IN, starts);
    FOR_TURNS(s, IN_BY_COLUMN) {
        if (copy.reals)
            copy_rows_in(c->in, starts + b, copy);
        fetch_bunch(c, tile, b, through(copy, starts[b]), max(start, s->of[b].from), end);
    }
    mark_gathered(tile, s);
}

INLINE void scatter_tile(const struct call *c, const struct tile *tile, struct sharing *s,
                         cplx factors)
{
    struct starts starts[MAX_TILE / LANES];
    const struct row_copy copy = row_copy_for(c, tile, OUT, SINGLE_REALS(OUT, s));
    find_starts(tile, OUT, starts);
    FOR_TURNS(s, OUT_BY_COLUMN) {
        deliver_bunch(c, tile, b, through(copy, starts[b]), max(start, s->of[b].from), end, factors);
        if (copy.reals)
            copy_rows_out(c->out, starts + b, copy);
    }
    mark_gathered(tile, s);
}

INLINE void load_tile(const struct call *c, const struct tile *tile)
{
    const bool is_dense = IS_DENSE(IN, c->in);
    struct sharing s;
    s.count = moved_count(c, IN, IN_PARTIAL, IN_BOUNDED, IN_PACKING);
    share_out(c, tile, IN, is_dense, IN_PARTIAL, &s);
    if (is_dense && s.by_column)
        read_columns(c, tile, &s);
    else if (is_dense)
        FOR_BUNCHES(tile) read_rows(c, tile, b, s.of[b].from);
    if (!IN_PARTIAL && !IN_CALLEE && s.least_from < s.count)
        gather_tile(c, tile, &s);
    FOR_WHAT_IS_LEFT(s, IN_BY_COLUMN) {
        const cplx v = IN_PARTIAL ? load(c, tile->line[t], k) : fetch(c, tile->line[t], k);
        set_lane(&POINT(IN, t / LANES, k), t % LANES, v);
    }
}

INLINE void store_tile(const struct call *c, const struct tile *tile)
{
    const bool is_dense = IS_DENSE(OUT, c->out);
    const cplx factors = (cplx)(1, (int)c->g->sign[OUT]) * (SCALED ? c->g->scale[0] : 1);
    struct sharing s;
    s.count = moved_count(c, OUT, OUT_PARTIAL, OUT_BOUNDED, OUT_PACKING);
    share_out(c, tile, OUT, is_dense, OUT_PARTIAL, &s);
    if (is_dense && s.by_column)
        write_columns(c, tile, &s, factors);
    else if (is_dense)
        FOR_BUNCHES(tile) write_rows(c, tile, b, s.of[b].from, factors);
    if (!OUT_PARTIAL && !OUT_CALLEE && s.least_from < s.count)
        scatter_tile(c, tile, &s, factors);
    FOR_WHAT_IS_LEFT(s, OUT_BY_COLUMN) {
        const cplx v = lane_of(&POINT(OUT, t / LANES, k), t % LANES);
        if (OUT_PARTIAL)
            store(c, tile->line[t], k, unchirp(c, tile->line[t], k, v));
        else
            deliver(c, tile->line[t], k, v);
    }
}
