/* How GLSL writes each operation. */
#include "glsl/writer.h"

#define I32 CLASS_OF(TYPE_I32)
/* clang-format off */
#define DERIVATIVE(opcode, name) \
    {opcode, .text = name "Fine", .immediates = BIT(DERIVATIVE_FINE), .needs = HAS(FINE_DERIVATIVES)}, \
    {opcode, .text = name}
#define SCANS(opcode, name) \
    {opcode, .text = "subgroupInclusive" name, .immediates = BIT(SCAN_INCLUSIVE)}, \
    {opcode, .text = "subgroupExclusive" name, .immediates = BIT(SCAN_EXCLUSIVE)}, {opcode, .text = "subgroup" name}
#define CLUSTER(opcode, name) \
    {OP_SUBGROUP_CLUSTER, .text = "subgroupClustered" name, .immediates = BIT(opcode - OP_SUBGROUP_ADD)}
/* Leaves in x a mask from the highest set bit down, and then counts the bits of x. */
#define SMEAR "x |= x >> 1u; x |= x >> 2u; x |= x >> 4u; x |= x >> 8u; x |= x >> 16u;\n"
#define COUNT \
    "x -= (x >> 1u) & 0x55555555u;\nx = (x & 0x33333333u) + ((x >> 2u) & 0x33333333u);\n" \
    "x = (((x + (x >> 4u)) & 0x0f0f0f0fu) * 0x01010101u) >> 24u;\n"

const Rule glsl_rules[] = {
    {OP_DISCARD, .text = "demote$.", .needs = HAS(DEMOTE)},
    {OP_IS_HELPER, .text = "helperInvocationEXT", .needs = HAS(DEMOTE)},
    {OP_EMIT_VERTEX, .text = "EmitVertex", .immediates = BIT(0)},
    {OP_EMIT_VERTEX, .text = "EmitStreamVertex($N)", .needs = HAS(STREAMS)},
    {OP_END_PRIMITIVE, .text = "EndPrimitive", .immediates = BIT(0)},
    {OP_END_PRIMITIVE, .text = "EndStreamPrimitive($N)", .needs = HAS(STREAMS)},
    {OP_ARRAY_LENGTH, .text = "uint(#0.length())"},

    {OP_SELECT, .text = "mix", .of = CLASS_FLOAT, .shape = ON_VECTOR},
    {OP_SELECT, .text = "mix", .shape = ON_VECTOR, .needs = HAS(INTEGER_MIX)},
    {OP_SELECT, .text = "$T(mix($F($0), $F($1), $2))", .of = CLASS_BOOL, .shape = ON_VECTOR},
    {OP_SELECT, .text = "choose{return $0 ^ (($0 ^ $1) & -$T($2));}", .shape = ON_VECTOR},
    {OP_REM, .text = "float_remainder{return $0 - $1 * trunc($0 / $1);}", .of = CLASS_FLOAT},
    {OP_AND, .text = "$T($U($0) & $U($1))", .of = CLASS_BOOL, .shape = ON_VECTOR},
    {OP_OR, .text = "$T($U($0) | $U($1))", .of = CLASS_BOOL, .shape = ON_VECTOR},
    {OP_XOR, .text = "notEqual", .of = CLASS_BOOL, .shape = ON_VECTOR},
    {OP_NOT, .text = "not", .of = CLASS_BOOL, .shape = ON_VECTOR},
    {OP_EQ, .text = "equal", .shape = ON_VECTOR},       {OP_NE, .text = "notEqual", .shape = ON_VECTOR},
    {OP_LT, .text = "lessThan", .shape = ON_VECTOR},    {OP_LE, .text = "lessThanEqual", .shape = ON_VECTOR},
    {OP_GT, .text = "greaterThan", .shape = ON_VECTOR}, {OP_GE, .text = "greaterThanEqual", .shape = ON_VECTOR},

    {OP_COUNT_ONES, .text = "$T(bitCount($0))", .needs = HAS(BIT_FUNCTIONS)},
    {OP_COUNT_ONES, .text = "count_ones{$U x = $U($0);\n" COUNT "return $T(x);}"},
    {OP_FIRST_LEADING_BIT, .text = "$T(findMSB($0))", .needs = HAS(BIT_FUNCTIONS)},
    {OP_FIRST_LEADING_BIT, .text = "highest_bit{$U x = $U($0 ^ ($0 >> 31));\n" SMEAR COUNT "return $T(x - 1u);}", .of = I32},
    {OP_FIRST_LEADING_BIT, .text = "highest_bit{$U x = $0;\n" SMEAR COUNT "return x - 1u;}"},
    {OP_FIRST_TRAILING_BIT, .text = "$T(findLSB($0))", .needs = HAS(BIT_FUNCTIONS)},
    {OP_FIRST_TRAILING_BIT, .text = "lowest_bit{$U x = $U($0 & -$0);\n" SMEAR COUNT "return $T(x - 1u);}"},
    {OP_REVERSE_BITS, .text = "bitfieldReverse", .needs = HAS(BIT_FUNCTIONS)},
    {OP_REVERSE_BITS, .text = "reverse_bits{$V x = $V($0), y = $V(0);\nfor ($V bit = $V(1); bit != $V(0); bit <<= 1, x >>= 1)\n"
                      "  y = (y << 1) | (x & $V(1));\nreturn $T(y);}"},
    {OP_MUL_HIGH, .text = "product_high{$T high, low;\nimulExtended($0, $1, high, low);\nreturn high;}", .of = I32},
    {OP_MUL_HIGH, .text = "product_high{$T high, low;\numulExtended($0, $1, high, low);\nreturn high;}"},
    {OP_EXTRACT_BITS, .text = "bitfieldExtract($0, int($1), int($2))"},
    {OP_INSERT_BITS, .text = "bitfieldInsert($0, $1, int($2), int($3))"},

    {OP_ROUND, .text = "roundEven"}, {OP_ATAN2, .text = "atan"},
    {OP_FMA, .text = "fma", .needs = HAS(SHADER_5)},
    {OP_FMA, .text = "#0 * #1 + #2", .binds = BINDS_SUM},
    {OP_SIGNIFICAND, .text = "significand{$I e;\nreturn frexp($0, e);}"},
    {OP_EXPONENT, .text = "exponent{$I e;\nfrexp($0, e);\nreturn e;}"},

    {OP_PACK_SNORM8, .text = "packSnorm4x8"},   {OP_UNPACK_SNORM8, .text = "unpackSnorm4x8"},
    {OP_PACK_UNORM8, .text = "packUnorm4x8"},   {OP_UNPACK_UNORM8, .text = "unpackUnorm4x8"},
    {OP_PACK_SNORM16, .text = "packSnorm2x16"}, {OP_UNPACK_SNORM16, .text = "unpackSnorm2x16"},
    {OP_PACK_UNORM16, .text = "packUnorm2x16"}, {OP_UNPACK_UNORM16, .text = "unpackUnorm2x16"},
    {OP_PACK_HALF, .text = "packHalf2x16", .needs = HAS(PACK_16)}, {OP_UNPACK_HALF, .text = "unpackHalf2x16", .needs = HAS(PACK_16)},

    {OP_IS_RESIDENT, .text = "sparseTexelsResidentARB", .needs = HAS(SPARSE)},
    DERIVATIVE(OP_DPDX, "dFdx"), DERIVATIVE(OP_DPDY, "dFdy"), DERIVATIVE(OP_FWIDTH, "fwidth"),

    {OP_SUBGROUP_ELECT, .text = "subgroupElect"}, {OP_SUBGROUP_ALL, .text = "subgroupAll"}, {OP_SUBGROUP_ANY, .text = "subgroupAny"},
    {OP_SUBGROUP_BALLOT, .text = "subgroupBallot"}, {OP_SUBGROUP_BROADCAST, .text = "subgroupBroadcast($0, uint($1))"},
    {OP_SUBGROUP_FIRST, .text = "subgroupBroadcastFirst"}, {OP_BALLOT_OWN_BIT, .text = "subgroupInverseBallot"},
    {OP_BALLOT_COUNT, .text = "subgroupBallotInclusiveBitCount", .immediates = BIT(SCAN_INCLUSIVE)},
    {OP_BALLOT_COUNT, .text = "subgroupBallotExclusiveBitCount", .immediates = BIT(SCAN_EXCLUSIVE)},
    {OP_BALLOT_COUNT, .text = "subgroupBallotBitCount"},
    {OP_BALLOT_LOWEST, .text = "subgroupBallotFindLSB"}, {OP_BALLOT_HIGHEST, .text = "subgroupBallotFindMSB"},
    SCANS(OP_SUBGROUP_ADD, "Add"), SCANS(OP_SUBGROUP_MUL, "Mul"), SCANS(OP_SUBGROUP_MIN, "Min"),
    SCANS(OP_SUBGROUP_MAX, "Max"), SCANS(OP_SUBGROUP_AND, "And"), SCANS(OP_SUBGROUP_OR, "Or"),
    SCANS(OP_SUBGROUP_XOR, "Xor"),
    CLUSTER(OP_SUBGROUP_ADD, "Add"), CLUSTER(OP_SUBGROUP_MUL, "Mul"), CLUSTER(OP_SUBGROUP_MIN, "Min"),
    CLUSTER(OP_SUBGROUP_MAX, "Max"), CLUSTER(OP_SUBGROUP_AND, "And"), CLUSTER(OP_SUBGROUP_OR, "Or"),
    CLUSTER(OP_SUBGROUP_XOR, "Xor"),
    {OP_SHUFFLE, .text = "subgroupShuffle($0, uint($1))"}, {OP_SHUFFLE_XOR, .text = "subgroupShuffleXor"},
    {OP_SHUFFLE_UP, .text = "subgroupShuffleUp"}, {OP_SHUFFLE_DOWN, .text = "subgroupShuffleDown"},
    {OP_QUAD_BROADCAST, .text = "subgroupQuadBroadcast($0, uint($1))"},
    {OP_QUAD_SWAP, .text = "subgroupQuadSwapHorizontal", .immediates = BIT(QUAD_X)},
    {OP_QUAD_SWAP, .text = "subgroupQuadSwapVertical", .immediates = BIT(QUAD_Y)},
    {OP_QUAD_SWAP, .text = "subgroupQuadSwapDiagonal"},
    {0}};
/* clang-format on */

/* lower.c has left only the forms that have a function. */
static const char *bitcast_function(Type from, Type to)
{
    /* By width: from a float to a signed and an unsigned integer, then back. */
    static const char *const with_floats[3][4] = {
        {"float16BitsToInt16", "float16BitsToUint16", "int16BitsToFloat16", "uint16BitsToFloat16"},
        {"floatBitsToInt", "floatBitsToUint", "intBitsToFloat", "uintBitsToFloat"},
        {"doubleBitsToInt64", "doubleBitsToUint64", "int64BitsToDouble", "uint64BitsToDouble"}};
    static const char *const packs[] = {"pack16", "pack32", "pack64"}, *const unpacks[] = {"unpack8", "unpack16",
                                                                                           "unpack32"};
    bool is_from_float = type_in(from, CLASS_FLOAT), has_float = is_from_float || type_in(to, CLASS_FLOAT);
    if (type_width(from) == type_width(to))
        return has_float ? with_floats[type_width(to) / 32]
                                      [2 * !is_from_float + type_in(is_from_float ? to : from, CLASS_UINT)]
                         : "$T($0)";
    if (type_is_scalar(to))
        return !has_float ? packs[type_width(to) / 32] : is_from_float ? "packFloat2x16" : "packDouble2x32";
    return !has_float ? unpacks[type_width(to) / 16] : is_from_float ? "unpackDouble2x32" : "unpackFloat2x16";
}

/* GLSL has no atomic load, store or subtraction. Memory that cannot be written is simply read. */
static void put_atomic(GlslWriter *w, const Inst *inst)
{
    static const char *const names[] = {"Add", "Exchange", "Add", "Add",      "Min",     "Max",
                                        "And", "Or",       "Xor", "Exchange", "CompSwap"};
    Printer *p = &w->c.p;
    Value address = inst_operands(inst)[0];
    const Inst *source = inst_at(p, address);
    TypeInfo pointer = *type_info(p->module, source->type);
    bool is_texel = source->op == OP_TEXEL_POINTER;
    if (inst->op == OP_ATOMIC_LOAD && !is_texel && !(pointer.access & ACCESS_WRITE)) {
        c_put_reference(p, address, BINDS_PRIMARY);
        return;
    }
    require(p->module, type_in(pointer.element, CLASS_FLOAT) ? HAS(FLOAT_ATOMICS)
                       : type_width(pointer.element) == 64   ? HAS(WIDE_ATOMICS)
                                                             : 0);
    c_print(p, is_texel ? "imageAtomic%s(" : "atomic%s(", names[inst->op - OP_ATOMIC_LOAD]);
    if (is_texel)
        glsl_put_texel_address(w, source);
    else
        c_put_reference(p, address, ANYTHING);
    for (uint32_t i = 1; i < inst->count; i++)
        c_print(p, inst->op == OP_ATOMIC_SUB ? ", -%p" : ", %v", inst_operands(inst)[i]);
    c_print(p, inst->op == OP_ATOMIC_LOAD ? ", %t(0))" : ")", inst->type);
}

static void put_barrier(GlslWriter *w, uint32_t flags)
{
    Printer *p = &w->c.p;
    uint32_t memories = flags & (BARRIER_WORKGROUP_MEMORY | BARRIER_STORAGE_MEMORY | BARRIER_IMAGE_MEMORY);
    bool is_compute = w->profile.stage == STAGE_COMPUTE;
    const char *fence = memories == BARRIER_WORKGROUP_MEMORY            ? "memoryBarrierShared()"
                        : memories == BARRIER_STORAGE_MEMORY            ? "memoryBarrierBuffer()"
                        : memories == BARRIER_IMAGE_MEMORY              ? "memoryBarrierImage()"
                        : is_compute && !(flags & BARRIER_DEVICE_SCOPE) ? "groupMemoryBarrier()"
                                                                        : "memoryBarrier()";
    const char *wait = flags & BARRIER_WAIT_WORKGROUP  ? "barrier()"
                       : flags & BARRIER_WAIT_SUBGROUP ? "subgroupBarrier()"
                                                       : NULL;
    bool has_fence = is_compute ? memories : memories & ~(uint32_t)BARRIER_WORKGROUP_MEMORY;
    w->barrier_memories |= memories;
    require(p->module, (has_fence ? HAS(STORAGE) : 0) | (flags & BARRIER_WAIT_SUBGROUP ? HAS(SUBGROUPS) : 0));
    if (has_fence)
        c_print(p, wait ? "%s;\n\t" : "%s", fence);
    put(p, wait ? wait : "");
}

/* In ES these functions give a lowp or a mediump result, and the expression around one would take that precision. A
 * function of our own gives highp. */
static bool put_with_high_precision(GlslWriter *w, const Inst *inst)
{
    Op op = inst->op;
    if (!w->profile.version.is_es || (op != OP_UNPACK_HALF && is_absent(&w->profile, HAS(BIT_FUNCTIONS))))
        return false;
    const char *helper = op == OP_UNPACK_HALF         ? "unpack_half{return unpackHalf2x16($0);}"
                         : op == OP_COUNT_ONES        ? "count_ones{return $T(bitCount($0));}"
                         : op == OP_FIRST_LEADING_BIT ? "highest_bit{$I bit = findMSB($0);\nreturn $T(bit);}"
                                                      : "lowest_bit{$I bit = findLSB($0);\nreturn $T(bit);}";
    c_put_as(&w->c, helper, inst);
    return true;
}

bool put_glsl_operation(CWriter *c, Value value, const Inst *inst, uint32_t place)
{
    (void)value, (void)place;
    GlslWriter *w = glsl_of(c);
    switch (inst->op) {
    case OP_LOAD: return put_varying_load(w, inst);
    case OP_INTERPOLATE: put_interpolation_call(w, inst); return true;
    case OP_BARRIER: put_barrier(w, inst->immediate); return true;
    case OP_RESIDENCY: glsl_put_residency(w, inst); return true;
    case OP_COUNT_ONES:
    case OP_FIRST_LEADING_BIT:
    case OP_FIRST_TRAILING_BIT:
    case OP_UNPACK_HALF: return put_with_high_precision(w, inst);
    case OP_BITCAST:
        c_put_as(c, bitcast_function(inst_at(&c->p, inst->few[0])->type, inst->type), inst);
        c->needs |= c->dialect->scalars[inst->type / 4].needs;
        return true;
    default: break;
    }
    if (op_is_subgroup(inst->op)) {
        require(c->p.module, HAS(SUBGROUPS));
        w->subgroup_types |= CLASS_OF(inst->type);
    }
    if (op_is_atomic(inst->op))
        put_atomic(w, inst);
    else if (op_is_image(inst->op))
        glsl_put_image_operation(w, inst);
    else
        return false;
    return true;
}

void put_subgroup_extensions(GlslWriter *w)
{
    static const struct {
        Op first, last;
        const char *name;
    } families[] = {
        {OP_SUBGROUP_ALL, OP_SUBGROUP_ANY, "vote"},       {OP_SUBGROUP_BALLOT, OP_BALLOT_HIGHEST, "ballot"},
        {OP_SUBGROUP_ADD, OP_SUBGROUP_XOR, "arithmetic"}, {OP_SUBGROUP_CLUSTER, OP_SUBGROUP_CLUSTER, "clustered"},
        {OP_SHUFFLE, OP_SHUFFLE_XOR, "shuffle"},          {OP_SHUFFLE_UP, OP_SHUFFLE_DOWN, "shuffle_relative"},
        {OP_QUAD_BROADCAST, OP_QUAD_SWAP, "quad"}};
    static const struct {
        uint32_t scalars;
        const char *name;
    } types[] = {{CLASS_OF(TYPE_I8) | CLASS_OF(TYPE_U8), "int8"},
                 {CLASS_OF(TYPE_I16) | CLASS_OF(TYPE_U16), "int16"},
                 {CLASS_OF(TYPE_I64) | CLASS_OF(TYPE_U64), "int64"},
                 {CLASS_OF(TYPE_F16), "float16"}};
    for (uint32_t i = 0; i < COUNT_OF(families); i++) {
        Op op = families[i].first;
        while (op <= families[i].last && !op_set_has(&w->ops, op))
            op++;
        if (op <= families[i].last)
            c_print(&w->c.p, "#extension GL_KHR_shader_subgroup_%s : require\n", families[i].name);
    }
    for (uint32_t i = 0; i < COUNT_OF(types); i++)
        if (w->subgroup_types & types[i].scalars)
            c_print(&w->c.p, "#extension GL_EXT_shader_subgroup_extended_types_%s : require\n", types[i].name);
}
