#include "cl/loaded.h"

#include <string.h>

static const char *const runtimes[] = {"libpocl",     "libnvidia-opencl", "libamdocl", "libigdrcl",
                                       "libintelocl", "libRusticlOpenCL", NULL};
static const char *const compilers[] = {"libLLVM", "libclang", NULL};

struct search {
    uintptr_t address;
    bool is_found;
};

static bool is_one_of(const char *const *stems, const struct dl_phdr_info *object)
{
    while (*stems && strncmp(basename(object->dlpi_name), *stems, strlen(*stems)) != 0)
        stems++;
    return *stems != NULL;
}

bool clf_object_holds(const struct dl_phdr_info *object, uintptr_t address)
{
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD &&
            address - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
            return true;
    }
    return false;
}

/* Objects come in the order of their loading. Stops at the first runtime. */
static int search_until_runtime(struct dl_phdr_info *object, size_t size, void *data)
{
    struct search *search = data;
    (void)size;
    if (is_one_of(runtimes, object))
        return 1;
    search->is_found |= clf_object_holds(object, search->address) && !is_one_of(compilers, object);
    return 0;
}

bool clf_runtime_is_loaded(void)
{
    return dl_iterate_phdr(search_until_runtime, &(struct search){0});
}

bool clf_is_programs_code(uintptr_t address)
{
    struct search search = {address, false};
    return dl_iterate_phdr(search_until_runtime, &search) && search.is_found;
}
