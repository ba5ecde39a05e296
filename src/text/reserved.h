/* The words that a language with C's syntax keeps for itself. */
#ifndef WEFT_TEXT_RESERVED_H
#define WEFT_TEXT_RESERVED_H

#include "text/namer.h"

/* Each list is strings of words between spaces, and ends with NULL. `float#` stands for float, float1 to float4, and
 * float1x1 to float4x4. */
typedef struct WordLists {
    const char *const *keywords;  /* And macros: nothing may have such a name. */
    const char *const *built_ins; /* Only a struct's member may. */
    const char *const *prefixes;  /* One to a string. No name may start with one. */
} WordLists;

typedef struct ReservedWords {
    Names names;
    uint32_t keyword_count;
    const char *const *prefixes;
    uint32_t prefix_starts[32]; /* By the low bits of a prefix's first byte, a bit for those of its second. */
} ReservedWords;

/* A context does this once for each language. */
const ReservedWords *index_reserved_words(Arena *arena, const WordLists *lists);
/* For a Namer. */
WordUse judge_reserved_word(const void *reserved, Spelling spelling);

#endif
