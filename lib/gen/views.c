/* The pre- and post-processing of the r2r transforms: how the complex element k that a map reads
 * or writes is made of the n stored reals. plan/real.c combines them. */
#include "gen/emit.h"

/* Expressions for element k. */
static const char *const loads[VIEW_COUNT] = {
    [SHUFFLED] = "(cplx)(SHUFFLED(k), (real)0)",
    [SHUFFLED_PAIRS] = "(cplx)(SHUFFLED(2 * k), SHUFFLED(2 * k + 1))",
    [EVEN_EXTENSION] = "(cplx)(EVEN(2 * k), EVEN(2 * k + 1))",
    [ODD_EXTENSION] = "(cplx)(ODD(2 * k), ODD(2 * k + 1))",
    [HALFCOMPLEX] = "(cplx)(X(k), X(k == 0 ? 0 : n - k))",
    [COSINES] = "conjugate(mul((cplx)(X(k), X(k == 0 ? 0 : n - k)), c->view_roots[IN][k]))",
    [TURNED_ENDS] = "mul((cplx)(X(2 * k), X(n - 1 - 2 * k) * flip), c->view_roots[IN][k])",
    [TURNED] = "c->view_roots[IN][k] * SHUFFLED(k)",
};

/* Statements that store v as element k. */
static const char *const stores[VIEW_COUNT] = {
    [SHUFFLED] = "Y(SOURCE(k)) = v.x * SIGN(k);",
    [SHUFFLED_PAIRS] = "Y(SOURCE(2 * k)) = v.x * SIGN(2 * k);\n"
                       "Y(SOURCE(2 * k + 1)) = v.y * SIGN(2 * k + 1);",
    [EVEN_EXTENSION] = "Y(k) = v.x;",
    [ODD_EXTENSION] = "if (k > 0 && k <= n) Y(k - 1) = -v.y;",
    [HALFCOMPLEX] = "Y(k) = v.x;\n"
                    "if (k > 0 && k < n - k) Y(n - k) = v.y;",
    [CASINES] = "Y(k) = v.x - v.y;\n"
                "if (k > 0 && k < n - k) Y(n - k) = v.x + v.y;",
    [COSINES] = "v = mul(v + v, c->view_roots[OUT][k]);\n"
                "Y(k) = v.x;\n"
                "if (k > 0 && k < n - k) Y(n - k) = -v.y;",
    [TURNED_ENDS] = "v = mul(v + v, c->view_roots[OUT][k]);\n"
                    "Y(2 * k) = v.x;\n"
                    "Y(n - 1 - 2 * k) = -v.y;",
    [TURNED] = "Y(k) = mul(v + v, c->view_roots[OUT][k]).x;",
};

void clf_emit_view_macros(struct text *text, const struct kernel *kernel)
{
    clf_emit(text,
             "#define X(j) c->in[line.at[IN] + (j)%s]\n"
             "#define Y(j) c->out[line.at[OUT] + (j)%s]\n"
             "#define SOURCE(j) (2 * (j) < n ? 2 * (j) : 2 * (n - (j)) - 1)\n"
             "#define SIGN(j) (2 * (j) < n ? 1 : flip)\n"
             "#define SHUFFLED(j) (X(SOURCE(j)) * SIGN(j))\n"
             "#define EVEN(j) X(min(j, 2 * n - 2 - (j)))\n"
             "#define ODD(j) (X(clamp(min(j, 2 * n + 2 - (j)), (idx)1, n) - 1) * \\\n"
             "    ((j) == 0 || (j) == n + 1 ? 0 : (j) <= n ? 1 : -1))\n",
             kernel->maps[INPUT].contiguous ? "" : " * (idx)c->g->stride[IN]",
             kernel->maps[OUTPUT].contiguous ? "" : " * (idx)c->g->stride[OUT]");
}

static void emit_view_constants(struct text *text)
{
    clf_emit(text, "const idx n = c->g->reals;\nconst real flip = (int)c->g->flip;");
}

void clf_emit_view_load(struct text *text, enum view view)
{
    emit_view_constants(text);
    clf_emit(text, "cplx v = %s;", loads[view]);
}

void clf_emit_view_store(struct text *text, enum view view)
{
    emit_view_constants(text);
    clf_emit(text, "%s", stores[view]);
}
