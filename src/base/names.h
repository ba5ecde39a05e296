/* Interned strings: two names are equal when their indices are. */
#ifndef WEFT_BASE_NAMES_H
#define WEFT_BASE_NAMES_H

#include "base/hash.h"

typedef uint32_t Name;
enum { NO_NAME = 0 }; /* The empty string. */

/* Not terminated. Eight bytes past the end may be read. */
typedef struct Spelling {
    const char *text;
    uint32_t length;
} Spelling;

typedef struct Names {
    ARRAY(Spelling) spellings;
    HashIndex index;
    uint64_t seed;
} Names;

Names names_new(Arena *arena, uint32_t expected_count);
void names_unshare(Arena *arena, Names *names);

/* Interns a copy of any bytes. */
Name name_from_bytes(Arena *arena, Names *names, const char *text, size_t length);

/* Interns bytes that outlive the table, and are padded like a Spelling. */
Name name_from_spelling(Arena *arena, Names *names, Spelling spelling);

Name name_from_string(Arena *arena, Names *names, const char *string);

static inline Spelling name_spelling(const Names *names, Name name)
{
    return names->spellings.items[name];
}

bool spelling_is(Spelling spelling, const char *string);

/* The name as a message may show it. */
COLD const char *name_printable(Job *job, const Names *names, Name name);

/* The rest is for lexers, whose text is padded and outlives the table. A spelling here is never empty. */

static inline uint64_t spelling_tail(Spelling spelling, uint32_t at)
{
    return load_little_endian(spelling.text + at) << (64 - 8 * (spelling.length - at));
}

static ALWAYS_INLINE uint32_t spelling_hash(const Names *names, Spelling spelling)
{
    uint64_t state = names->seed;
    uint32_t at = 0;
    for (; spelling.length - at > 8; at += 8)
        state = hash_mix(state, load_little_endian(spelling.text + at));
    return hash_finish(hash_mix(state, spelling_tail(spelling, at)));
}

typedef struct NameKey {
    const Names *names;
    Spelling spelling;
} NameKey;

static ALWAYS_INLINE bool name_matches(const void *key, uint32_t id)
{
    const NameKey *wanted = key;
    Spelling a = wanted->spelling, b = wanted->names->spellings.items[id];
    if (a.length != b.length)
        return false;
    uint32_t at = 0;
    for (; a.length - at > 8; at += 8)
        if (load_little_endian(a.text + at) != load_little_endian(b.text + at))
            return false;
    return spelling_tail(a, at) == spelling_tail(b, at);
}

/* The slot's id is the name, or NO_NAME if it is not there: name_add then takes the slot. Tables made for one context
 * share their hashes. */
static ALWAYS_INLINE HashSlot *name_find(const Names *names, Spelling spelling, uint32_t hash)
{
    NameKey key = {names, spelling};
    return hash_index_find(&names->index, hash, name_matches, &key);
}

static inline Name name_add(Arena *arena, Names *names, HashSlot *slot, Spelling spelling, uint32_t hash)
{
    *array_add(arena, &names->spellings) = spelling;
    hash_index_fill(arena, &names->index, slot, hash, names->spellings.count - 1);
    return names->spellings.count - 1;
}

#endif
