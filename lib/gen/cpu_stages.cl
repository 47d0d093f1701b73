/* Transforms a line of bunches in place, by decimation in frequency, which leaves the digits of the
 * results reversed. The mirror image of those stages takes that order back to the natural one.
 *
 * After the first stage the line falls into blocks, which are finished one by one while they are in
 * the nearest cache. An unused slot after each keeps their points from sharing a cache set. */

/* Memory would idle during the stages, so they ask the cache for the next input and for the place
 * of this output, by a step for every two points. Arrays of two are by side. */
struct wishes {
    size_t next[2], step[2];
};

#define WISH(wishes, points)                                                                       \
    UNROLL for (int side = IN; side <= OUT; side++) {                                              \
        UNROLL for (int i = 0; i < (points) / 2; i++)                                              \
            ASK_FOR(wishes->next[side] + i * wishes->step[side]);                                  \
        wishes->next[side] += (points) * wishes->step[side] / 2;                                   \
    }

/* Splits each stretch of radix * done points into `radix` of `done`. */
struct stage {
    int radix, done, apart, points;
    bool mirrored;
    global const cplx *roots; /* those of the radix, and then radix - 1 twiddles a butterfly */
};

#define FOR_BUTTERFLIES(s, line, radix)                                                            \
    for (local bunch *y = line, *end = line + s.points; y < end; y += (radix) * s.done)            \
        for (int j = 0; j < s.done; j++)

#define DEFINE_STAGE(RADIX)                                                                        \
    INLINE void butterfly##RADIX(local bunch *y, long apart, global const cplx *w, bool before,    \
                                 bool after, struct wishes *wishes)                                \
    {                                                                                              \
        WISH(wishes, RADIX)                                                                        \
        bunch x[RADIX];                                                                            \
        UNROLL for (int i = 0; i < RADIX; i++)                                                     \
            x[i] = before && i > 0 ? turn_by(y[i * apart], w + i - 1) : y[i * apart];              \
        dft##RADIX(x);                                                                             \
        UNROLL for (int i = 0; i < RADIX; i++)                                                     \
            y[i * apart] = after && i > 0 ? turn_by(x[i], w + i - 1) : x[i];                       \
    }                                                                                              \
    INLINE void stage##RADIX(struct stage s, local bunch *line, struct wishes *wishes)             \
    {                                                                                              \
        global const cplx *w = s.roots + RADIX;                                                    \
        if (s.apart == 1)                                                                          \
            for (int k = 0; k < s.points; k += RADIX)                                              \
                butterfly##RADIX(line + k, 1, w, false, false, wishes);                            \
        else if (MAY_MIRROR && s.mirrored)                                                         \
            FOR_BUTTERFLIES(s, line, RADIX)                                                        \
                butterfly##RADIX(y + j, s.apart, w + j * (RADIX - 1), true, false, wishes);        \
        else                                                                                       \
            FOR_BUTTERFLIES(s, line, RADIX)                                                        \
                butterfly##RADIX(y + j, s.apart, w + j * (RADIX - 1), false, true, wishes);        \
    }

FOR_RADICES(DEFINE_STAGE)

/* For the other primes. Points i and radix - i share their roots, and so do the results. */
INLINE void butterfly_by_sums(struct stage s, local bunch *y, global const cplx *w)
{
    bunch x[MAX_PRIME_RADIX], total = x[0] = y[0];
    for (int i = 1; i < s.radix; i++)
        x[i] = s.mirrored ? turn(y[i * s.apart], w[i - 1]) : y[i * s.apart];
    for (int i = 1; 2 * i < s.radix; i++) {
        const bunch sum = x[i] + x[s.radix - i];
        x[s.radix - i] = x[i] - x[s.radix - i];
        total += x[i] = sum;
    }
    y[0] = total;
    for (int k = 1; 2 * k < s.radix; k++) {
        bunch even = x[0], odd = 0;
        for (int i = 1, power = k; 2 * i < s.radix; i++) {
            even += x[i] * s.roots[power].x;
            odd -= x[s.radix - i] * s.roots[power].y;
            power += power + k < s.radix ? k : k - s.radix;
        }
        const bunch low = even + bunch_over_i(odd), high = even - bunch_over_i(odd);
        y[k * s.apart] = s.mirrored ? low : turn(low, w[k - 1]);
        y[(s.radix - k) * s.apart] = s.mirrored ? high : turn(high, w[s.radix - k - 1]);
    }
}

#define STAGE_CASE(RADIX)                                                                          \
    case RADIX:                                                                                    \
        stage##RADIX(s, line, &wishes);                                                            \
        break;

AS_WRITTEN void run_stage(const struct stage *stage, local bunch *line,
                                         struct wishes *all_wishes)
{
    struct wishes wishes = *all_wishes;
    const struct stage s = *stage;
    switch (s.radix) {
        FOR_RADICES(STAGE_CASE)
    default:
        FOR_BUTTERFLIES(s, line, s.radix)
            butterfly_by_sums(s, y + j, s.roots + s.radix + j * (s.radix - 1));
    }
    *all_wishes = wishes;
}

INLINE void transform_line(const struct call *c, local bunch *line, global const cplx *roots,
                           bool mirrored, struct wishes *wishes)
{
    struct stage stages[MAX_RADICES];
    int count = 0;
    for (int done = LENGTH; done > 1; count++) {
        const int radix = RADIX_OF(count), points = count == 0 ? LENGTH : stages[0].done;
        done /= radix;
        const struct stage stage = {radix, done, done + (count == 0 && done > 1), points, mirrored,
                                    roots};
        stages[count] = stage;
        roots += radix + done * (radix - 1);
    }
    if (count > 0 && !mirrored)
        run_stage(stages, line, wishes);
    for (int block = 0; count > 1 && block < stages[0].radix; block++)
        for (int i = 1; i < count; i++)
            run_stage(&stages[mirrored ? count - i : i], line + block * stages[0].apart, wishes);
    if (count > 0 && mirrored)
        run_stage(stages, line, wishes);
}
