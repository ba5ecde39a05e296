/* Boolean formulas over numbered atoms, as reduced ordered decision diagrams: equal formulas have equal indices.
 *
 * The highest atom is tested first, so that adding a new condition to an old formula takes one node. All work counts
 * against a budget. Once that is spent the answers mean nothing, and the caller must drop what it has found. */
#ifndef WEFT_PASS_LOGIC_H
#define WEFT_PASS_LOGIC_H

#include "base/hash.h"

typedef uint32_t Formula;
enum { NEVER, ALWAYS };

typedef struct Decision {
    uint32_t atom; /* 0 in NEVER and ALWAYS. */
    Formula otherwise, then;
    uint32_t height;
    Formula next; /* In its bucket. */
} Decision;

typedef struct Remembered {
    uint32_t key[3];
    Formula answer;
} Remembered;

typedef struct Logic {
    Arena *arena;
    ARRAY(Decision) decisions;
    Formula *buckets;
    Remembered *memo;
    uint32_t bucket_mask, memo_mask;
    uint32_t mapping; /* Counts the calls of logic_map. */
    int64_t budget;
} Logic;

/* `size` is about how many atoms there will be. */
Logic logic_new(Arena *arena, uint32_t size, int64_t budget);
Formula logic_atom(Logic *l, uint32_t atom);
Formula logic_if(Logic *l, Formula condition, Formula then, Formula otherwise);
/* Holds when `formula` does for some values of the atoms above `last`. */
Formula logic_forget_after(Logic *l, Formula formula, uint32_t last);

enum { ATOM_KEPT = -1, ATOM_FORGOTTEN = -2 };
/* Replaces all the atoms from `least` on at once. `replace` gives a formula for each, or one of the two above. */
Formula logic_map(Logic *l, Formula formula, uint32_t least, int64_t (*replace)(void *user, uint32_t atom), void *user);

static inline Formula logic_not(Logic *l, Formula a)
{
    return logic_if(l, a, NEVER, ALWAYS);
}

static inline Formula logic_and(Logic *l, Formula a, Formula b)
{
    return logic_if(l, a, b, NEVER);
}

static inline Formula logic_or(Logic *l, Formula a, Formula b)
{
    return logic_if(l, a, ALWAYS, b);
}

static inline Formula logic_differ(Logic *l, Formula a, Formula b)
{
    return a == b ? NEVER : logic_if(l, a, logic_not(l, b), b);
}

static inline bool logic_implies(Logic *l, Formula a, Formula b)
{
    return logic_if(l, a, b, ALWAYS) == ALWAYS;
}

static inline bool logic_excludes(Logic *l, Formula a, Formula b)
{
    return logic_and(l, a, b) == NEVER;
}

static inline uint32_t logic_height(const Logic *l, Formula a)
{
    return l->decisions.items[a].height;
}

static inline bool logic_is_spent(const Logic *l)
{
    return l->budget < 0;
}

#endif
