/* A builder that knows algebra, and that shares what it has built before instead of building it again.
 *
 *     Simplifier s = simplifier(&builder, scratch, expected_count);     one for each function
 *     Value sum = simplified(&s, OP_ADD, 0, TYPE_U32, 0, operands, 2);
 *
 * It can be mixed freely with the plain builder, but not with builder_rewind. */
#ifndef WEFT_PASS_SIMPLIFIER_H
#define WEFT_PASS_SIMPLIFIER_H

#include "ir/builder.h"

typedef struct Available {
    Value value, block;
} Available;

typedef struct Simplifier {
    Builder *b;
    Arena *arena;
    HashIndex index;
    ARRAY(Available) available;
    uint32_t scanned, last_effect; /* Places in the code: how far it has been searched for effects, and the last. */
    uint32_t depth;                /* Of rules that are building their own operands. */
} Simplifier;

static inline Simplifier simplifier(Builder *b, Arena *arena, uint32_t expected_count)
{
    Simplifier s = {.b = b, .arena = arena, .index = hash_index_new(arena, expected_count)};
    array_reserve(arena, &s.available, expected_count);
    return s;
}

/* simplifier.c. Like `build`, for any instruction that is not part of a control instruction's structure. */
Value simplified(Simplifier *s, Op op, uint32_t flags, Type type, uint32_t immediate, const Value *operands,
                 uint32_t count);
/* For the commonest shapes. The first two have their first operand's type, and so are not for comparisons. */
Value simplified_unary(Simplifier *s, Op op, Value operand);
Value simplified_binary(Simplifier *s, Op op, Value left, Value right);
Value simplified_select(Simplifier *s, Value condition, Value if_true, Value if_false);
Value simplified_extract(Simplifier *s, Value composite, uint32_t index);
/* Whether each access through the pointer must be made. */
bool is_volatile_pointer(const Module *module, const Function *function, Value pointer);

/* The rules. Each gives a simpler value for a pure operation, or NO_VALUE. */
Value simplify_arithmetic(Simplifier *s, const Inst *inst); /* algebra.c */
Value simplify_composite(Simplifier *s, const Inst *inst);  /* algebra_composite.c */

#endif
