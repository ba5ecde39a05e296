/* Builds the operations that GLSL lacks, as part of lower_instructions. */
#include "glsl/writer.h"
#include "pass/images.h"

enum { LONGEST_LISTED_ZEROS = 256 };

bool is_long_zero(const Module *module, Value value)
{
    const Inst *inst = value_is_module(value) ? module_inst(module, value) : NULL;
    return inst && inst->op == OP_ZERO && type_info(module, inst->type)->size > LONGEST_LISTED_ZEROS;
}

/* An array of builtins may have another type in GLSL, and one with an element for each vertex has no known length. */
static bool is_copied_by_parts(const Builder *b, Value pointer)
{
    if (!is_stage_space(space_of(b, pointer)))
        return false;
    const Global *global = value_global(b->module, pointer_root(b->function, pointer));
    return global->varying.builtin || glsl_is_per_vertex(b->module, global) || profile_of(b->module)->version.is_es;
}

static bool has_variable_index(const Builder *b, Value pointer)
{
    const Inst *step = inst_of(b, pointer);
    return step->op == OP_ACCESS && (!is_constant(b->module, step->few[1]) || has_variable_index(b, step->few[0]));
}

/* Only constants may index a color in ES, or a vertex's distances, which GLSL gives no length. Gives what a pointer
 * leads into, if it is one of those and breaks the rule. */
static Value wrongly_indexed(const Builder *b, Value pointer)
{
    const Profile *profile = profile_of(b->module);
    Space space = space_of(b, pointer);
    if (!is_stage_space(space))
        return NO_VALUE;
    const Global *global = value_global(b->module, pointer_root(b->function, pointer));
    Builtin builtin = global->varying.builtin;
    if (profile->version.is_es && profile->stage == STAGE_FRAGMENT && space == SPACE_OUTPUT && !builtin)
        /* A whole array would otherwise be copied in a loop. */
        return has_variable_index(b, pointer) || !type_is_basic(pointee_of(b, pointer)) ? global->value : NO_VALUE;
    const Inst *step = inst_of(b, pointer);
    bool is_distance = builtin >= BUILTIN_CLIP_DISTANCES && glsl_is_per_vertex(b->module, global) &&
                       step->op == OP_ACCESS && step->few[0] != global->value;
    return is_distance && !is_constant(b->module, step->few[1]) ? step->few[0] : NO_VALUE;
}

static Value build_same_part(Builder *b, Value pointer, Value whole, Value copy)
{
    Inst step = *inst_of(b, pointer);
    return pointer == whole ? copy : build_access(b, build_same_part(b, step.few[0], whole, copy), step.few[1], 0);
}

static void copy_unrolled(Builder *b, Value to, Value from)
{
    TypeInfo info = *type_info(b->module, pointee_of(b, to));
    builder_check_budget(b);
    if (info.kind != KIND_ARRAY)
        build_store(b, to, build_load(b, from));
    for (uint32_t i = 0; info.kind == KIND_ARRAY && i < info.count; i++) {
        Value element = build_member(b, to, i);
        copy_unrolled(b, element, build_member(b, from, i));
    }
}

/* Makes a load or a store in a copy of the whole. */
static void access_through_copy(Rewriter *w, Value whole)
{
    Builder *b = &w->b;
    Value copy = add_variable(b, NO_NAME, pointee_of(b, whole));
    copy_unrolled(b, copy, whole);
    Value part = build_same_part(b, w->inst.few[0], whole, copy);
    if (w->inst.op == OP_LOAD) {
        rewrite_as(w, build_load(b, part));
        return;
    }
    build_store(b, part, w->inst.few[1]);
    copy_unrolled(b, whole, copy);
}

static bool lower_copy(Rewriter *w)
{
    Builder *b = &w->b;
    Value pointer = w->inst.few[0];
    Value whole = wrongly_indexed(b, pointer);
    if (whole) {
        access_through_copy(w, whole);
        return true;
    }
    Type type = w->inst.op == OP_LOAD ? w->inst.type : type_of(b, w->inst.few[1]);
    if (type_is_basic(type) || type_kind(w->module, type) == KIND_MATRIX ||
        !(is_copied_by_parts(b, pointer) || is_long_zero(w->module, w->inst.few[1])))
        return false;
    Splitter splitter = buffer_splitter(b);
    split_copy(w, &splitter);
    return true;
}

/* One wide scalar from a vector of narrow ones, or the reverse. GLSL's functions for that take unsigned integers, but
 * for two that need no integers of another width. */
static Value build_repacking(Builder *b, Type type, Value value)
{
    Type from = type_of(b, value), wide = type_is_scalar(type) ? type : from,
         narrow = type_is_scalar(type) ? from : type;
    bool keeps_wide = wide == TYPE_F64 && type_width(narrow) == 32;
    bool keeps_narrow = narrow == type_vector(TYPE_F16, 2);
    wide = keeps_wide ? wide : type_unsigned(wide);
    narrow = keeps_narrow ? narrow : type_unsigned(narrow);
    value = build_bitcast(b, type_is_scalar(type) ? narrow : wide, value);
    value = emit(b, OP_BITCAST, 0, type_is_scalar(type) ? wide : narrow, 0, &value, 1);
    /* The builder would join this to the step before. */
    return type_of(b, value) == type ? value : emit(b, OP_BITCAST, 0, type, 0, &value, 1);
}

static Value lower_bitcast(Builder *b, Type type, Value value)
{
    uint32_t from = type_lanes(type_of(b, value)), to = type_lanes(type), count = min_u32(from, to);
    if (from == to)
        return NO_VALUE;
    Value parts[2];
    for (uint32_t i = 0; i < count; i++) {
        Value part = build_swizzle(b, value, SWIZZLE_IDENTITY >> 2 * i * from / count, from / count);
        parts[i] = build_repacking(b, type_vector(type, to / count), part);
    }
    return build_construct(b, type, parts, count);
}

/* Direct3D's reader asks this to keep a read in bounds, which the driver can be left to do. */
static bool is_bounds_check(const Rewriter *w)
{
    const Inst *next = &w->old->code.items[w->next];
    return w->module->has_registers && next->op == OP_LT && next->few[1] == w->at;
}

/* GLSL gives an array of shadows an offset only with gradients, and a cube or an array of them no level at all. */
static Op lower_comparison(Builder *b, Op op, const TypeInfo *image, Value *role)
{
    bool is_array = image->flags & IMAGE_ARRAYED, is_cube = image->dimension == DIM_CUBE;
    if (op == OP_GATHER ||
        !(is_cube || (is_array && (image->dimension == DIM_2D || profile_of(b->module)->version.is_es))))
        return op;
    bool is_first_level = is_zero_constant(b->module, role[ROLE_LEVEL]);
    if (is_first_level && !(is_array && is_cube)) {
        role[ROLE_DDX] = role[ROLE_DDY] = constant_zero(b->module, type_of(b, role[ROLE_COORDINATE]));
        role[ROLE_LEVEL] = NO_VALUE;
    } else if (op == OP_SAMPLE && role[ROLE_OFFSET] && !role[ROLE_BIAS]) {
        role[ROLE_DDX] = build_unary(b, OP_DPDX, role[ROLE_COORDINATE]);
        role[ROLE_DDY] = build_unary(b, OP_DPDY, role[ROLE_COORDINATE]);
        return OP_SAMPLE_LEVEL;
    } else if (role[ROLE_DDX] && is_array && is_cube) {
        fail_image_feature(b->module, "depth comparison with gradients on a cube array");
    } else if (role[ROLE_BIAS] && role[ROLE_MIN_LEVEL] && is_array) {
        fail_image_feature(b->module, "depth comparison on an array with both a bias and a minimum level");
    } else if (role[ROLE_LEVEL] || (role[ROLE_BIAS] && is_array)) {
        require(b->module, HAS(SHADOW_LEVEL));
    }
    return op;
}

static void lower_image_operands(Rewriter *w)
{
    Inst *inst = &w->inst;
    ImageOperands operands = image_operands(inst);
    TypeInfo image = *type_info(w->module, type_of(&w->b, operands.image));
    if (inst->op != OP_GATHER || is_absent(profile_of(w->module), HAS(SHADER_5)))
        lower_offset(w, inst->op, &operands);
    if (operands.role[ROLE_COMPARE])
        inst->op = (uint8_t)lower_comparison(&w->b, inst->op, &image, operands.role);
    if (inst->op == OP_SAMPLE_LEVEL) /* It may have been a `sample`. */
        inst->flags &= (uint8_t)~INST_DEFINED;
    set_image_operands(w, &operands);
}

/* The address of a part of what another address leads to. */
static Value build_address(Builder *b, Value pointer)
{
    Inst inst = *inst_of(b, pointer);
    if (inst.op == OP_TO_POINTER)
        return inst.few[0];
    Value base = build_address(b, inst.few[0]), offset;
    TypeInfo whole = *type_info(b->module, pointee_of(b, inst.few[0]));
    if (whole.kind == KIND_STRUCT)
        offset = constant_u32(b->module, whole.members[constant_lane(b->module, inst.few[1], 0)].offset);
    else
        offset = build_with(b, OP_MUL, build_convert(b, TYPE_U32, inst.few[1]), whole.stride);
    Value words[2] = {build_binary(b, OP_ADD, build_extract(b, base, 0), offset)};
    Value carry = build_convert(b, TYPE_U32, build_binary(b, OP_LT, words[0], offset));
    words[1] = build_binary(b, OP_ADD, build_extract(b, base, 1), carry);
    return build_construct(b, TYPE_ADDRESS, words, 2);
}

/* A switch takes only words. This is for its selector, and for each block's cases. */
static void widen_cases(Rewriter *w)
{
    for (uint32_t i = w->inst.op == OP_BLOCK; i < w->inst.count; i++) {
        Value *operand = &rewrite_operands(w)[i];
        uint32_t width = type_width(type_of(&w->b, *operand));
        if (width == 64)
            job_fail(w->module->job, WEFT_UNSUPPORTED, w->inst.offset,
                     "GLSL cannot express a switch on a 64-bit integer");
        *operand = width == 32 ? *operand : build_convert(&w->b, TYPE_I32, *operand);
    }
}

/* glslang crashes as it folds a reference to a constant address. */
static Value hide_constant_address(Builder *b, Value address)
{
    if (!value_is_module(address))
        return address;
    Value variable = add_variable(b, module_intern(b->module, "address"), type_of(b, address));
    build_store(b, variable, address);
    return build_load(b, variable);
}

static Value lowered_value(Rewriter *w)
{
    Builder *b = &w->b;
    Inst *inst = &w->inst;
    switch (inst->op) {
    case OP_SWITCH:
    case OP_BLOCK: widen_cases(w); return NO_VALUE;
    case OP_BITCAST: return lower_bitcast(b, inst->type, inst->few[0]);
    case OP_ABS: return type_in(inst->type, CLASS_UINT) ? inst->few[0] : NO_VALUE;
    case OP_RESIDENCY: repeat_read(w); return NO_VALUE;
    case OP_TO_POINTER: inst->few[0] = hide_constant_address(b, inst->few[0]); return NO_VALUE;
    case OP_TO_ADDRESS: return build_address(b, inst->few[0]);
    case OP_SUBGROUP_BROADCAST:
        inst->op = is_constant(w->module, inst->few[1]) ? inst->op : OP_SHUFFLE;
        return NO_VALUE;
    case OP_IMAGE_LEVELS:
    case OP_IMAGE_SAMPLES:
        if (!is_bounds_check(w))
            require(w->module, inst->op == OP_IMAGE_LEVELS ? HAS(QUERY_LEVELS) : HAS(QUERY_SAMPLES));
        return NO_VALUE;
    default:
        if (op_is_image(inst->op) && inst->immediate & (BIT(ROLE_COMPARE) | BIT(ROLE_OFFSET)))
            lower_image_operands(w);
        return NO_VALUE;
    }
}

static bool lower_for_glsl(Lowerer *l)
{
    Rewriter *w = &l->w;
    if (w->inst.op == OP_LOAD || w->inst.op == OP_STORE)
        return lower_copy(w);
    Value value = lowered_value(w);
    rewrite_as(w, value);
    return value != NO_VALUE;
}

Lowering glsl_lowering(const Profile *profile, OpSet *only)
{
    static const Op lacking[] = {
        OP_REM,           OP_DOT, OP_SATURATE, OP_QUANTIZE, OP_UNIFORM_LOAD, OP_SAMPLE_CLAMPED, OP_ATOMIC_TRY_EXCHANGE,
        OP_QUAD_BROADCAST};
    static const Op lowered[] = {OP_SWITCH, OP_BLOCK,     OP_LOAD,       OP_STORE,      OP_BITCAST,
                                 OP_ABS,    OP_RESIDENCY, OP_TO_POINTER, OP_TO_ADDRESS, OP_SUBGROUP_BROADCAST};
    Lowering lowering = {.lower_first = lower_for_glsl,
                         .only = only,
                         .watched_spaces = BIT(SPACE_INPUT) | BIT(SPACE_OUTPUT),
                         .splits_buffer_copies = true,
                         .needs_point_size = profile->version.is_es || profile->version.is_vulkan};
    op_set_add(&lowering.only_on_words, OP_COUNT_ONES);
    op_set_add_range(&lowering.only_on_words, OP_REVERSE_BITS, OP_INSERT_BITS);
    OpSet *lacks = &lowering.lacks;
    add_operations(lacks, lacking, COUNT_OF(lacking));
    op_set_add_range(lacks, OP_LEADING_ZEROS, OP_TRAILING_ZEROS);
    op_set_add_range(lacks, OP_PACK_I8, OP_PACK_U8);
    op_set_add_range(lacks, OP_UNPACK_I8, OP_UNPACK_U8);
    if (is_absent(profile, HAS(BIT_FUNCTIONS))) {
        op_set_add_range(lacks, OP_MUL_HIGH, OP_INSERT_BITS);
        op_set_add_range(lacks, OP_LDEXP, OP_EXPONENT);
    }
    if (is_absent(profile, HAS(BIT_FUNCTIONS)) || profile->version.is_es) /* There their floats are only mediump. */
        add_operations(lacks, (Op[]){OP_PACK_SNORM8, OP_PACK_UNORM8, OP_UNPACK_SNORM8, OP_UNPACK_UNORM8}, 4);
    if (is_absent(profile, HAS(PACK_16)))
        add_operations(lacks, (Op[]){OP_PACK_SNORM16, OP_PACK_UNORM16, OP_UNPACK_SNORM16, OP_UNPACK_UNORM16}, 4);
    *only = (OpSet){0};
    add_operations(only, lowered, COUNT_OF(lowered));
    op_set_add_range(only, OP_SAMPLE, OP_IMAGE_SAMPLES);
    return lowering;
}
