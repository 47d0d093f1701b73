#include "pose.h"

#include "core/factor.h"
#include "extension/devices.h"
#include "host/host.h"

#include <check.h>

static void disguise(struct target *target, struct limits other, bool is_cpu)
{
    target->is_cpu = target->uses_lanes = is_cpu;
    target->compute_units = 1; /* so that few lines make full tiles */
    target->limits_registers = false;
    target->prefetches = !is_cpu;
    target->wave_size = other.wave_size;
    target->max_group_size = (int)min64(target->max_group_size, other.group_size);
    target->local_bytes = min64(target->local_bytes, other.local_kib * INT64_C(1024));
}

/* clfftw.h opens the device for itself. The reference is kept, so that it is not opened afresh. */
static void pose(struct limits other, bool is_cpu)
{
    struct error error;
    struct device *for_arrays = clf_host_device(&error), *for_buffers;
    ck_assert_msg(for_arrays, "%s", error.text);
    ck_assert(!clf_device_acquire(for_arrays->context, for_arrays->id, &for_buffers));
    disguise(&for_arrays->target, other, is_cpu);
    disguise(&for_buffers->target, other, is_cpu);
}

void pose_as(struct limits other)
{
    pose(other, false);
}

void pose_as_cpu(struct limits other)
{
    pose(other, true);
}
