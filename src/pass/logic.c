#include "pass/logic.h"

/* Recursion is no deeper than the formulas are high, all told. */
enum { MOST_HEIGHT = 400, MOST_MEMO_BITS = 12 };
/* An atom's decisions lie in a few hundred buckets near its own, so that a walk over long code stays in the cache. */
enum { BUCKETS_PER_ATOM = 4, BUCKET_SPREAD = 512, LINKS_PER_STEP = 16 };
/* In place of an operand, in the memo's keys. */
enum { KEY_FORGET = INT32_MAX, KEY_MAP = KEY_FORGET - 1 };

Logic logic_new(Arena *arena, uint32_t size, int64_t budget)
{
    Logic l = {.arena = arena, .budget = budget};
    l.bucket_mask = BIT(bit_length(BUCKETS_PER_ATOM * size | (BUCKET_SPREAD - 1))) - 1;
    l.buckets = NEW_ZEROED(arena, Formula, l.bucket_mask + 1);
    l.memo_mask = BIT(min_u32(bit_length(size | 128), MOST_MEMO_BITS)) - 1;
    l.memo = NEW_ZEROED(arena, Remembered, l.memo_mask + 1);
    for (uint32_t i = NEVER; i <= ALWAYS; i++)
        *array_add(arena, &l.decisions) = (Decision){0, i, i, 0, NEVER};
    return l;
}

/* It has no seed, since a collision costs budget, and that decides the output. */
static uint32_t hash_of(uint32_t a, uint32_t b, uint32_t c)
{
    return hash_finish(((uint64_t)a << 42) + ((uint64_t)b << 21) + c);
}

static Formula decide(Logic *l, uint32_t atom, Formula then, Formula otherwise)
{
    if (then == otherwise)
        return then;
    uint32_t height = 1 + max_u32(logic_height(l, then), logic_height(l, otherwise));
    if (height > MOST_HEIGHT)
        l->budget = -1;
    if (logic_is_spent(l))
        return ALWAYS;
    Formula *bucket =
        &l->buckets[(BUCKETS_PER_ATOM * atom + hash_of(0, then, otherwise) % BUCKET_SPREAD) & l->bucket_mask];
    for (uint32_t known = *bucket, links = 1; known; known = l->decisions.items[known].next) {
        const Decision *decision = &l->decisions.items[known];
        if (decision->atom == atom && decision->then == then && decision->otherwise == otherwise)
            return known;
        l->budget -= links++ % LINKS_PER_STEP == 0;
    }
    *array_add(l->arena, &l->decisions) = (Decision){atom, otherwise, then, height, *bucket};
    return *bucket = l->decisions.count - 1;
}

Formula logic_atom(Logic *l, uint32_t atom)
{
    return decide(l, atom, ALWAYS, NEVER);
}

static Remembered *recall(const Logic *l, uint32_t a, uint32_t b, uint32_t c, bool *is_found)
{
    Remembered *slot = &l->memo[hash_of(a, b, c) & l->memo_mask];
    *is_found = slot->key[0] == a && slot->key[1] == b && slot->key[2] == c;
    return slot;
}

static Formula remember(Remembered *slot, uint32_t a, uint32_t b, uint32_t c, Formula answer)
{
    *slot = (Remembered){{a, b, c}, answer};
    return answer;
}

static Formula given(const Logic *l, Formula formula, uint32_t atom, bool truth)
{
    const Decision *decision = &l->decisions.items[formula];
    return decision->atom != atom ? formula : truth ? decision->then : decision->otherwise;
}

Formula logic_if(Logic *l, Formula condition, Formula then, Formula otherwise)
{
    if (condition <= ALWAYS)
        return condition ? then : otherwise;
    then = then == condition ? ALWAYS : then;
    otherwise = otherwise == condition ? NEVER : otherwise;
    if (then == otherwise || (then == ALWAYS && otherwise == NEVER))
        return then == otherwise ? then : condition;
    bool is_found;
    Remembered *slot = recall(l, condition, then, otherwise, &is_found);
    if (is_found || --l->budget < 0)
        return is_found ? slot->answer : ALWAYS;
    const Decision *all = l->decisions.items;
    uint32_t atom = max_u32(all[condition].atom, max_u32(all[then].atom, all[otherwise].atom));
    Formula sides[2];
    for (uint32_t side = 0; side < 2; side++)
        sides[side] =
            logic_if(l, given(l, condition, atom, side), given(l, then, atom, side), given(l, otherwise, atom, side));
    return remember(slot, condition, then, otherwise, decide(l, atom, sides[1], sides[0]));
}

Formula logic_forget_after(Logic *l, Formula formula, uint32_t last)
{
    Decision top = l->decisions.items[formula];
    if (top.atom <= last)
        return formula;
    bool is_found;
    Remembered *slot = recall(l, formula, last, KEY_FORGET, &is_found);
    if (is_found || --l->budget < 0)
        return is_found ? slot->answer : ALWAYS;
    Formula then = logic_forget_after(l, top.then, last);
    Formula either = then == ALWAYS ? ALWAYS : logic_or(l, then, logic_forget_after(l, top.otherwise, last));
    return remember(slot, formula, last, KEY_FORGET, either);
}

typedef struct Mapping {
    uint32_t number, least;
    int64_t (*replace)(void *user, uint32_t atom);
    void *user;
} Mapping;

static Formula map_formula(Logic *l, Formula formula, const Mapping *mapping)
{
    Decision top = l->decisions.items[formula];
    if (formula <= ALWAYS || top.atom < mapping->least)
        return formula;
    bool is_found;
    Remembered *slot = recall(l, formula, mapping->number, KEY_MAP, &is_found);
    if (is_found || --l->budget < 0)
        return is_found ? slot->answer : ALWAYS;
    Formula then = map_formula(l, top.then, mapping), otherwise = map_formula(l, top.otherwise, mapping);
    int64_t other = mapping->replace(mapping->user, top.atom);
    Formula test = other == ATOM_KEPT ? logic_atom(l, top.atom) : other == ATOM_FORGOTTEN ? then : (Formula)other;
    return remember(slot, formula, mapping->number, KEY_MAP, logic_if(l, test, then, otherwise));
}

Formula logic_map(Logic *l, Formula formula, uint32_t least, int64_t (*replace)(void *user, uint32_t atom), void *user)
{
    return map_formula(l, formula, &(Mapping){++l->mapping, least, replace, user});
}
