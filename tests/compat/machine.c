/* The linker's --wrap sends the library's calls here. A made-up device computes on the real one. */
#include "machine.h"

#include "host/host.h"
#include "host/manager.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

struct machine machine;

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void *__real_dlopen(const char *name, int flags);
const struct description *__real_clf_host_description(struct error *error);
struct host_plan *__real_clf_host_plan_create(const struct problem *problem, struct effort effort,
                                              struct error *error);
const char *__real_clf_host_plan_recipe(const struct host_plan *plan);

void *__wrap_dlopen(const char *name, int flags)
{
    const bool hidden = machine.hidden_libraries && strstr(name, machine.hidden_libraries);
    return __real_dlopen(hidden ? "libclfftw-no-such-library.so" : name, flags);
}

static bool has_device(struct error *error)
{
    int chosen;
    machine.opencl_was_used = true;
    return machine.device != NO_DEVICE || clf_choose_device(NULL, 0, NULL, 0, &chosen, error);
}

const struct description *__wrap_clf_host_description(struct error *error)
{
    static const struct description gpu = {"made-up GPU", "", DISCRETE_GPU, 132};
    static const struct description slow = {"made-up slow GPU", "", INTEGRATED_GPU, 1};
    if (!has_device(error))
        return NULL;
    if (machine.device == REAL_DEVICE)
        return __real_clf_host_description(error);
    return machine.device == FAST_GPU ? &gpu : &slow;
}

struct host_plan *__wrap_clf_host_plan_create(const struct problem *problem, struct effort effort,
                                              struct error *error)
{
    static char recipe[2 * MAX_RECIPE_BYTES];
    if (machine.recipe_found) {
        snprintf(recipe, sizeof recipe, "%s", effort.recipe ? effort.recipe : "");
        machine.effort = effort;
        machine.effort.recipe = effort.recipe ? recipe : NULL;
    }
    if (!has_device(error) || (machine.device_is_full && !clf_fail(error, "the device is full")))
        return NULL;
    if (machine.recipes_fail && effort.recipe && !clf_fail(error, "the compiler is gone"))
        return NULL;
    const bool skips_search = machine.recipe_found && !effort.recipe;
    return __real_clf_host_plan_create(problem, skips_search ? GENERAL_KERNELS : effort, error);
}

const char *__wrap_clf_host_plan_recipe(const struct host_plan *plan)
{
    return machine.recipe_found ? machine.recipe_found : __real_clf_host_plan_recipe(plan);
}
/* NOLINTEND(bugprone-reserved-identifier) */

bool fftw_is_loaded(void)
{
    return __real_dlopen("libfftw3.so.3", RTLD_LAZY | RTLD_NOLOAD) != NULL;
}
