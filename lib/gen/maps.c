/* Loads and stores, in three layers: storage or view, packing, and then position, bound and chirp.
 */
#include "gen/emit.h"

#define CALL_AND_LINE "const struct call *c, struct line line"

/* Defines `at`, the distance of element k from its line's start, in units of the storage. */
static void emit_distance(struct text *text, const struct map *map, const char *side)
{
    if (map->contiguous)
        clf_emit(text, "const idx at = k;");
    else
        clf_emit(text, "const idx at = k * (idx)(c->g->stride[%s]%s);", side,
                 map->storage == INTERLEAVED ? " >> 1" : "");
}

static void emit_read(struct text *text, const struct map *map)
{
    static const char *const values[] = {
        [INTERLEAVED] = "((global const cplx *)(c->in + line.at[IN]))[at]",
        [PLANAR] = "(cplx)(c->in[line.at[IN] + at], c->in_imag[line.at[IN] + at])",
        [REAL] = "(cplx)(c->in[line.at[IN] + at], (real)0)",
    };
    clf_emit(text, "INLINE cplx get(" CALL_AND_LINE ", idx k) {");
    if (map->view == DIRECT) {
        emit_distance(text, map, "IN");
        clf_emit(text, "cplx v = %s;", values[map->storage]);
    } else {
        clf_emit_view_load(text, map->view);
    }
    if (map->storage != REAL || (map->view != DIRECT && map->packing == FOLDED))
        clf_emit(text, "v.y *= (real)(int)c->g->sign[IN];");
    clf_emit(text, "return v;\n}\n");
}

static void emit_write(struct text *text, const struct map *map, bool scaled)
{
    static const char *const statements[] = {
        [INTERLEAVED] = "((global cplx *)(c->out + line.at[OUT]))[at] = v;",
        [PLANAR] = "c->out[line.at[OUT] + at] = v.x;\nc->out_imag[line.at[OUT] + at] = v.y;",
        [REAL] = "c->out[line.at[OUT] + at] = v.x;",
    };
    clf_emit(text, "INLINE void put(" CALL_AND_LINE ", idx k, cplx v) {");
    clf_emit(text, "v.y *= (real)(int)c->g->sign[OUT];%s", scaled ? "\nv *= c->g->scale[0];" : "");
    if (map->view == DIRECT) {
        emit_distance(text, map, "OUT");
        clf_emit(text, "%s", statements[map->storage]);
    } else {
        clf_emit_view_store(text, map->view);
    }
    clf_emit(text, "}\n");
}

/* For points k and n - k, defines the spectra of the even and of the odd reals, both doubled and
 * the second turned by its twiddle. Conjugated, the same step undoes itself. */
static void emit_fold(struct text *text, const struct map *map)
{
    clf_emit(text,
             "const cplx even = v + conjugate(partner);\n"
             "const cplx odd = mul(over_i(v - conjugate(partner)), %s);",
             map->partial ? "two_level_root(c, k)" : "c->roots[k]");
}

static void emit_unpack(struct text *text, const struct map *map)
{
    clf_emit(text, "INLINE cplx unpack(" CALL_AND_LINE ", idx k) {\n"
                   "const idx n = c->g->length[IN];");
    if (map->packing == FOLDED) {
        clf_emit(text, "cplx v = get(c, line, k), partner = get(c, line, n - k);\n"
                       "if (k == 0) v.y = partner.y = 0;");
        emit_fold(text, map);
        clf_emit(text, "return even + odd;");
    } else if (map->packing == HARTLEY) {
        clf_emit(text, "const cplx v = get(c, line, min(k, n - k));\n"
                       "return (cplx)(k == 0 ? v.x : k < n - k ? v.x - v.y : v.x + v.y, (real)0);");
    } else {
        clf_emit(text, "return get(c, line, k);");
    }
    clf_emit(text, "}\n");
}

static void emit_store_pair(struct text *text, const struct map *map)
{
    clf_emit(text, "INLINE void store_pair(" CALL_AND_LINE ", idx k, cplx v, cplx partner) {");
    emit_fold(text, map);
    clf_emit(text, "put(c, line, k, (even + odd) * (real)0.5f);\n"
                   "put(c, line, (idx)c->g->length[OUT] - k, conjugate(even - odd) * (real)0.5f);\n"
                   "}\n");
}

/* Passes after the first compute only one of most mirror images, which may be the upper one. */
static void emit_skip_mirror_image(struct text *text, const struct map *map)
{
    if (map->partial)
        clf_emit(text, "if (k > n - k && (uidx)k %% (uidx)c->g->mirror_period == 0) return;");
    else
        clf_emit(text, "if (k > n - k) return;");
}

static void emit_pack(struct text *text, const struct map *map)
{
    clf_emit(text, "INLINE void pack(" CALL_AND_LINE ", idx k, cplx v) {\n"
                   "const idx n = c->g->length[OUT];");
    switch (map->packing) {
    case PLAIN:
        clf_emit(text, "put(c, line, k, v);");
        break;
    case FOLDED: /* as a pass of its own, whose line is one pair */
        clf_emit(text, "store_pair(c, line, k, v, get(c, line, k == 0 ? 0 : n - k));");
        break;
    case HALF:
        emit_skip_mirror_image(text, map);
        clf_emit(text, "v.y = k == 0 ? 0 : k < n - k ? v.y : -v.y;\n"
                       "put(c, line, min(k, n - k), v);");
        break;
    case HARTLEY:
        emit_skip_mirror_image(text, map);
        clf_emit(text, "put(c, line, k, (cplx)(k == 0 ? v.x : v.x - v.y));\n"
                       "if (k > 0) put(c, line, n - k, (cplx)(v.x + v.y));");
        break;
    }
    clf_emit(text, "}\n");
}

static void emit_position(struct text *text, const struct map *map)
{
    if (map->partial)
        clf_emit(text, "k = line.at[POSITION] + k * (idx)c->g->position_step;");
}

/* A bound clamps the index and drops the value. A branch would make each load wait its turn. */
static void emit_load(struct text *text, const struct map *map)
{
    clf_emit(text, "INLINE cplx load(" CALL_AND_LINE ", idx k) {");
    emit_position(text, map);
    if (map->bounded)
        clf_emit(text, "const bool inside = k < (idx)c->g->length[IN];\n"
                       "k = min(k, (idx)c->g->length[IN] - 1);");
    clf_emit(text, "cplx v = unpack(c, line, k);");
    if (map->chirped)
        clf_emit(text, "v = mul(v, c->chirp[k]);");
    clf_emit(text, "return %s;\n}\n", map->bounded ? "inside ? v : (cplx)(0)" : "v");
}

/* A convolution's second transform runs forward, so it leaves the conjugate. */
static void emit_unchirp(struct text *text, const struct map *map)
{
    clf_emit(text, "INLINE cplx unchirp(const struct call *c, idx k, cplx v) {\nreturn %s;\n}\n",
             map->chirped ? "mul(conjugate(v), c->chirp[min(k, (idx)c->g->length[OUT] - 1)])"
                          : "v");
}

static void emit_store(struct text *text, const struct map *map)
{
    clf_emit(text, "INLINE void store(" CALL_AND_LINE ", idx k, cplx v) {");
    emit_position(text, map);
    clf_emit(text, "v = unchirp(c, k, v);\n%spack(c, line, k, v);\n}\n",
             map->bounded ? "if (k < (idx)c->g->length[OUT]) " : "");
}

void clf_emit_maps(struct text *text, const struct kernel *kernel)
{
    const struct map *in = &kernel->maps[INPUT];
    const struct map *out = &kernel->maps[OUTPUT];
    if (in->view != DIRECT || out->view != DIRECT)
        clf_emit_view_macros(text, kernel);
    emit_read(text, in);
    emit_unpack(text, in);
    emit_load(text, in);
    emit_write(text, out, kernel->scaled);
    if (out->packing == FOLDED)
        emit_store_pair(text, out);
    emit_pack(text, out);
    emit_unchirp(text, out);
    emit_store(text, out);
}
