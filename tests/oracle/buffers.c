/* The callbacks halve what passes through them, and the plan's scale makes up for that. The store
 * also counts its calls. The scratch is the caller's, and has just the size that the plan names. */
#include "buffers.h"

#include <check.h>
#include <clfftw.h>
#include <stdio.h>

enum { SOURCE_BYTES = 512 };

static struct {
    cl_context context;
    cl_device_id device;
    cl_command_queue queue;
    clfftw_plan anchor; /* keeps the programs that plans share */
} opencl;

static void start_opencl(void)
{
    if (opencl.queue)
        return;
    ck_assert_msg(!clfftw_default_context(&opencl.context, &opencl.device, NULL), "%s",
                  clfftw_last_error());
    cl_command_queue_properties offered = 0;
    clGetDeviceInfo(opencl.device, CL_DEVICE_QUEUE_PROPERTIES, sizeof offered, &offered, NULL);
    opencl.queue = clCreateCommandQueue(opencl.context, opencl.device,
                                        offered & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    ck_assert(!clfftw_plan_contiguous(&opencl.anchor, opencl.context, opencl.device, CLFFTW_SINGLE,
                                      CLFFTW_FORWARD, 0, NULL, 0, NULL));
}

static const char *type_of(const struct spec *spec, enum spec_side side)
{
    static const char *const types[2][2] = {{"float", "float2"}, {"double", "double2"}};
    return types[spec->is_double][spec_parts(spec, side) - 1];
}

static void add_callbacks(const struct spec *spec, clfftw_options *options,
                          char sources[2][SOURCE_BYTES])
{
    const char *in = type_of(spec, IN), *out = type_of(spec, OUT);
    snprintf(sources[IN], SOURCE_BYTES,
             "%s clfftw_load(global const void *in, long index, global const void *user)\n"
             "{ return ((global const %s *)in)[index] / 2; }",
             in, in);
    snprintf(sources[OUT], SOURCE_BYTES,
             "void clfftw_store(global void *out, long index, %s value, global void *user)\n"
             "{ ((global %s *)out)[index] = value / 2; atomic_inc((global int *)user); }",
             out, out);
    options->load = spec->options & LOADED ? sources[IN] : NULL;
    options->store = spec->options & STORED ? sources[OUT] : NULL;
    options->scale = (options->load ? 2 : 1) * (options->store ? 2 : 1);
}

static size_t offset_of(const struct arena *arena, enum spec_side side, int part)
{
    const char *array = arena->arrays[side][part];
    return array ? (size_t)(array - arena->memory) : 0;
}

static unsigned flags_of(const struct arena *arena)
{
    static const unsigned placements[] = {
        [APART] = 0, [SAME] = CLFFTW_IN_PLACE, [CROSSED] = CLFFTW_ANY_OVERLAP};
    const struct spec *spec = &arena->spec;
    const bool unaligned =
        (offset_of(arena, IN, 0) | offset_of(arena, OUT, 0)) % (2 * spec_real_bytes(spec));
    return CLFFTW_CALLER_SCRATCH | placements[spec->place] | (unaligned ? CLFFTW_UNALIGNED : 0) |
           (spec->options & SPLIT ? CLFFTW_SPLIT : 0);
}

static clfftw_status plan_for(const struct arena *arena, clfftw_plan *plan)
{
    static const clfftw_rigour rigours[] = {CLFFTW_ESTIMATE, CLFFTW_UNTIMED, CLFFTW_MEASURE,
                                            CLFFTW_PATIENT};
    static const clfftw_kind kinds[] = {CLFFTW_FORWARD, CLFFTW_BACKWARD, CLFFTW_R2C, CLFFTW_C2R,
                                        CLFFTW_R2R};
    const struct spec *spec = &arena->spec;
    clfftw_dim loops[MAX_AXES];
    clfftw_kind axis_kinds[MAX_AXES];
    for (int i = 0; i < MAX_AXES; i++) {
        loops[i] =
            (clfftw_dim){spec->axes[i].n, spec->axes[i].stride[IN], spec->axes[i].stride[OUT]};
        axis_kinds[i] = (clfftw_kind)(CLFFTW_R2HC + spec->r2r[i]);
    }
    clfftw_options options = *CLFFTW_OPTIONS(.flags = flags_of(arena), .axis_kinds = axis_kinds,
                                             .rigour = rigours[spec->effort]);
    char sources[2][SOURCE_BYTES];
    add_callbacks(spec, &options, sources);
    return clfftw_plan_guru(plan, opencl.context, opencl.device,
                            spec->is_double ? CLFFTW_DOUBLE : CLFFTW_SINGLE, kinds[spec->kind],
                            spec->rank, loops + spec->loop_rank, spec->loop_rank, loops, &options);
}

static cl_mem buffer_of(void *memory, size_t bytes)
{
    return clCreateBuffer(opencl.context, memory ? CL_MEM_COPY_HOST_PTR : 0, bytes, memory, NULL);
}

static void read_back(cl_mem buffer, void *memory, size_t bytes, cl_event after)
{
    ck_assert(
        !clEnqueueReadBuffer(opencl.queue, buffer, CL_TRUE, 0, bytes, memory, 1, &after, NULL));
}

static const char *run(struct arena *arena, clfftw_plan plan)
{
    cl_int stores = 0;
    cl_event done;
    cl_mem data = buffer_of(arena->memory, arena->bytes), user = buffer_of(&stores, sizeof stores);
    cl_mem scratch = buffer_of(NULL, 16 + clfftw_scratch_bytes(plan));
    const clfftw_status status =
        clfftw_enqueue_arrays(plan, opencl.queue,
                              CLFFTW_ARRAYS(.in = {data, offset_of(arena, IN, 0)},
                                            .out = {data, offset_of(arena, OUT, 0)},
                                            .in_imag = {data, offset_of(arena, IN, 1)},
                                            .out_imag = {data, offset_of(arena, OUT, 1)},
                                            .scratch = {scratch, 16}, .user = {user, 0}),
                              0, NULL, &done);
    if (!status) {
        read_back(data, arena->memory, arena->bytes, done);
        read_back(user, &stores, sizeof stores, done);
        clReleaseEvent(done);
    }
    clReleaseMemObject(data);
    clReleaseMemObject(user);
    clReleaseMemObject(scratch);
    if (status)
        return clfftw_last_error();
    const bool counts = arena->spec.options & STORED;
    return counts && stores != spec_elements(&arena->spec, OUT) ? "not one store for each element"
                                                                : NULL;
}

const char *buffers_transform(struct arena *arena)
{
    clfftw_plan plan;
    start_opencl();
    if (plan_for(arena, &plan))
        return clfftw_last_error();
    const char *fault = run(arena, plan);
    clfftw_destroy(plan);
    return fault;
}
