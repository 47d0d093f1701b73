/* Drives a pass on a CPU. A group is one work-item, with one line in each lane of its vectors. The
 * length, the radices and the tile come as arguments, so one program serves every length. */

/* Cache lines are fetched in pairs, and most arrays start inside one, which two groups' columns
 * would share. So tiles start this many lines on, and a bunch that wraps round is gathered. */
INLINE int skew_of(const struct call *c)
{
    const bool helps = OUT_BY_COLUMN && !OUT_PARTIAL && !CROSSES_LANES && IS_DENSE(OUT, c->out) &&
                       c->g->loops[0].step[OUT] == 2 && c->g->loops[0].n >= 32 * LANES &&
                       c->g->stride[OUT] % (2 * LANES) == 0;
    const size_t start = (size_t)(c->out + c->g->origin[OUT]);
    return helps ? -start % (2 * sizeof(bunch)) / sizeof(cplx) : 0;
}

/* Most lines follow the one before by a step of the first loop, which saves the divisions. */
INLINE void find_lines(const struct call *c, struct tile *tile, idx first)
{
    const idx n = c->g->loops[0].n, skew = skew_of(c);
    tile->lines = min((idx)c->g->lines - first, (idx)TILE);
    tile->bunches = (tile->lines + LANES - 1) / LANES;
    for (int t = 0; t < tile->lines;) {
        const idx index = (first + t + skew) % c->g->lines;
        struct line line = locate(c, index);
        for (const int end = min(t + n - index % n, (idx)tile->lines); t < end; t++) {
            tile->line[t] = line;
            UNROLL for (int a = 0; a < COORDINATES; a++)
                line.at[a] += c->g->loops[0].step[a];
        }
    }
    for (int t = tile->lines; t < tile->bunches * LANES; t++)
        tile->line[t] = tile->line[t - 1];
}

/* The next four are to all of a bunch's points what fold, unpack and pack are to one. */
INLINE void fold_bunch(const struct call *c, const struct tile *tile, int side, int b, real factor)
{
    const int n = c->g->length[side];
    local bunch *points = tile->points + b * PITCH;
    global const ushort *slots = tile->slots[side];
    global const cplx *roots = c->roots;
    for (int k = 0; 2 * k <= n; k++) {
        const bunch v = points[slots[k]], partner = conjugate_bunch(points[slots[n - k]]);
        const bunch even = v + partner, odd = turn(bunch_over_i(v - partner), roots[k]);
        points[slots[k]] = (even + odd) * factor;
        points[slots[n - k]] = scale_parts(even - odd, factor, -factor);
    }
}

INLINE void take_hartleys_sums(const struct call *c, const struct tile *tile, int side, int b)
{
    const int n = c->g->length[side];
    for (int k = 1; 2 * k < n; k++) {
        const bunch v = POINT(side, b, k);
        POINT(side, b, k) = (bunch)(v.lo - v.hi, (lanes)(0));
        POINT(side, b, n - k) = (bunch)(v.lo + v.hi, (lanes)(0));
    }
}

INLINE void unpack_bunch(const struct call *c, const struct tile *tile, int b)
{
    const int n = c->g->length[IN];
    if (IN_PACKING != PLAIN)
        POINT(IN, b, 0).hi = 0;
    if (IN_PACKING == HARTLEY)
        take_hartleys_sums(c, tile, IN, b);
    if (IN_PACKING == FOLDED) {
        POINT(IN, b, n).hi = 0;
        fold_bunch(c, tile, IN, b, 1);
    }
    for (int k = 0; IN_CHIRPED && k < n; k++)
        POINT(IN, b, k) = turn(POINT(IN, b, k), c->chirp[k]);
    for (int k = n; IN_BOUNDED && k < LENGTH; k++)
        POINT(IN, b, k) = 0;
}

INLINE void pack_bunch(const struct call *c, const struct tile *tile, int b)
{
    const int n = c->g->length[OUT];
    for (int k = 0; OUT_CHIRPED && k < n; k++)
        POINT(OUT, b, k) = turn(conjugate_bunch(POINT(OUT, b, k)), c->chirp[k]);
    if (OUT_PACKING == HALF)
        POINT(OUT, b, 0).hi = 0;
    if (OUT_PACKING == HARTLEY)
        take_hartleys_sums(c, tile, OUT, b);
    if (OUT_PACKING == FOLDED) {
        POINT(OUT, b, n) = POINT(OUT, b, 0);
        fold_bunch(c, tile, OUT, b, 0.5f);
    }
}

INLINE bunch roots_in_lanes(const struct call *c, const struct line *line, bool from_start, int k)
{
    union parts parts;
    for (int lane = 0; lane < LANES; lane++) {
        const idx rest = (from_start ? line[lane].at[REST] : 0) + k * (idx)c->g->rest_step;
        const cplx root = two_level_root(c, line[lane].at[DIGIT] * rest);
        parts.at[lane] = root.x;
        parts.at[LANES + lane] = root.y;
    }
    return parts.whole;
}

/* Each lane has roots of its own, so a point's is the product of two from short lists. */
INLINE void twiddle_bunch(const struct call *c, const struct tile *tile, int b)
{
    local bunch *points = tile->points + b * PITCH;
    global const ushort *slots = tile->slots[IN];
    struct multiplier steps[32];
    const int run = min(LENGTH, LENGTH > 512 ? 32 : LENGTH > 128 ? 16 : 8);
    for (int i = 0; i < run; i++)
        steps[i] = multiplier_of(roots_in_lanes(c, tile->line + b * LANES, false, i));
    for (int start = 0; start < LENGTH; start += run) {
        const bunch root = roots_in_lanes(c, tile->line + b * LANES, true, start);
        for (int i = 0, count = min(run, LENGTH - start); i < count; i++) {
            local bunch *point = points + slots[start + i];
            *point = mul_bunches(times(*point, steps[i]), root);
        }
    }
}

/* The lanes are the first digit of one row, so every bunch has the same twiddles after them. */
INLINE void cross_lanes(const struct call *c, const struct tile *tile, int b)
{
    local bunch *points = tile->points + b * PITCH;
    global const ushort *slots = tile->slots[IN];
    global const real *roots = (global const real *)c->digit_roots;
    for (int k = 0, length = LENGTH; k < length; k++)
        points[slots[k]] = mul_bunches(transform_lanes(points[slots[k]]),
                                       separate(BUNCH_AT(roots + 2 * LANES * k)));
}

INLINE void multiply_pairs(const struct call *c, local bunch *points, global const ushort *slots,
                           global const cplx *spectrum)
{
    for (int k = 0; 2 * k <= LENGTH; k++) {
        const int mirror = k == 0 ? 0 : LENGTH - k;
        for (int lane = 0; lane < LANES; lane++) {
            const cplx v = lane_of(points + slots[k], lane);
            const cplx w = lane_of(points + slots[mirror], lane);
            set_lane(points + slots[k], lane, paired_product(c, spectrum, k, v, w));
            set_lane(points + slots[mirror], lane, paired_product(c, spectrum, mirror, w, v));
        }
    }
}

INLINE void multiply_bunch(const struct call *c, const struct line *line, local bunch *points,
                           global const ushort *slots, global const cplx *spectrum)
{
    bool alike = true;
    FOR_LANES alike &= line[lane].at[POSITION] == line->at[POSITION];
    for (int k = 0, length = LENGTH; k < length; k++) {
        local bunch *point = points + slots[k];
        if (alike) {
            *point = conjugate_bunch(turn(*point, factor_of(c, spectrum, *line, k)));
        } else {
            union parts factors;
            FOR_LANES vstore2(factor_of(c, spectrum, line[lane], k), lane, factors.at);
            *point = conjugate_bunch(mul_bunches(*point, separate(factors.whole)));
        }
    }
}

/* A bunch of rows that follow each other is one range of memory. Anything else is not asked for. */
INLINE struct wishes wishes_of(const struct call *c, const struct line *line)
{
    struct wishes wishes = {{0, 0}, {0, 0}};
    int stages = 0;
    while (stages < MAX_RADICES && RADIX_OF(stages) > 0)
        stages++;
    UNROLL for (int side = IN; side <= OUT; side++) {
        const long step = c->g->loops[0].step[side], apart = c->g->stride[side];
        const long reals = step == 2 ? (apart == 2 * LANES ? LENGTH * apart : 0) : LANES * step;
        const bool is_range = reals > 0 && reals <= 2 * LANES * (LENGTH + 2);
        wishes.next[side] = side == IN ? (size_t)(c->in + line->at[IN] + (is_range ? reals : 0))
                                       : (size_t)(c->out + line->at[OUT]);
        if (is_range)
            wishes.step[side] = 2 * sizeof(real) * reals / max(LENGTH * stages * TRANSFORMS, 1) + 1;
    }
    return wishes;
}

/* The table of slots has those of the natural order and then those of the reversed digits. */
AS_WRITTEN void run_tile(const struct call *c, idx first, local bunch *points,
                         global const cplx *roots, global const cplx *spectrum)
{
    global const ushort *reversed = c->order + LENGTH + 1;
    struct tile whole, *tile = &whole;
    tile->points = points;
    tile->slots[IN] = c->order;
    tile->slots[OUT] = TRANSFORMS == 1 ? reversed : c->order;
    find_lines(c, tile, first);
    load_tile(c, tile);
    FOR_BUNCHES(tile) {
        if (!IN_PARTIAL)
            unpack_bunch(c, tile, b);
        if (CROSSES_LANES)
            cross_lanes(c, tile, b);
        else if (TWIDDLED)
            twiddle_bunch(c, tile, b);
        struct wishes wishes = wishes_of(c, tile->line + b * LANES);
        for (int transform = 0; transform < TRANSFORMS; transform++) {
            if (transform > 0 && FACTORS == PAIRED)
                multiply_pairs(c, points + b * PITCH, reversed, spectrum);
            else if (transform > 0)
                multiply_bunch(c, tile->line + b * LANES, points + b * PITCH, reversed, spectrum);
            transform_line(c, points + b * PITCH, roots, transform > 0, &wishes);
        }
        if (!OUT_PARTIAL)
            pack_bunch(c, tile, b);
    }
    store_tile(c, tile);
}

/* There may be fewer groups than tiles. */
INLINE void run_pass(const struct call *c, local bunch *points, global const cplx *roots,
                     global const cplx *spectrum)
{
    const idx share = ((c->g->lines - 1) / (TILE * (idx)get_num_groups(0)) + 1) * TILE;
    const idx start = get_group_id(0) * share, end = min(start + share, c->g->lines);
    for (idx first = start; first < end; first += TILE)
        run_tile(c, first, points, roots, spectrum);
}
