/* Hash tables: an index that interns items kept in an array elsewhere, and a map between integers.
 * Nothing iterates over a table, so output never depends on a hash. */
#ifndef WEFT_BASE_HASH_H
#define WEFT_BASE_HASH_H

#include "base/arena.h"

static inline uint64_t hash_mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * 0x9e3779b97f4a7c15u;
    return state ^ state >> 32;
}

/* Starts hashes from an address, so that a shader cannot be written to collide. */
static inline uint64_t hash_seed(const Job *job)
{
    return hash_mix(0x243f6a8885a308d3u, (uintptr_t)job);
}

/* A product's high bits depend on all of its input. */
static inline uint32_t hash_finish(uint64_t state)
{
    return (uint32_t)(state * 0xd6e8feb86659fd93u >> 32);
}

static inline uint32_t hash_words(uint64_t state, const uint32_t *words, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        state = hash_mix(state, words[i]);
    return hash_finish(state);
}

typedef struct HashSlot {
    uint32_t hash, id; /* An id of 0 marks a free slot. */
} HashSlot;

typedef struct HashIndex {
    HashSlot *slots;
    uint32_t mask, count;
} HashIndex;

HashIndex hash_index_new(Arena *arena, uint32_t expected_count);
void hash_index_grow(Arena *arena, HashIndex *index);
void hash_index_unshare(Arena *arena, HashIndex *index);

/* Returns the slot of the item that `matches`, or the free slot where it belongs. */
static ALWAYS_INLINE HashSlot *hash_index_find(const HashIndex *index, uint32_t hash,
                                               bool (*matches)(const void *key, uint32_t id), const void *key)
{
    for (uint32_t at = hash;; at++) {
        HashSlot *slot = &index->slots[at & index->mask];
        if (!slot->id || (slot->hash == hash && matches(key, slot->id)))
            return slot;
    }
}

/* Fills the free slot that hash_index_find has just returned. */
static inline void hash_index_fill(Arena *arena, HashIndex *index, HashSlot *slot, uint32_t hash, uint32_t id)
{
    *slot = (HashSlot){hash, id};
    if (UNLIKELY(++index->count > index->mask / 2))
        hash_index_grow(arena, index);
}

typedef struct MapEntry {
    uint32_t first, second, value;
} MapEntry;

/* From a pair of words to a word, which is 0 when absent. All zeros is an empty map. */
typedef struct Map {
    HashIndex index;
    ARRAY(MapEntry) entries;
    uint64_t seed;
} Map;

uint32_t map_get(const Map *map, uint32_t first, uint32_t second);
/* Points to the value, adding a 0 if absent. The pointer is good until the next addition. */
uint32_t *map_at(Arena *arena, Map *map, uint32_t first, uint32_t second);

void map_set(Arena *arena, Map *map, uint32_t first, uint32_t second, uint32_t value);

#endif
