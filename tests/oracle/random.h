/* Seeded random numbers that are the same on every machine. */
#ifndef CLFFTW_ORACLE_RANDOM_H
#define CLFFTW_ORACLE_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

struct random {
    uint64_t state;
};

/* Steele, Lea and Flood's SplitMix. */
static inline uint64_t random_bits(struct random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* One of a seed's independent streams. */
static inline struct random random_stream(int seed, int stream)
{
    struct random mixer = {(uint64_t)seed << 32 | (uint32_t)stream};
    return (struct random){random_bits(&mixer)};
}

static inline int random_below(struct random *random, int limit)
{
    return (int)(random_bits(random) % (uint64_t)limit);
}

static inline bool one_in(struct random *random, int odds)
{
    return random_below(random, odds) == 0;
}

/* From -1 to 1, with more digits than a double, so that sums of them are not exact. */
static inline long double random_real(struct random *random)
{
    return (long double)(int64_t)random_bits(random) * 0x1p-63L;
}

#endif
