/* The identities of putting composites together and taking them apart. */
#include "pass/simplifier.h"

enum { MOST_INSERTS_PASSED = 16, MOST_PARTS_SPELLED = 4 };

static uint32_t part_count(const Builder *b, Type type)
{
    return type_info(b->module, type)->count;
}

static uint32_t swizzled_lane(const Inst *swizzle, uint32_t lane)
{
    return swizzle->immediate >> 2 * lane & 3;
}

static Value part_of_construct(Simplifier *s, const Inst *construct, uint32_t index)
{
    const Value *part = inst_operands(construct);
    if (construct->count == part_count(s->b, construct->type))
        return part[index];
    for (; index >= type_lanes(type_of(s->b, *part)); part++)
        index -= type_lanes(type_of(s->b, *part));
    return type_is_scalar(type_of(s->b, *part)) ? *part : simplified_extract(s, *part, index);
}

static Value simplify_extract(Simplifier *s, const Inst *inst)
{
    Value whole = inst->few[0];
    const Inst *source = inst_of(s->b, whole);
    for (uint32_t passed = 0; source->op == OP_INSERT && passed < MOST_INSERTS_PASSED; passed++) {
        if (source->immediate == inst->immediate)
            return source->few[1];
        whole = source->few[0];
        source = inst_of(s->b, whole);
    }
    switch (source->op) {
    case OP_UNDEF: return undef_value(s->b->module, inst->type);
    case OP_SPLAT: return source->few[0];
    case OP_SWIZZLE: return simplified_extract(s, source->few[0], swizzled_lane(source, inst->immediate));
    case OP_CONSTRUCT: return part_of_construct(s, source, inst->immediate);
    default: return whole == inst->few[0] ? NO_VALUE : simplified_extract(s, whole, inst->immediate);
    }
}

/* Whether its parts can be had for nothing. */
static bool is_spelled_out(const Builder *b, Value value)
{
    const Inst *inst = inst_of(b, value);
    uint32_t count = part_count(b, inst->type);
    return count <= MOST_PARTS_SPELLED &&
           (inst->op <= OP_UNDEF || inst->op == OP_SPLAT || (inst->op == OP_CONSTRUCT && inst->count == count));
}

static Value simplify_insert(Simplifier *s, const Inst *inst)
{
    const Inst *part = inst_of(s->b, inst->few[1]);
    if (part->op == OP_EXTRACT && part->few[0] == inst->few[0] && part->immediate == inst->immediate)
        return inst->few[0];
    if (!is_spelled_out(s->b, inst->few[0]))
        return NO_VALUE;
    Value parts[MOST_PARTS_SPELLED];
    uint32_t count = part_count(s->b, inst->type);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = i == inst->immediate ? inst->few[1] : simplified_extract(s, inst->few[0], i);
    return simplified(s, OP_CONSTRUCT, 0, inst->type, 0, parts, count);
}

static Value simplify_swizzle(Simplifier *s, const Inst *inst)
{
    Inst source = *inst_of(s->b, inst->few[0]);
    uint32_t lanes = type_lanes(inst->type), pattern = 0;
    if (source.type == inst->type && inst->immediate == (SWIZZLE_IDENTITY & low_bits(2 * lanes)))
        return inst->few[0];
    if (source.op == OP_SWIZZLE) {
        for (uint32_t i = 0; i < lanes; i++)
            pattern |= swizzled_lane(&source, swizzled_lane(inst, i)) << 2 * i;
        return simplified(s, OP_SWIZZLE, 0, inst->type, pattern, source.few, 1);
    }
    if (!is_spelled_out(s->b, inst->few[0]))
        return NO_VALUE;
    Value parts[4];
    for (uint32_t i = 0; i < lanes; i++)
        parts[i] = simplified_extract(s, inst->few[0], swizzled_lane(inst, i));
    return simplified(s, OP_CONSTRUCT, 0, inst->type, 0, parts, lanes);
}

static Value simplify_construct(Simplifier *s, const Inst *inst)
{
    Builder *b = s->b;
    const Value *parts = inst_operands(inst);
    if (inst->count != part_count(b, inst->type))
        return NO_VALUE;
    const Inst *first = inst_of(b, parts[0]);
    Value source = first->op == OP_EXTRACT ? first->few[0] : NO_VALUE;
    bool are_equal = true, are_in_order = true;
    uint32_t pattern = 0;
    for (uint32_t i = 0; i < inst->count; i++) {
        const Inst *part = inst_of(b, parts[i]);
        source = part->op == OP_EXTRACT && part->few[0] == source ? source : NO_VALUE;
        are_equal &= parts[i] == parts[0];
        are_in_order &= part->immediate == i;
        pattern |= (part->immediate & 3) << 2 * (i & 3);
    }
    if (source && are_in_order && type_of(b, source) == inst->type)
        return source;
    if (!type_is_vector(inst->type))
        return NO_VALUE;
    if (source && type_is_vector(type_of(b, source)) && !is_spelled_out(b, source))
        return simplified(s, OP_SWIZZLE, 0, inst->type, pattern, &source, 1);
    return are_equal ? simplified(s, OP_SPLAT, 0, inst->type, 0, parts, 1) : NO_VALUE;
}

Value simplify_composite(Simplifier *s, const Inst *inst)
{
    Module *module = s->b->module;
    switch (inst->op) {
    case OP_CONSTRUCT: return simplify_construct(s, inst);
    case OP_EXTRACT: return simplify_extract(s, inst);
    case OP_INSERT: return simplify_insert(s, inst);
    case OP_SWIZZLE: return simplify_swizzle(s, inst);
    case OP_SPLAT: return inst_of(s->b, inst->few[0])->op == OP_UNDEF ? undef_value(module, inst->type) : NO_VALUE;
    default: {
        uint64_t index = is_constant(module, inst->few[1]) ? constant_lane(module, inst->few[1], 0) : UINT64_MAX;
        bool is_inside = index < part_count(s->b, type_of(s->b, inst->few[0]));
        return is_inside ? simplified_extract(s, inst->few[0], (uint32_t)index) : NO_VALUE;
    }
    }
}
