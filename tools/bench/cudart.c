#include "cudart.h"

#include "library.h"
#include "storage.h"

enum { HOST_TO_DEVICE = 1, DEVICE_TO_HOST = 2 };

static struct {
    int (*Malloc)(void **array, size_t bytes);
    int (*Free)(void *array);
    int (*Memcpy)(void *to, const void *from, size_t bytes, int direction);
    int (*Memset)(void *array, int byte, size_t bytes);
    int (*DeviceSynchronize)(void);
    const char *(*GetErrorString)(int status);
} cuda;

static bool check(int status, const char *action, struct error *error)
{
    return status == 0 || clf_fail(error, "%s: %s", action, cuda.GetErrorString(status));
}

bool cuda_start(struct error *error)
{
    static const char *const names[] = {"libcudart.so.13",
                                        "libcudart.so.12",
                                        "libcudart.so.11.0",
                                        (CUDA_LIBDIR "libcudart.so.13"),
                                        (CUDA_LIBDIR "libcudart.so.12"),
                                        NULL};
    void *library = library_open(names, error);
    return library && library_bind(library, "cuda", "Malloc", &cuda.Malloc, error) &&
           library_bind(library, "cuda", "Free", &cuda.Free, error) &&
           library_bind(library, "cuda", "Memcpy", &cuda.Memcpy, error) &&
           library_bind(library, "cuda", "Memset", &cuda.Memset, error) &&
           library_bind(library, "cuda", "DeviceSynchronize", &cuda.DeviceSynchronize, error) &&
           library_bind(library, "cuda", "GetErrorString", &cuda.GetErrorString, error) &&
           check(cuda.DeviceSynchronize(), "starting CUDA", error);
}

static void *allocate(size_t bytes, struct error *error)
{
    void *array = NULL;
    return check(cuda.Malloc(&array, bytes), "cudaMalloc", error) ? array : NULL;
}

static void release(void *array)
{
    cuda.Free(array);
}

static bool write_array(void *array, const void *source, size_t bytes, struct error *error)
{
    return check(cuda.Memcpy(array, source, bytes, HOST_TO_DEVICE), "uploading", error);
}

static bool read_array(void *array, void *destination, size_t bytes, struct error *error)
{
    return check(cuda.Memcpy(destination, array, bytes, DEVICE_TO_HOST), "downloading", error);
}

static bool poison(void *array, size_t bytes, struct error *error)
{
    return check(cuda.Memset(array, POISON, bytes), "cudaMemset", error);
}

static bool finish(struct error *error)
{
    return check(cuda.DeviceSynchronize(), "waiting for the device", error);
}

struct storage cuda_storage = {
    .allocate = allocate,
    .release = release,
    .write = write_array,
    .read = read_array,
    .poison = poison,
    .finish = finish,
};
