/* Gives edge cases WGSL's results on targets that leave them undefined.
 *
 *     %q = div.defined %a, %b    =>    %bad = eq %b, 0
 *                                      %q   = div %a, (select %b, 1, %bad)
 */
#include "ir/fold.h"
#include "pass/lower.h"
#include "pass/split.h"

static bool has_lane(const Module *module, Value constant, int64_t wanted)
{
    for (uint32_t lane = 0; lane < type_lanes(module_inst(module, constant)->type); lane++)
        if (constant_lane_integer(module, constant, lane) == wanted)
            return true;
    return false;
}

static Value guard_divisor(Builder *b, Value dividend, Value divisor)
{
    Module *module = b->module;
    Type type = type_of(b, divisor);
    if (is_constant(module, divisor) && !has_lane(module, divisor, 0) && !has_lane(module, divisor, -1))
        return divisor;
    Value bad = build_with(b, OP_EQ, divisor, 0);
    if (type_in(type, CLASS_SINT)) { /* The lowest integer divided by -1 traps on some CPUs that run shaders. */
        Value is_lowest =
            build_binary(b, OP_EQ, dividend, constant_bits(module, type, (uint64_t)1 << (type_width(type) - 1)));
        Value overflows = build_binary(b, OP_AND, is_lowest, build_with(b, OP_EQ, divisor, -1));
        bad = build_binary(b, OP_OR, bad, overflows);
    }
    return build_select(b, bad, constant_integer(module, type, 1), divisor);
}

/* `range` is an offset and a count. */
static void guard_bit_range(Builder *b, Value range[2], uint32_t width)
{
    range[0] = build_with(b, OP_MIN, range[0], width);
    range[1] = build_binary(b, OP_MIN, range[1], build_binary(b, OP_SUB, constant_u32(b->module, width), range[0]));
}

static Value build_float_clamp(Builder *b, Value value, double lowest, double highest)
{
    Type type = type_of(b, value);
    Value low = constant_float(b->module, type, lowest);
    return build_ternary(b, OP_CLAMP, value, low, constant_float(b->module, type, highest));
}

static Value guard_conversion(Builder *b, Value value, Type to)
{
    double lowest, highest;
    conversion_range(type_of(b, value), to, &lowest, &highest);
    return build_float_clamp(b, value, lowest, highest);
}

/* Whether both are constants, and every lane of them compares so. */
static bool is_always(Module *module, Op comparison, const Value pair[2])
{
    if (!are_constant(module, pair, 2))
        return false;
    Fault fault;
    Type type = type_with_scalar(module_inst(module, pair[0])->type, TYPE_BOOL);
    return fold(module, comparison, type, 0, pair, 2, &fault) == constant_bits(module, type, 1);
}

static Value build_smoothstep(Builder *b, const Value *operands)
{
    Value along = build_binary(b, OP_SUB, operands[2], operands[0]);
    Value t =
        build_float_clamp(b, build_binary(b, OP_DIV, along, build_binary(b, OP_SUB, operands[1], operands[0])), 0, 1);
    Value slope = build_with(b, OP_ADD, build_with(b, OP_MUL, t, -2), 3);
    return build_binary(b, OP_MUL, build_binary(b, OP_MUL, t, t), slope);
}

/* WGSL rounds a tie up, and hardware takes it to even. Of the exact ties, only that of -0.5 tells the two apart. */
static Value guard_snorm_tie(Builder *b, Value value)
{
    Type type = type_of(b, value);
    Value is_tie = build_binary(b, OP_EQ, value, constant_float(b->module, type, -0.5));
    return build_select(b, is_tie, constant_float(b->module, type, -0.49999), value);
}

static Value build_query(Builder *b, Op op, Value image, Value level, uint32_t lanes)
{
    return build_image(b, op, 0, type_vector(TYPE_U32, lanes), &(ImageOperands){image, .role[ROLE_LEVEL] = level});
}

/* Each of these roles is an index below what a query gives. The level comes first, as the size depends on it. */
static const struct {
    ImageRole role;
    Op query;
} image_indices[] = {{ROLE_LEVEL, OP_IMAGE_LEVELS},
                     {ROLE_COORDINATE, OP_IMAGE_SIZE},
                     {ROLE_LAYER, OP_IMAGE_LAYERS},
                     {ROLE_SAMPLE, OP_IMAGE_SAMPLES}};

/* A read takes the nearest texel. A write outside the image is skipped. */
static void guard_image(Rewriter *w)
{
    Builder *b = &w->b;
    ImageOperands operands = image_operands(&w->inst);
    Value inside = NO_VALUE;
    for (uint32_t i = 0; i < COUNT_OF(image_indices); i++) {
        Value *index = &operands.role[image_indices[i].role];
        if (!*index || is_zero_constant(w->module, *index))
            continue;
        Type type = type_with_scalar(type_of(b, *index), TYPE_U32);
        Value level = image_indices[i].query == OP_IMAGE_SIZE ? operands.role[ROLE_LEVEL] : NO_VALUE;
        Value limit = build_query(b, image_indices[i].query, operands.image, level, type_lanes(type));
        Value unsigned_index = build_convert(b, type, *index);
        if (w->inst.op != OP_IMAGE_STORE) {
            *index = build_binary(b, OP_MIN, unsigned_index, build_with(b, OP_SUB, limit, 1));
            continue;
        }
        Value below = build_binary(b, OP_LT, unsigned_index, limit);
        below = type_is_vector(type) ? build_unary(b, OP_ALL, below) : below;
        inside = inside ? build_binary(b, OP_AND, inside, below) : below;
    }
    if (inside)
        build_if(b, inside);
    rewrite_as(w, build_image(b, w->inst.op, w->inst.flags, w->inst.type, &operands));
    if (inside)
        build_end_if(b);
}

static Value guard_index(Builder *b, Value base, Value index, bool is_pointer)
{
    Type indexed = is_pointer ? pointee_of(b, base) : type_of(b, base);
    /* Every array has a first element. */
    if (type_kind(b->module, indexed) == KIND_STRUCT || is_zero_constant(b->module, index))
        return index;
    Type type = type_of(b, index);
    if (type_width(type) == 64) /* Its low word alone could be in bounds. */
        index = build_with(b, OP_MIN, build_bitcast(b, type_unsigned(type), index), UINT32_MAX);
    return build_clamped_index(b, index, build_length(b, indexed, base));
}

static bool guard_memory(Rewriter *w, Value *operands)
{
    if (!w->module->checks_bounds)
        return false;
    if (w->inst.op != OP_ACCESS && w->inst.op != OP_INDEX) {
        guard_image(w);
        return true;
    }
    operands[1] = guard_index(&w->b, operands[0], operands[1], w->inst.op == OP_ACCESS);
    return false;
}

bool guard_instruction(Rewriter *w)
{
    Builder *b = &w->b;
    Value *operands = rewrite_operands(w);
    Type type = w->inst.type;
    switch (w->inst.op) {
    case OP_DIV:
    case OP_REM:
        if (type_in(type, CLASS_INTEGER))
            operands[1] = guard_divisor(b, operands[0], operands[1]);
        return false;
    case OP_SHL:
    case OP_SHR: operands[1] = build_with(b, OP_AND, operands[1], type_width(type) - 1); return false;
    case OP_EXTRACT_BITS:
    case OP_INSERT_BITS: guard_bit_range(b, operands + w->inst.count - 2, type_width(type)); return false;
    case OP_CONVERT:
        if (type_in(type_of(b, operands[0]), CLASS_FLOAT) && type_in(type, CLASS_INTEGER))
            operands[0] = guard_conversion(b, operands[0], type);
        return false;
    case OP_CLAMP:
        if (is_always(w->module, OP_LE, operands + 1))
            return false;
        rewrite_as(w, build_binary(b, OP_MIN, build_binary(b, OP_MAX, operands[0], operands[1]), operands[2]));
        return true;
    case OP_SMOOTHSTEP:
        if (is_always(w->module, OP_LT, operands))
            return false;
        rewrite_as(w, build_smoothstep(b, operands));
        return true;
    case OP_SAMPLE: {
        ImageOperands sample = image_operands(&w->inst);
        if (!sample.role[ROLE_BIAS])
            return false;
        sample.role[ROLE_BIAS] = build_float_clamp(b, sample.role[ROLE_BIAS], -16, 15.99);
        rewrite_as(w, build_image(b, OP_SAMPLE, w->inst.flags, type, &sample));
        return true;
    }
    case OP_PACK_SNORM8:
    case OP_PACK_SNORM16: operands[0] = guard_snorm_tie(b, operands[0]); return false;
    case OP_VIEW: return false;
    default: return guard_memory(w, operands);
    }
}
