#include "faults.h"

#include <check.h>
#include <execinfo.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

enum { MOST_FRAMES = 48, MOST_STACKS = 4096 };

static struct stack {
    uint64_t hash;
    int failed; /* this many of its repeats, in earlier rounds */
    int calls;  /* in this round */
} * stacks;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool armed;
static enum fault_kind sweep_kind;
static int most_repeats;
static const char *struck;

void faults_begin(enum fault_kind kind, int repeats)
{
    stacks = mmap(NULL, MOST_STACKS * sizeof *stacks, PROT_READ | PROT_WRITE,
                  MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ck_assert_ptr_ne(stacks, MAP_FAILED);
    sweep_kind = kind;
    most_repeats = repeats;
}

void faults_arm(void)
{
    for (int i = 0; i < MOST_STACKS; i++)
        stacks[i].calls = 0;
    struck = NULL;
    armed = true;
}

const char *faults_disarm(void)
{
    armed = false;
    return struck;
}

bool faults_are_armed(void)
{
    return armed;
}

static struct stack *present_stack(void)
{
    void *frames[MOST_FRAMES];
    uint64_t hash = 1;
    for (int i = backtrace(frames, MOST_FRAMES); i-- > 0;)
        hash = (hash ^ (uintptr_t)frames[i]) * 0x100000001b3U;
    size_t at = (hash >> 32) % MOST_STACKS;
    while (stacks[at].hash && stacks[at].hash != hash)
        at = (at + 1) % MOST_STACKS;
    stacks[at].hash = hash;
    return &stacks[at];
}

static bool is_opencl(const char *function)
{
    return strncmp(function, "cl", 2) == 0;
}

static bool is_next_point(void)
{
    struct stack *stack = present_stack();
    if (stack->calls++ < stack->failed || stack->failed == most_repeats)
        return false;
    stack->failed++;
    return true;
}

bool fault_strikes(const char *function)
{
    if (!armed)
        return false;
    pthread_mutex_lock(&lock);
    const bool strikes =
        struck ? sweep_kind == LASTING_FAULT && is_opencl(struck) == is_opencl(function)
               : is_next_point();
    if (strikes && !struck)
        struck = function;
    pthread_mutex_unlock(&lock);
    return strikes;
}
