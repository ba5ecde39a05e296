/* What the parts of the fuzzer share. docs/testing.md says how to run it. */
#ifndef WEFT_TESTS_FUZZ_H
#define WEFT_TESTS_FUZZ_H

#include "base/base.h"
#include "weft.h"

/* An input that is being changed. */
typedef struct Mutant {
    uint8_t *bytes;
    size_t size, room;
    const uint8_t *donor; /* Another input to take parts from, or a copy of this one. */
    size_t donor_size;
    uint64_t seed;
} Mutant;

typedef void Mutator(Mutant *m);
Mutator mutate_bytes, mutate_text, mutate_spirv, mutate_dxbc, mutate_rdna, mutate_elf, mutate_info;

/* A number below `count`, or 0 if that is 0. */
static inline uint32_t pick(uint64_t *seed, size_t count)
{
    *seed = *seed * 6364136223846793005u + 1442695040888963407u;
    return count ? (uint32_t)((*seed >> 32) % count) : 0;
}

/* Does nothing if the result would not fit. `with` must lie outside the mutant. */
void splice(Mutant *m, size_t at, size_t length, const void *with, size_t with_length);

/* Raw RDNA code is fuzzed with its shader info: the JSON, zeros up to the next whole word, and then the code. */
static inline size_t info_size(const uint8_t *bytes, size_t size)
{
    const uint8_t *end = memchr(bytes, 0, size);
    return end ? (size_t)(end - bytes) : size;
}

static inline size_t code_start(const uint8_t *bytes, size_t size)
{
    size_t start = info_size(bytes, size) / 4 * 4 + 4;
    return start < size ? start : size;
}

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

#endif
