/* Lists of (length, input stride, output stride), which describe every array layout. */
#ifndef CLFFTW_CORE_TENSOR_H
#define CLFFTW_CORE_TENSOR_H

#include <stdbool.h>
#include <stdint.h>

/* A problem has at most 2^40 points, so at most 40 lengths above 1, and one real axis. */
enum { MAX_POINTS_LOG2 = 40, MAX_RANK = MAX_POINTS_LOG2 + 2 };

enum side { INPUT, OUTPUT };

struct dim {
    int64_t n;
    int64_t stride[2]; /* by side, always counted in reals, even between complex elements */
};

struct tensor {
    int rank;
    struct dim dims[MAX_RANK];
};

/* The lowest and highest offsets that a layout reaches, both included. */
struct span {
    int64_t low, high;
};

void clf_tensor_append(struct tensor *tensor, struct dim dim);

struct tensor clf_tensor_without(const struct tensor *tensor, int dropped);

/* The product of the lengths. */
int64_t clf_tensor_size(const struct tensor *tensor);

/* Of the element with an index that counts through the first dim fastest. */
int64_t clf_tensor_offset(const struct tensor *tensor, enum side side, int64_t index);

/* The offsets at which elements start on one side. */
struct span clf_tensor_span(const struct tensor *tensor, enum side side);

/* Drops lengths of 1, sorts by one side and joins dims that continue each other on both sides. */
void clf_tensor_merge(struct tensor *tensor, enum side side);

/* Gives one side the strides of an array with no gaps whose elements are `width` reals wide,
 * keeping the order in which that side's dims nest. Returns the array's size in reals. */
int64_t clf_tensor_pack(struct tensor *tensor, enum side side, int64_t width);

/* Whether each dim steps over all that the smaller ones cover, starting from blocks of `width`
 * reals. That proves that no two blocks overlap. */
bool clf_tensor_nests(const struct tensor *tensor, enum side side, int64_t width);

#endif
