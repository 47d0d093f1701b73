#include "host/slicing.h"
#include "suites.h"

/* Batches of 1000 rows of 8 floats, cut into slices of at most 4096 bytes. */
static const struct {
    enum kind kind;
    enum placement placement;
    int64_t point_strides[2], row_strides[2];
    size_t count;
    int64_t rows; /* a slice */
} batches[] = {
    {FORWARD, OUT_OF_PLACE, {2, 2}, {16, 16}, 16, 63},
    {FORWARD, OUT_OF_PLACE, {2, -2}, {-40, 20}, 16, 63},
    {FORWARD, IN_PLACE, {2, 2}, {16, 16}, 16, 63},
    {REAL_TO_COMPLEX, IN_PLACE, {1, 2}, {10, 10}, 10, 100},
    /* The output outruns the input. */
    {REAL_TO_COMPLEX, IN_PLACE, {1, 2}, {8, 10}, 1, 1000},
    {FORWARD, IN_PLACE, {2, 2}, {16, 20}, 1, 1000},
    {FORWARD, OVERLAPPING, {2, 2}, {16, 16}, 1, 1000},
    /* The rows are not outermost, or not apart. */
    {FORWARD, OUT_OF_PLACE, {2, 2000}, {16, 2}, 1, 1000},
    {FORWARD, OUT_OF_PLACE, {2, 2}, {0, 16}, 1, 1000},
};

START_TEST(slices_only_what_is_safe)
{
    const int64_t *points = batches[_i].point_strides, *rows = batches[_i].row_strides;
    const struct problem problem =
        with_rows((struct problem){.kind = batches[_i].kind, .placement = batches[_i].placement},
                  (struct dim){8, {points[0], points[1]}}, (struct dim){1000, {rows[0], rows[1]}});
    struct problem slice;
    struct packing packings[2];
    clf_pack_problem(&problem, &slice, packings);
    const struct slicing slicing = clf_slice(&problem, &slice, packings, 4096);
    ck_assert_uint_eq(slicing.count, batches[_i].count);
    ck_assert_int_eq(clf_tensor_size(&slice.loops), batches[_i].rows);
    for (enum side side = INPUT; side <= OUTPUT; side++)
        ck_assert_uint_eq(slicing.bytes[side] * 1000,
                          packings[side].bytes * (size_t)batches[_i].rows);
}
END_TEST

TCase *slicing_tests(void)
{
    TCase *tests = tcase_create("slicing");
    tcase_add_loop_test(tests, slices_only_what_is_safe, 0, COUNT(batches));
    return tests;
}
