#include "core/tensor.h"

#include <assert.h>
#include <stdlib.h>

void clf_tensor_append(struct tensor *tensor, struct dim dim)
{
    assert(tensor->rank < MAX_RANK);
    tensor->dims[tensor->rank++] = dim;
}

struct tensor clf_tensor_without(const struct tensor *tensor, int dropped)
{
    struct tensor rest = {0};
    for (int i = 0; i < tensor->rank; i++)
        if (i != dropped)
            clf_tensor_append(&rest, tensor->dims[i]);
    return rest;
}

int64_t clf_tensor_size(const struct tensor *tensor)
{
    int64_t size = 1;
    for (int i = 0; i < tensor->rank; i++)
        size *= tensor->dims[i].n;
    return size;
}

int64_t clf_tensor_offset(const struct tensor *tensor, enum side side, int64_t index)
{
    int64_t offset = 0;
    for (int i = 0; index > 0; i++) {
        offset += index % tensor->dims[i].n * tensor->dims[i].stride[side];
        index /= tensor->dims[i].n;
    }
    return offset;
}

struct span clf_tensor_span(const struct tensor *tensor, enum side side)
{
    struct span span = {0, 0};
    for (int i = 0; i < tensor->rank; i++) {
        const int64_t reach = (tensor->dims[i].n - 1) * tensor->dims[i].stride[side];
        if (reach < 0)
            span.low += reach;
        else
            span.high += reach;
    }
    return span;
}

/* Lists the indices of the dims, smallest stride first. Ties keep their order. */
static void order_by_stride(const struct tensor *tensor, enum side side, int order[MAX_RANK])
{
    for (int i = 0; i < tensor->rank; i++) {
        const int64_t stride = llabs(tensor->dims[i].stride[side]);
        int at = i;
        for (; at > 0 && llabs(tensor->dims[order[at - 1]].stride[side]) > stride; at--)
            order[at] = order[at - 1];
        order[at] = i;
    }
}

/* By the magnitude of the strides on one side, smallest first. */
static void sort_dims(struct tensor *tensor, enum side side)
{
    const struct tensor unsorted = *tensor;
    int order[MAX_RANK] = {0};
    order_by_stride(&unsorted, side, order);
    for (int i = 0; i < unsorted.rank; i++)
        tensor->dims[i] = unsorted.dims[order[i]];
}

static bool continues(struct dim inner, struct dim outer)
{
    return outer.stride[INPUT] == inner.n * inner.stride[INPUT] &&
           outer.stride[OUTPUT] == inner.n * inner.stride[OUTPUT];
}

void clf_tensor_merge(struct tensor *tensor, enum side side)
{
    sort_dims(tensor, side);
    int kept = 0;
    for (int i = 0; i < tensor->rank; i++) {
        const struct dim dim = tensor->dims[i];
        if (dim.n == 1)
            continue;
        if (kept > 0 && continues(tensor->dims[kept - 1], dim))
            tensor->dims[kept - 1].n *= dim.n;
        else
            tensor->dims[kept++] = dim;
    }
    tensor->rank = kept;
}

int64_t clf_tensor_pack(struct tensor *tensor, enum side side, int64_t width)
{
    int order[MAX_RANK] = {0};
    order_by_stride(tensor, side, order);
    for (int i = 0; i < tensor->rank; i++) {
        tensor->dims[order[i]].stride[side] = width;
        width *= tensor->dims[order[i]].n;
    }
    return width;
}

bool clf_tensor_nests(const struct tensor *tensor, enum side side, int64_t width)
{
    struct tensor sorted = *tensor;
    sort_dims(&sorted, side);
    for (int i = 0; i < sorted.rank; i++) {
        const int64_t stride = llabs(sorted.dims[i].stride[side]);
        if (sorted.dims[i].n > 1 && stride < width)
            return false;
        width += (sorted.dims[i].n - 1) * stride;
    }
    return true;
}
