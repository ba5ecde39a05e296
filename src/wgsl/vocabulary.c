#include "wgsl/vocabulary.h"

#include "wgsl/read.h"

/* clang-format off */
const char *const token_spellings[TOKEN_KIND_COUNT] = {
#define X(kind, spelling) [TOKEN_##kind] = (spelling),
    KEYWORDS(X)
    PUNCTUATION(X)
#undef X
};

#define KEYWORD(kind, spelling) {spelling, WORD_KEYWORD, TOKEN_##kind, 0, 0},
#define RESERVED(spelling) {spelling, WORD_KEYWORD, TOKEN_RESERVED, 0, 0}
#define SPACE(spelling, space) {spelling, WORD_SPACE, SPACE_##space, 0, 0}
#define ACCESS(spelling, access) {spelling, WORD_ACCESS, ACCESS_##access, 0, 0}
#define FORMAT(name, spirv, scalar) {#name, WORD_FORMAT, FORMAT_##name, 0, 0},
#define BASIC(spelling, type) {spelling, WORD_BASIC, type, 0, 0}
#define VECTORS(n) \
    {"vec" #n, WORD_VECTOR, n, 0, 0}, BASIC("vec" #n "i", TYPE_I32 + (n) - 1), BASIC("vec" #n "u", TYPE_U32 + (n) - 1), \
    BASIC("vec" #n "f", TYPE_F32 + (n) - 1), BASIC("vec" #n "h", TYPE_F16 + (n) - 1)
#define MATRICES(c, r) \
    {"mat" #c "x" #r, WORD_MATRIX, c, r, 0}, {"mat" #c "x" #r "f", WORD_MATRIX, c, r, TYPE_F32}, \
    {"mat" #c "x" #r "h", WORD_MATRIX, c, r, TYPE_F16}
#define TEXTURE(suffix, dimension, flags) {"texture_" suffix, WORD_TEXTURE, DIM_##dimension, flags, 0}
#define PLAIN(spelling, op) {spelling, WORD_OPERATION, OP_##op, 0, 0}
#define NARROW(spelling, op, scalars) {spelling, WORD_OPERATION, OP_##op, 0, CLASS_##scalars}
#define VARIANT(spelling, op, immediate) {spelling, WORD_OPERATION, OP_##op, immediate, 0}
#define DERIVATIVES(spelling, op) \
    PLAIN(spelling, op), VARIANT(spelling "Coarse", op, DERIVATIVE_COARSE), VARIANT(spelling "Fine", op, DERIVATIVE_FINE)
#define COMPOUND(spelling, compound, op) {spelling, WORD_COMPOUND, COMPOUND_##compound, OP_##op, 0}
#define IMAGE_CALL(spelling, call) {spelling, WORD_IMAGE_CALL, TEXTURE_##call, 0, 0}
#define ATOMIC(spelling, op) {spelling, WORD_ATOMIC_CALL, OP_ATOMIC_##op, 0, 0}
#define BARRIER(spelling, memory) {spelling, WORD_BARRIER, BARRIER_WAIT_WORKGROUP | BARRIER_##memory##_MEMORY, 0, 0}
#define MEMORY(spelling, call) {spelling, WORD_MEMORY_CALL, MEMORY_##call, 0, 0}

const Word wgsl_words[] = {
    {"", WORD_NONE, 0, 0, 0},
    KEYWORDS(KEYWORD)
    RESERVED("NULL"), RESERVED("Self"), RESERVED("abstract"), RESERVED("active"), RESERVED("alignas"),
    RESERVED("alignof"), RESERVED("as"), RESERVED("asm"), RESERVED("asm_fragment"), RESERVED("async"),
    RESERVED("attribute"), RESERVED("auto"), RESERVED("await"), RESERVED("become"), RESERVED("cast"), RESERVED("catch"),
    RESERVED("class"), RESERVED("co_await"), RESERVED("co_return"), RESERVED("co_yield"), RESERVED("coherent"),
    RESERVED("column_major"), RESERVED("common"), RESERVED("compile"), RESERVED("compile_fragment"),
    RESERVED("concept"), RESERVED("const_cast"), RESERVED("consteval"), RESERVED("constexpr"), RESERVED("constinit"),
    RESERVED("crate"), RESERVED("debugger"), RESERVED("decltype"), RESERVED("delete"), RESERVED("demote"),
    RESERVED("demote_to_helper"), RESERVED("do"), RESERVED("dynamic_cast"), RESERVED("enum"), RESERVED("explicit"),
    RESERVED("export"), RESERVED("extends"), RESERVED("extern"), RESERVED("external"), RESERVED("fallthrough"),
    RESERVED("filter"), RESERVED("final"), RESERVED("finally"), RESERVED("friend"), RESERVED("from"),
    RESERVED("fxgroup"), RESERVED("get"), RESERVED("goto"), RESERVED("groupshared"), RESERVED("highp"),
    RESERVED("impl"), RESERVED("implements"), RESERVED("import"), RESERVED("inline"), RESERVED("instanceof"),
    RESERVED("interface"), RESERVED("layout"), RESERVED("lowp"), RESERVED("macro"), RESERVED("macro_rules"),
    RESERVED("match"), RESERVED("mediump"), RESERVED("meta"), RESERVED("mod"), RESERVED("module"), RESERVED("move"),
    RESERVED("mut"), RESERVED("mutable"), RESERVED("namespace"), RESERVED("new"), RESERVED("nil"), RESERVED("noexcept"),
    RESERVED("noinline"), RESERVED("nointerpolation"), RESERVED("non_coherent"), RESERVED("noncoherent"),
    RESERVED("noperspective"), RESERVED("null"), RESERVED("nullptr"), RESERVED("of"), RESERVED("operator"),
    RESERVED("package"), RESERVED("packoffset"), RESERVED("partition"), RESERVED("pass"), RESERVED("patch"),
    RESERVED("pixelfragment"), RESERVED("precise"), RESERVED("precision"), RESERVED("premerge"), RESERVED("priv"),
    RESERVED("protected"), RESERVED("pub"), RESERVED("public"), RESERVED("readonly"), RESERVED("ref"),
    RESERVED("regardless"), RESERVED("register"), RESERVED("reinterpret_cast"), RESERVED("require"),
    RESERVED("resource"), RESERVED("restrict"), RESERVED("self"), RESERVED("set"), RESERVED("shared"),
    RESERVED("sizeof"), RESERVED("smooth"), RESERVED("snorm"), RESERVED("static"), RESERVED("static_assert"),
    RESERVED("static_cast"), RESERVED("std"), RESERVED("subroutine"), RESERVED("super"), RESERVED("target"),
    RESERVED("template"), RESERVED("this"), RESERVED("thread_local"), RESERVED("throw"), RESERVED("trait"),
    RESERVED("try"), RESERVED("type"), RESERVED("typedef"), RESERVED("typeid"), RESERVED("typename"),
    RESERVED("typeof"), RESERVED("union"), RESERVED("unless"), RESERVED("unorm"), RESERVED("unsafe"),
    RESERVED("unsized"), RESERVED("use"), RESERVED("using"), RESERVED("varying"), RESERVED("virtual"),
    RESERVED("volatile"), RESERVED("wgsl"), RESERVED("where"), RESERVED("with"), RESERVED("writeonly"),
    RESERVED("yield"),

    SPACE("function", FUNCTION), SPACE("private", PRIVATE), SPACE("workgroup", WORKGROUP), SPACE("uniform", UNIFORM),
    SPACE("storage", STORAGE), SPACE("immediate", IMMEDIATE),
    ACCESS("read", READ), ACCESS("write", WRITE), ACCESS("read_write", READ_WRITE),
    TEXEL_FORMATS(FORMAT)

    BASIC("bool", TYPE_BOOL), BASIC("i32", TYPE_I32), BASIC("u32", TYPE_U32), BASIC("f32", TYPE_F32),
    BASIC("f16", TYPE_F16), VECTORS(2), VECTORS(3), VECTORS(4),
    MATRICES(2, 2), MATRICES(2, 3), MATRICES(2, 4), MATRICES(3, 2), MATRICES(3, 3), MATRICES(3, 4),
    MATRICES(4, 2), MATRICES(4, 3), MATRICES(4, 4),
    {"array", WORD_ARRAY, 0, 0, 0}, {"atomic", WORD_ATOMIC, 0, 0, 0}, {"ptr", WORD_POINTER, 0, 0, 0},
    {"buffer", WORD_BUFFER, 0, 0, 0}, {"sampler", WORD_SAMPLER, 0, 0, 0},
    {"sampler_comparison", WORD_SAMPLER, 0, IMAGE_DEPTH, 0},
    TEXTURE("1d", 1D, 0), TEXTURE("2d", 2D, 0), TEXTURE("2d_array", 2D, IMAGE_ARRAYED), TEXTURE("3d", 3D, 0),
    TEXTURE("cube", CUBE, 0), TEXTURE("cube_array", CUBE, IMAGE_ARRAYED),
    TEXTURE("multisampled_2d", 2D, IMAGE_MULTISAMPLED), TEXTURE("external", 2D, IMAGE_EXTERNAL),
    TEXTURE("depth_2d", 2D, IMAGE_DEPTH), TEXTURE("depth_2d_array", 2D, IMAGE_DEPTH | IMAGE_ARRAYED),
    TEXTURE("depth_cube", CUBE, IMAGE_DEPTH), TEXTURE("depth_cube_array", CUBE, IMAGE_DEPTH | IMAGE_ARRAYED),
    TEXTURE("depth_multisampled_2d", 2D, IMAGE_DEPTH | IMAGE_MULTISAMPLED), TEXTURE("storage_1d", 1D, IMAGE_STORAGE),
    TEXTURE("storage_2d", 2D, IMAGE_STORAGE), TEXTURE("storage_2d_array", 2D, IMAGE_STORAGE | IMAGE_ARRAYED),
    TEXTURE("storage_3d", 3D, IMAGE_STORAGE),

    PLAIN("abs", ABS), PLAIN("acos", ACOS), PLAIN("acosh", ACOSH), PLAIN("asin", ASIN), PLAIN("asinh", ASINH),
    PLAIN("atan", ATAN), PLAIN("atan2", ATAN2), PLAIN("atanh", ATANH), PLAIN("ceil", CEIL), PLAIN("clamp", CLAMP),
    PLAIN("cos", COS), PLAIN("cosh", COSH), PLAIN("cross", CROSS), PLAIN("degrees", DEGREES),
    PLAIN("distance", DISTANCE), PLAIN("dot", DOT), PLAIN("exp", EXP), PLAIN("exp2", EXP2), PLAIN("floor", FLOOR),
    PLAIN("fma", FMA), PLAIN("fract", FRACT), PLAIN("length", LENGTH), PLAIN("log", LOG), PLAIN("log2", LOG2),
    PLAIN("max", MAX), PLAIN("min", MIN), PLAIN("normalize", NORMALIZE), PLAIN("pow", POW), PLAIN("radians", RADIANS),
    PLAIN("reflect", REFLECT), PLAIN("refract", REFRACT), PLAIN("round", ROUND), PLAIN("saturate", SATURATE),
    PLAIN("select", SELECT), PLAIN("sign", SIGN), PLAIN("sin", SIN), PLAIN("sinh", SINH),
    PLAIN("smoothstep", SMOOTHSTEP), PLAIN("sqrt", SQRT), PLAIN("step", STEP), PLAIN("tan", TAN), PLAIN("tanh", TANH),
    PLAIN("trunc", TRUNC), PLAIN("faceForward", FACE_FORWARD), PLAIN("inverseSqrt", INVERSE_SQRT),
    PLAIN("quantizeToF16", QUANTIZE), PLAIN("countLeadingZeros", LEADING_ZEROS),
    PLAIN("countTrailingZeros", TRAILING_ZEROS), PLAIN("firstLeadingBit", FIRST_LEADING_BIT),
    PLAIN("firstTrailingBit", FIRST_TRAILING_BIT), NARROW("countOneBits", COUNT_ONES, WORD),
    NARROW("reverseBits", REVERSE_BITS, WORD), NARROW("extractBits", EXTRACT_BITS, WORD),
    NARROW("insertBits", INSERT_BITS, WORD),

    PLAIN("pack4x8snorm", PACK_SNORM8), PLAIN("pack4x8unorm", PACK_UNORM8), PLAIN("pack2x16snorm", PACK_SNORM16),
    PLAIN("pack2x16unorm", PACK_UNORM16), PLAIN("pack2x16float", PACK_HALF), PLAIN("pack4xI8", PACK_I8),
    PLAIN("pack4xU8", PACK_U8), PLAIN("unpack4x8snorm", UNPACK_SNORM8), PLAIN("unpack4x8unorm", UNPACK_UNORM8),
    PLAIN("unpack2x16snorm", UNPACK_SNORM16), PLAIN("unpack2x16unorm", UNPACK_UNORM16),
    PLAIN("unpack2x16float", UNPACK_HALF), PLAIN("unpack4xI8", UNPACK_I8), PLAIN("unpack4xU8", UNPACK_U8),

    DERIVATIVES("dpdx", DPDX), DERIVATIVES("dpdy", DPDY), DERIVATIVES("fwidth", FWIDTH),
    PLAIN("subgroupElect", SUBGROUP_ELECT), PLAIN("subgroupAll", SUBGROUP_ALL), PLAIN("subgroupAny", SUBGROUP_ANY),
    PLAIN("subgroupBallot", SUBGROUP_BALLOT), PLAIN("subgroupAdd", SUBGROUP_ADD), PLAIN("subgroupMul", SUBGROUP_MUL),
    PLAIN("subgroupMin", SUBGROUP_MIN), PLAIN("subgroupMax", SUBGROUP_MAX), NARROW("subgroupAnd", SUBGROUP_AND, WORD),
    NARROW("subgroupOr", SUBGROUP_OR, WORD), NARROW("subgroupXor", SUBGROUP_XOR, WORD),
    VARIANT("subgroupInclusiveAdd", SUBGROUP_ADD, SCAN_INCLUSIVE),
    VARIANT("subgroupExclusiveAdd", SUBGROUP_ADD, SCAN_EXCLUSIVE),
    VARIANT("subgroupInclusiveMul", SUBGROUP_MUL, SCAN_INCLUSIVE),
    VARIANT("subgroupExclusiveMul", SUBGROUP_MUL, SCAN_EXCLUSIVE),
    NARROW("subgroupBroadcast", SUBGROUP_BROADCAST, NUMBER), NARROW("subgroupBroadcastFirst", SUBGROUP_FIRST, NUMBER),
    NARROW("subgroupShuffle", SHUFFLE, NUMBER), NARROW("subgroupShuffleXor", SHUFFLE_XOR, NUMBER),
    NARROW("subgroupShuffleUp", SHUFFLE_UP, NUMBER), NARROW("subgroupShuffleDown", SHUFFLE_DOWN, NUMBER),
    NARROW("quadBroadcast", QUAD_BROADCAST, NUMBER), {"quadSwapX", WORD_OPERATION, OP_QUAD_SWAP, QUAD_X, CLASS_NUMBER},
    {"quadSwapY", WORD_OPERATION, OP_QUAD_SWAP, QUAD_Y, CLASS_NUMBER},
    {"quadSwapDiagonal", WORD_OPERATION, OP_QUAD_SWAP, QUAD_DIAGONAL, CLASS_NUMBER},

    COMPOUND("bitcast", BITCAST, BITCAST), COMPOUND("all", REDUCE, ALL), COMPOUND("any", REDUCE, ANY),
    COMPOUND("mix", MIX, MIX), COMPOUND("ldexp", LDEXP, LDEXP), COMPOUND("frexp", SPLIT, SIGNIFICAND),
    COMPOUND("modf", SPLIT, TRUNC), COMPOUND("transpose", MATRIX, TRANSPOSE),
    COMPOUND("determinant", MATRIX, DETERMINANT), COMPOUND("dot4I8Packed", PACKED_DOT, UNPACK_I8),
    COMPOUND("dot4U8Packed", PACKED_DOT, UNPACK_U8), COMPOUND("pack4xI8Clamp", CLAMPED_PACK, PACK_I8),
    COMPOUND("pack4xU8Clamp", CLAMPED_PACK, PACK_U8),

    IMAGE_CALL("textureSample", SAMPLE), IMAGE_CALL("textureSampleBias", SAMPLE_BIAS),
    IMAGE_CALL("textureSampleCompare", SAMPLE_COMPARE), IMAGE_CALL("textureSampleCompareLevel", SAMPLE_COMPARE_LEVEL),
    IMAGE_CALL("textureSampleGrad", SAMPLE_GRAD), IMAGE_CALL("textureSampleLevel", SAMPLE_LEVEL),
    IMAGE_CALL("textureSampleBaseClampToEdge", SAMPLE_CLAMPED), IMAGE_CALL("textureGather", GATHER),
    IMAGE_CALL("textureGatherCompare", GATHER_COMPARE), IMAGE_CALL("textureLoad", LOAD),
    IMAGE_CALL("textureStore", STORE), IMAGE_CALL("textureDimensions", DIMENSIONS),
    IMAGE_CALL("textureNumLayers", LAYERS), IMAGE_CALL("textureNumLevels", LEVELS),
    IMAGE_CALL("textureNumSamples", SAMPLES),

    ATOMIC("atomicLoad", LOAD), ATOMIC("atomicStore", STORE), ATOMIC("atomicAdd", ADD), ATOMIC("atomicSub", SUB),
    ATOMIC("atomicMin", MIN), ATOMIC("atomicMax", MAX), ATOMIC("atomicAnd", AND), ATOMIC("atomicOr", OR),
    ATOMIC("atomicXor", XOR), ATOMIC("atomicExchange", EXCHANGE), ATOMIC("atomicCompareExchangeWeak", TRY_EXCHANGE),
    BARRIER("workgroupBarrier", WORKGROUP), BARRIER("storageBarrier", STORAGE), BARRIER("textureBarrier", IMAGE),
    MEMORY("arrayLength", ARRAY_LENGTH), MEMORY("workgroupUniformLoad", UNIFORM_LOAD),
    MEMORY("bufferLength", BUFFER_LENGTH), MEMORY("bufferView", BUFFER_VIEW),
    MEMORY("bufferArrayView", BUFFER_ARRAY_VIEW),
};
/* clang-format on */

const uint32_t wgsl_word_count = COUNT_OF(wgsl_words);

const Vocabulary *wgsl_vocabulary(Arena *arena)
{
    Vocabulary *vocabulary = NEW(arena, Vocabulary, 1);
    /* Most searches fail, and fail sooner in a sparse table. */
    vocabulary->names = names_new(arena, 2 * wgsl_word_count);
    for (uint32_t i = 1; i < wgsl_word_count; i++)
        name_from_string(arena, &vocabulary->names, wgsl_words[i].spelling);
    return vocabulary;
}

const Word *handle_word(const TypeInfo *info)
{
    for (const Word *word = wgsl_words; word < wgsl_words + wgsl_word_count; word++)
        if (word->kind == (info->kind == KIND_IMAGE ? WORD_TEXTURE : WORD_SAMPLER) && word->a == info->dimension &&
            word->b == info->flags)
            return word;
    return NULL;
}
