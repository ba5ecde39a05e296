#include "text/reserved.h"

enum { EXPECTED_WORDS = 1024, LONGEST_WORD = 60 };

/* A stem, its vectors and its matrices. */
static void add_family(Arena *arena, Names *names, const char *stem, size_t length)
{
    char word[LONGEST_WORD + sizeof "4x4"];
    memcpy(word, stem, length);
    word[length + 1] = 'x';
    name_from_bytes(arena, names, word, length);
    for (word[length] = '1'; word[length] <= '4'; word[length]++) {
        name_from_bytes(arena, names, word, length + 1);
        for (word[length + 2] = '1'; word[length + 2] <= '4'; word[length + 2]++)
            name_from_bytes(arena, names, word, length + 3);
    }
}

static void add_words(Arena *arena, Names *names, const char *const *list)
{
    for (; list && *list; list++)
        for (const char *at = *list + strspn(*list, " "); *at; at += strspn(at, " ")) {
            size_t length = strcspn(at, " ");
            if (at[length - 1] == '#' && length <= LONGEST_WORD)
                add_family(arena, names, at, length - 1);
            else
                name_from_bytes(arena, names, at, length);
            at += length;
        }
}

const ReservedWords *index_reserved_words(Arena *arena, const WordLists *lists)
{
    ReservedWords *words = NEW(arena, ReservedWords, 1);
    *words = (ReservedWords){.names = names_new(arena, EXPECTED_WORDS), .prefixes = lists->prefixes};
    for (const char *const *prefix = lists->prefixes; prefix && *prefix; prefix++)
        words->prefix_starts[(uint8_t)(*prefix)[0] % 32] |= (*prefix)[1] ? BIT((uint8_t)(*prefix)[1] % 32) : UINT32_MAX;
    add_words(arena, &words->names, lists->keywords);
    words->keyword_count = words->names.spellings.count;
    add_words(arena, &words->names, lists->built_ins);
    return words;
}

static NOINLINE bool has_prefix(Spelling spelling, const char *const *prefixes)
{
    for (; *prefixes; prefixes++)
        if (spelling.length >= strlen(*prefixes) && memcmp(spelling.text, *prefixes, strlen(*prefixes)) == 0)
            return true;
    return false;
}

WordUse judge_reserved_word(const void *reserved, Spelling spelling)
{
    const ReservedWords *words = reserved;
    if (words->prefix_starts[(uint8_t)spelling.text[0] % 32] & BIT((uint8_t)spelling.text[1] % 32) &&
        has_prefix(spelling, words->prefixes))
        return WORD_HAS_RESERVED_PREFIX;
    Name word = name_find(&words->names, spelling, spelling_hash(&words->names, spelling))->id;
    return !word ? WORD_FREE : word < words->keyword_count ? WORD_FORBIDDEN : WORD_ONLY_FOR_MEMBERS;
}
