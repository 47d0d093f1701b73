/* Asks the cache for the input of a group that starts a little later. Memory then stays busy while
 * the groups compute, which matters most when only one fits a compute unit. */

#ifdef clfftw_ptx /* NVIDIA's compiler drops OpenCL's own hint */
#define ASK_FOR(p) __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(p))
#else
#define ASK_FOR(p) prefetch(p, 1)
#endif

/* Elements in a cache line. Groups whose columns share one take turns with the rows. */
#define RUN (128 / (IN_STORAGE == REAL ? sizeof(real) : sizeof(cplx)))
#define SHARERS (WIDTH < RUN ? RUN / WIDTH : 1)
#define RUNS_ACROSS (IN_BY_COLUMN ? (WIDTH + RUN - 1) / RUN : WIDTH)
#define RUNS_ALONG ((ELEMENTS_AHEAD - 1) / (IN_BY_COLUMN ? SHARERS : RUN) + 1)

INLINE void look_ahead(const struct call *c, uint item)
{
    const uint across = RUNS_ACROSS, along = RUNS_ALONG;
    const uint group = get_group_id(0) + (uint)c->g->groups_ahead;
    if (c->g->groups_ahead == 0)
        return;
    UNROLL for (uint r = 0; r * GROUP < across * along * SHEAF; r++) {
        const uint run = item + r * GROUP, b = run / (across * along);
        const uint w = IN_BY_COLUMN ? run % across * RUN : run / along % across;
        idx k = IN_BY_COLUMN ? run / across % along * SHARERS + group % SHARERS : run % along * RUN;
        const struct line line = locate(c, (idx)group * WIDTH + (idx)w);
        if (IN_PARTIAL)
            k = line.at[POSITION] + k * (idx)c->g->position_step;
        if (line.exists && b < SHEAF && k < (idx)c->g->elements)
            ASK_FOR(c->in + line.at[IN] + (idx)b * (idx)c->g->sheaf_step[IN] +
                    k * (idx)c->g->stride[IN]);
    }
}
