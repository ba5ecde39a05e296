/* What every file needs: the standard types, compiler hints and a little integer arithmetic. */
#ifndef WEFT_BASE_BASE_H
#define WEFT_BASE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __GNUC__
#define COLD __attribute__((cold, noinline))
#define NOINLINE __attribute__((noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define IS_KNOWN(value) __builtin_constant_p(value)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PRINTF_LIKE(pattern, first) __attribute__((format(printf, pattern, first)))
#else
#define COLD
#define NOINLINE
#define ALWAYS_INLINE inline
#define IS_KNOWN(value) false
#define UNLIKELY(condition) (condition)
#define PRINTF_LIKE(pattern, first)
#endif

/* Whether an inline function should spend bytes on a short cut. */
#ifdef __OPTIMIZE_SIZE__
#define IS_FOR_SPEED false
#else
#define IS_FOR_SPEED true
#endif

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))
#define BIT(index) (1u << (index))

static inline uint32_t min_u32(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline uint32_t max_u32(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static inline bool is_power_of_two(uint64_t value)
{
    return value && !(value & (value - 1));
}

/* `alignment` is a power of two. */
static inline uint64_t round_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

/* A mask of the low `count` bits, for 0 to 64. */
static inline uint64_t low_bits(uint32_t count)
{
    return count >= 64 ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

/* The index of the lowest set bit. `value` is not zero. */
static inline uint32_t lowest_bit(uint64_t value)
{
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(value);
#else
    uint32_t index = 0;
    while (!(value >> index & 1))
        index++;
    return index;
#endif
}

/* The number of bits up to and including the highest set one. */
static inline uint32_t bit_length(uint64_t value)
{
    uint32_t length = 0;
    for (; value; value >>= 1)
        length++;
    return length;
}

/* Eight bytes with the first in the lowest bits. Compilers make this one load. */
static inline uint64_t load_little_endian(const void *bytes)
{
    const uint8_t *p = bytes;
    return (uint64_t)p[0] | (uint64_t)p[1] << 8 | (uint64_t)p[2] << 16 | (uint64_t)p[3] << 24 | (uint64_t)p[4] << 32 |
           (uint64_t)p[5] << 40 | (uint64_t)p[6] << 48 | (uint64_t)p[7] << 56;
}

#endif
