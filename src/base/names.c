#include "base/names.h"

#include "base/job.h"

Names names_new(Arena *arena, uint32_t expected_count)
{
    static const char empty[8];
    Names names = {.index = hash_index_new(arena, expected_count), .seed = hash_seed(arena->job)};
    array_reserve(arena, &names.spellings, expected_count + 1);
    *array_add(arena, &names.spellings) = (Spelling){empty, 0};
    return names;
}

void names_unshare(Arena *arena, Names *names)
{
    array_unshare(arena, &names->spellings);
    hash_index_unshare(arena, &names->index);
}

Name name_from_spelling(Arena *arena, Names *names, Spelling spelling)
{
    if (!spelling.length)
        return NO_NAME;
    uint32_t hash = spelling_hash(names, spelling);
    HashSlot *slot = name_find(names, spelling, hash);
    return slot->id ? slot->id : name_add(arena, names, slot, spelling, hash);
}

Name name_from_bytes(Arena *arena, Names *names, const char *text, size_t length)
{
    if (!length)
        return NO_NAME;
    char *padded = arena_allocate(arena, length + 8);
    memset(padded + length, 0, 8);
    return name_from_spelling(arena, names, (Spelling){memcpy(padded, text, length), (uint32_t)length});
}

const char *name_printable(Job *job, const Names *names, Name name)
{
    Spelling spelling = name_spelling(names, name);
    return job_printable(job, spelling.text, spelling.length);
}

bool spelling_is(Spelling spelling, const char *string)
{
    return strlen(string) == spelling.length && memcmp(spelling.text, string, spelling.length) == 0;
}

Name name_from_string(Arena *arena, Names *names, const char *string)
{
    return name_from_bytes(arena, names, string, strlen(string));
}
