/* Shares common subexpressions. A value can be shared for as long as its block is open. */
#include "pass/simplifier.h"

enum { MOST_RULE_DEPTH = 16 };

typedef enum Sharing { SHARE_NEVER, SHARE_UNTIL_EFFECT, SHARE_IN_SCOPE } Sharing;

typedef struct Key {
    const Simplifier *s;
    const Inst *inst;
} Key;

bool is_volatile_pointer(const Module *module, const Function *function, Value pointer)
{
    Value root = pointer_root(function, pointer);
    const Global *global = value_global(module, root);
    if (global)
        return global->flags & (GLOBAL_VOLATILE | GLOBAL_COHERENT) || global->varying.builtin == BUILTIN_IS_HELPER;
    return value_inst(module, function, root)->flags & INST_VOLATILE;
}

static Sharing sharing_of(const Builder *b, const Inst *inst)
{
    if (inst->op == OP_LOAD) {
        const TypeInfo *pointer = type_info(b->module, type_of(b, inst->few[0]));
        if (pointer->access != ACCESS_READ || is_volatile_pointer(b->module, b->function, inst->few[0]))
            return SHARE_NEVER;
        /* The memory behind a read-only storage buffer may be written through another binding. */
        return space_is_read_only(pointer->space) ? SHARE_IN_SCOPE : SHARE_UNTIL_EFFECT;
    }
    if (op_has(inst->op, OP_READS | OP_WRITES | OP_TERMINATOR))
        return SHARE_NEVER;
    return op_has(inst->op, OP_COLLECTIVE) ? SHARE_UNTIL_EFFECT : SHARE_IN_SCOPE;
}

/* The last write, or edge of a construct. */
static uint32_t last_effect(Simplifier *s)
{
    const Insts *code = &s->b->function->code;
    for (; s->scanned < code->count; s->scanned++)
        if (code->items[s->scanned].op <= OP_END || op_has(code->items[s->scanned].op, OP_WRITES))
            s->last_effect = s->scanned;
    return s->last_effect;
}

static bool matches(const void *key, uint32_t id)
{
    const Simplifier *s = ((const Key *)key)->s;
    const Inst *a = ((const Key *)key)->inst, *b = &s->b->function->code.items[s->available.items[id - 1].value];
    if (a->op != b->op || a->flags != b->flags || a->count != b->count || a->type != b->type ||
        a->immediate != b->immediate)
        return false;
    return a->count <= INLINE_OPERANDS ? a->bits == b->bits : memcmp(a->many, b->many, a->count * sizeof(Value)) == 0;
}

static Value emit_inst(Builder *b, const Inst *inst)
{
    return emit(b, inst->op, inst->flags, inst->type, inst->immediate, inst_operands(inst), inst->count);
}

static Value share(Simplifier *s, const Inst *inst, Sharing sharing)
{
    Builder *b = s->b;
    uint64_t state = b->module->seed + ((uint64_t)inst->op << 56 | (uint64_t)inst->type << 32 | inst->immediate);
    uint32_t hash = inst->count <= INLINE_OPERANDS ? hash_finish(hash_mix(hash_mix(state, 0), inst->bits))
                                                   : hash_words(hash_mix(state, 0), inst->many, inst->count);
    HashSlot *slot = hash_index_find(&s->index, hash, matches, &(Key){s, inst});
    Available *known = slot->id ? &s->available.items[slot->id - 1] : NULL;
    /* A block's marker points to nothing until the block is closed. */
    if (known && !b->function->code.items[known->block].immediate &&
        (sharing == SHARE_IN_SCOPE || known->value > last_effect(s)))
        return known->value;
    if (!known) {
        known = array_add(s->arena, &s->available);
        hash_index_fill(s->arena, &s->index, slot, hash, s->available.count);
    }
    *known = (Available){emit_inst(b, inst), b->open.count ? array_last(&b->open)->block : NO_VALUE};
    return known->value;
}

/* Constants go last. A float's operands stay as they are, for they decide which NaN comes out. */
static void order_operands(const Builder *b, Inst *inst)
{
    Op op = inst->op;
    bool commutes = op == OP_ADD || op == OP_MUL || (op >= OP_AND && op <= OP_XOR) || op == OP_EQ || op == OP_NE;
    /* The first of two conditions is the guard of the second, which pass/demand.c relies on. */
    if (inst->type == TYPE_BOOL && (op == OP_AND || op == OP_OR) && !is_constant(b->module, inst->few[0]))
        return;
    if (commutes && type_in(inst->type, CLASS_BITS) &&
        (value_is_module(inst->few[0]) == value_is_module(inst->few[1]) ? inst->few[0] > inst->few[1]
                                                                        : value_is_module(inst->few[0])) &&
        !is_constant(b->module, inst->few[1]))
        memcpy(inst->few, (Value[]){inst->few[1], inst->few[0]}, sizeof inst->few);
}

static Value apply_rules(Simplifier *s, Inst *inst)
{
    if (s->depth == MOST_RULE_DEPTH)
        return NO_VALUE;
    order_operands(s->b, inst);
    s->depth++;
    Value value = inst->op <= OP_SWIZZLE ? simplify_composite(s, inst) : simplify_arithmetic(s, inst);
    s->depth--;
    return value;
}

Value simplified(Simplifier *s, Op op, uint32_t flags, Type type, uint32_t immediate, const Value *operands,
                 uint32_t count)
{
    Builder *b = s->b;
    Inst inst = {(uint8_t)op, (uint8_t)flags, (uint16_t)count, type, immediate, NOWHERE, {{0}}};
    if (count > INLINE_OPERANDS)
        inst.many = operands;
    for (uint32_t i = 0; count <= INLINE_OPERANDS && i < count; i++)
        inst.few[i] = operands[i];
    if (!op_has(op, OP_PURE)) {
        Sharing sharing = sharing_of(b, &inst);
        return sharing ? share(s, &inst, sharing) : emit_inst(b, &inst);
    }
    if (are_constant(b->module, operands, count))
        return build(b, op, flags, type, immediate, operands, count);
    Value simpler = apply_rules(s, &inst);
    return simpler ? simpler : share(s, &inst, SHARE_IN_SCOPE);
}

Value simplified_unary(Simplifier *s, Op op, Value operand)
{
    return simplified(s, op, 0, type_of(s->b, operand), 0, &operand, 1);
}

Value simplified_binary(Simplifier *s, Op op, Value left, Value right)
{
    return simplified(s, op, 0, type_of(s->b, left), 0, (Value[]){left, right}, 2);
}

Value simplified_select(Simplifier *s, Value condition, Value if_true, Value if_false)
{
    return simplified(s, OP_SELECT, 0, type_of(s->b, if_true), 0, (Value[]){if_false, if_true, condition}, 3);
}

Value simplified_extract(Simplifier *s, Value composite, uint32_t index)
{
    return simplified(s, OP_EXTRACT, 0, type_part(s->b->module, type_of(s->b, composite), index), index, &composite, 1);
}
