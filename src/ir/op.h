/* The opcode table: each operation's name, type rule, effects and immediate. docs/ir.md says what each one means.
 *
 * A signature is the result, a colon, then the operands. The first T, V or 3 among the operands fixes a type whose
 * scalar must be in the operation's class:
 *
 *     T  that type, a scalar or a vector    S  its scalar              u  u32    2  vec2<f32>    w  vec4<u32>
 *     V  that type, a vector                B  bools, in its shape     i  i32    4  vec4<f32>    x  vec4<i32>
 *     3  that type, a vector of three       I  i32s, in its shape      b  bool   n  i32 or u32   -  no result
 *                                           U  u32s, in its shape      C  B or bool
 *
 * An operation with no signature has a rule of its own in the validator. */
#ifndef WEFT_IR_OP_H
#define WEFT_IR_OP_H

#include "base/base.h"

enum {
    OP_PURE = BIT(0),       /* A function of its operands alone, which the evaluator knows. */
    OP_LANEWISE = BIT(1),   /* Component i of the result depends only on component i of each vector operand. */
    OP_HAS_EDGES = BIT(2),  /* Undefined for some operands, unless the instruction has INST_DEFINED. */
    OP_READS = BIT(3),      /* Reads memory. */
    OP_WRITES = BIT(4),     /* Writes memory, or has another effect. */
    OP_COLLECTIVE = BIT(5), /* Involves other invocations, so it is not lane-local and stays in its block. */
    OP_VARIES = BIT(6),     /* May differ within a subgroup even when its operands do not. */
    OP_CONTROL = BIT(7),    /* Owns blocks. */
    OP_TERMINATOR = BIT(8), /* Ends a block. */
    OP_DECLARATION = BIT(9) /* Stands in a table, not in a block. */
};

/* What an instruction's immediate means, and so how the text form spells it. */
typedef enum ImmediateKind {
    IMMEDIATE_NONE,
    IMMEDIATE_STRUCTURE, /* Kept up by the builder. */
    IMMEDIATE_NUMBER,
    IMMEDIATE_SWIZZLE,   /* Two bits for each component of the result, the first lowest. */
    IMMEDIATE_PRECISION, /* DerivativePrecision */
    IMMEDIATE_SCAN,      /* ScanKind */
    IMMEDIATE_DIRECTION, /* QuadDirection */
    IMMEDIATE_REDUCTION, /* An opcode less OP_SUBGROUP_ADD */
    IMMEDIATE_BARRIER,   /* BARRIER_ flags */
    IMMEDIATE_IMAGE      /* A bit for each ImageRole present */
} ImmediateKind;

typedef enum DerivativePrecision { DERIVATIVE_ANY, DERIVATIVE_COARSE, DERIVATIVE_FINE } DerivativePrecision;
typedef enum ScanKind { SCAN_REDUCE, SCAN_INCLUSIVE, SCAN_EXCLUSIVE } ScanKind;
typedef enum QuadDirection { QUAD_X, QUAD_Y, QUAD_DIAGONAL } QuadDirection;

enum {
    BARRIER_WAIT_WORKGROUP = BIT(0),
    BARRIER_WAIT_SUBGROUP = BIT(1),
    BARRIER_WORKGROUP_MEMORY = BIT(2),
    BARRIER_STORAGE_MEMORY = BIT(3),
    BARRIER_IMAGE_MEMORY = BIT(4),
    BARRIER_DEVICE_SCOPE = BIT(5) /* Otherwise memory is ordered within the workgroup. */
};

/* After the image itself, an image instruction has the operands that its immediate names, in this order. */
typedef enum ImageRole {
    ROLE_SAMPLER,
    ROLE_COORDINATE,
    ROLE_LAYER,
    ROLE_COMPONENT,
    ROLE_COMPARE,
    ROLE_BIAS,
    ROLE_LEVEL,
    ROLE_DDX,
    ROLE_DDY,
    ROLE_SAMPLE,
    ROLE_OFFSET,
    ROLE_MIN_LEVEL,
    ROLE_TEXEL,
    ROLE_COUNT
} ImageRole;

#define MAP_ (OP_PURE | OP_LANEWISE)
#define EDGY_ (OP_PURE | OP_LANEWISE | OP_HAS_EDGES)
#define ATOMIC_ (OP_READS | OP_WRITES | OP_VARIES)
#define CROSS_ (OP_COLLECTIVE | OP_VARIES)

/* clang-format off */
#define OPCODES(X) \
    /* opcode               name                   signature class      traits          immediate */ \
    X(CONSTANT,             "constant",            NULL,     NONE,      OP_DECLARATION, NONE) \
    X(COMPOSITE,            "composite",           NULL,     NONE,      OP_DECLARATION, NONE) \
    X(ZERO,                 "zero",                NULL,     NONE,      OP_DECLARATION, NONE) \
    X(UNDEF,                "undef",               NULL,     NONE,      OP_DECLARATION, NONE) \
    X(GLOBAL,               "global",              NULL,     NONE,      OP_DECLARATION, STRUCTURE) \
    X(OVERRIDE,             "override",            NULL,     NONE,      OP_DECLARATION, STRUCTURE) \
    X(PARAMETER,            "parameter",           NULL,     NONE,      OP_DECLARATION, STRUCTURE) \
    X(VARIABLE,             "var",                 NULL,     NONE,      OP_DECLARATION, STRUCTURE) \
    \
    X(IF,                   "if",                  NULL,     NONE,      OP_CONTROL,     STRUCTURE) \
    X(LOOP,                 "loop",                NULL,     NONE,      OP_CONTROL,     STRUCTURE) \
    X(SWITCH,               "switch",              NULL,     NONE,      OP_CONTROL,     STRUCTURE) \
    X(SCOPE,                "scope",               NULL,     NONE,      OP_CONTROL,     STRUCTURE) \
    X(BLOCK,                "block",               NULL,     NONE,      0,              STRUCTURE) \
    X(END,                  "end",                 NULL,     NONE,      0,              NONE) \
    X(BLOCK_PARAMETER,      "block_parameter",     NULL,     NONE,      0,              STRUCTURE) \
    X(RESULT,               "result",              NULL,     NONE,      0,              STRUCTURE) \
    X(EXIT,                 "exit",                NULL,     NONE,      OP_TERMINATOR,  NONE) \
    X(CONTINUE,             "continue",            NULL,     NONE,      OP_TERMINATOR,  NONE) \
    X(NEXT,                 "next",                NULL,     NONE,      OP_TERMINATOR,  NONE) \
    X(BREAK_IF,             "break_if",            NULL,     NONE,      OP_TERMINATOR,  NUMBER) \
    X(RETURN,               "return",              NULL,     NONE,      OP_TERMINATOR,  NONE) \
    X(KILL,                 "kill",                "-:",     NONE,      OP_TERMINATOR,  NONE) \
    X(UNREACHABLE,          "unreachable",         "-:",     NONE,      OP_TERMINATOR,  NONE) \
    X(CALL,                 "call",                NULL,     NONE,      OP_READS | OP_WRITES, STRUCTURE) \
    X(DISCARD,              "discard",             "-:",     NONE,      OP_WRITES,      NONE) \
    X(IS_HELPER,            "is_helper",           "b:",     NONE,      OP_READS | OP_VARIES, NONE) \
    X(EMIT_VERTEX,          "emit_vertex",         "-:",     NONE,      OP_READS | OP_WRITES, NUMBER) \
    X(END_PRIMITIVE,        "end_primitive",       "-:",     NONE,      OP_WRITES,      NUMBER) \
    \
    X(ACCESS,               "access",              NULL,     NONE,      OP_HAS_EDGES,   NONE) \
    X(VIEW,                 "view",                NULL,     NONE,      OP_HAS_EDGES,   NONE) \
    X(TEXEL_POINTER,        "texel_pointer",       NULL,     NONE,      0,              NONE) \
    X(TO_POINTER,           "to_pointer",          NULL,     NONE,      0,              NONE) \
    X(TO_ADDRESS,           "to_address",          NULL,     NONE,      0,              NONE) \
    X(ARRAY_LENGTH,         "array_length",        NULL,     NONE,      0,              NONE) \
    X(KEEP,                 "keep",                NULL,     NONE,      OP_WRITES,      NONE) \
    X(LOAD,                 "load",                NULL,     NONE,      OP_READS,       NONE) \
    X(STORE,                "store",               NULL,     NONE,      OP_WRITES,      NONE) \
    X(INTERPOLATE,          "interpolate",         NULL,     NONE,      OP_READS | OP_VARIES, NONE) \
    X(UNIFORM_LOAD,         "uniform_load",        NULL,     NONE,      OP_READS | OP_WRITES | OP_COLLECTIVE, NONE) \
    X(BARRIER,              "barrier",             "-:",     NONE,      OP_READS | OP_WRITES | OP_COLLECTIVE, BARRIER) \
    X(ATOMIC_LOAD,          "atomic_load",         NULL,     NONE,      ATOMIC_,        NONE) \
    X(ATOMIC_STORE,         "atomic_store",        NULL,     NONE,      ATOMIC_,        NONE) \
    X(ATOMIC_ADD,           "atomic_add",          NULL,     NONE,      ATOMIC_,        NONE) \
    X(ATOMIC_SUB,           "atomic_sub",          NULL,     NONE,      ATOMIC_,        NONE) \
    X(ATOMIC_MIN,           "atomic_min",          NULL,     NONE,      ATOMIC_,        NONE) \
    X(ATOMIC_MAX,           "atomic_max",          NULL,     NONE,      ATOMIC_,        NONE) \
    X(ATOMIC_AND,           "atomic_and",          NULL,     NONE,      ATOMIC_,        NONE) \
    X(ATOMIC_OR,            "atomic_or",           NULL,     NONE,      ATOMIC_,        NONE) \
    X(ATOMIC_XOR,           "atomic_xor",          NULL,     NONE,      ATOMIC_,        NONE) \
    X(ATOMIC_EXCHANGE,      "atomic_exchange",     NULL,     NONE,      ATOMIC_,        NONE) \
    X(ATOMIC_COMPARE_EXCHANGE, "atomic_compare_exchange", NULL, NONE,   ATOMIC_,        NONE) \
    X(ATOMIC_TRY_EXCHANGE,  "atomic_try_exchange", NULL,     NONE,      ATOMIC_,        NONE) \
    \
    X(CONSTRUCT,            "construct",           NULL,     NONE,      OP_PURE,        NONE) \
    X(SPLAT,                "splat",               NULL,     NONE,      OP_PURE,        NONE) \
    X(EXTRACT,              "extract",             NULL,     NONE,      OP_PURE,        NUMBER) \
    X(INSERT,               "insert",              NULL,     NONE,      OP_PURE,        NUMBER) \
    X(INDEX,                "index",               NULL,     NONE,      OP_PURE | OP_HAS_EDGES, NONE) \
    X(SWIZZLE,              "swizzle",             NULL,     NONE,      OP_PURE,        SWIZZLE) \
    X(CONVERT,              "convert",             NULL,     NONE,      EDGY_,          NONE) \
    X(BITCAST,              "bitcast",             NULL,     NONE,      OP_PURE,        NONE) \
    X(SELECT,               "select",              "T:TTC",  ANY,       MAP_,           NONE) \
    \
    X(ADD,                  "add",                 "T:TT",   NUMBER,    MAP_,           NONE) \
    X(SUB,                  "sub",                 "T:TT",   NUMBER,    MAP_,           NONE) \
    X(MUL,                  "mul",                 "T:TT",   NUMBER,    MAP_,           NONE) \
    X(DIV,                  "div",                 "T:TT",   NUMBER,    EDGY_,          NONE) \
    X(REM,                  "rem",                 "T:TT",   NUMBER,    EDGY_,          NONE) \
    X(NEG,                  "neg",                 "T:T",    NUMBER,    MAP_,           NONE) \
    X(AND,                  "and",                 "T:TT",   BITS,      MAP_,           NONE) \
    X(OR,                   "or",                  "T:TT",   BITS,      MAP_,           NONE) \
    X(XOR,                  "xor",                 "T:TT",   BITS,      MAP_,           NONE) \
    X(NOT,                  "not",                 "T:T",    BITS,      MAP_,           NONE) \
    X(SHL,                  "shl",                 "T:TU",   INTEGER,   EDGY_,          NONE) \
    X(SHR,                  "shr",                 "T:TU",   INTEGER,   EDGY_,          NONE) \
    X(EQ,                   "eq",                  "B:TT",   ANY,       MAP_,           NONE) \
    X(NE,                   "ne",                  "B:TT",   ANY,       MAP_,           NONE) \
    X(LT,                   "lt",                  "B:TT",   NUMBER,    MAP_,           NONE) \
    X(LE,                   "le",                  "B:TT",   NUMBER,    MAP_,           NONE) \
    X(GT,                   "gt",                  "B:TT",   NUMBER,    MAP_,           NONE) \
    X(GE,                   "ge",                  "B:TT",   NUMBER,    MAP_,           NONE) \
    X(ALL,                  "all",                 "b:V",    BOOL,      OP_PURE,        NONE) \
    X(ANY,                  "any",                 "b:V",    BOOL,      OP_PURE,        NONE) \
    X(ABS,                  "abs",                 "T:T",    NUMBER,    MAP_,           NONE) \
    X(SIGN,                 "sign",                "T:T",    SIGNED,    MAP_,           NONE) \
    X(MIN,                  "min",                 "T:TT",   NUMBER,    MAP_,           NONE) \
    X(MAX,                  "max",                 "T:TT",   NUMBER,    MAP_,           NONE) \
    X(CLAMP,                "clamp",               "T:TTT",  NUMBER,    EDGY_,          NONE) \
    \
    X(COUNT_ONES,           "count_ones",          "T:T",    INTEGER,   MAP_,           NONE) \
    X(LEADING_ZEROS,        "leading_zeros",       "T:T",    WORD,      MAP_,           NONE) \
    X(TRAILING_ZEROS,       "trailing_zeros",      "T:T",    WORD,      MAP_,           NONE) \
    X(FIRST_LEADING_BIT,    "first_leading_bit",   "T:T",    WORD,      MAP_,           NONE) \
    X(FIRST_TRAILING_BIT,   "first_trailing_bit",  "T:T",    WORD,      MAP_,           NONE) \
    X(REVERSE_BITS,         "reverse_bits",        "T:T",    INTEGER,   MAP_,           NONE) \
    X(MUL_HIGH,             "mul_high",            "T:TT",   INTEGER,   MAP_,           NONE) \
    X(EXTRACT_BITS,         "extract_bits",        "T:Tuu",  INTEGER,   EDGY_,          NONE) \
    X(INSERT_BITS,          "insert_bits",         "T:TTuu", INTEGER,   EDGY_,          NONE) \
    \
    X(FLOOR,                "floor",               "T:T",    FLOAT,     MAP_,           NONE) \
    X(CEIL,                 "ceil",                "T:T",    FLOAT,     MAP_,           NONE) \
    X(ROUND,                "round",               "T:T",    FLOAT,     MAP_,           NONE) \
    X(TRUNC,                "trunc",               "T:T",    FLOAT,     MAP_,           NONE) \
    X(FRACT,                "fract",               "T:T",    FLOAT,     MAP_,           NONE) \
    X(SATURATE,             "saturate",            "T:T",    FLOAT,     MAP_,           NONE) \
    X(SQRT,                 "sqrt",                "T:T",    FLOAT,     MAP_,           NONE) \
    X(INVERSE_SQRT,         "inverse_sqrt",        "T:T",    FLOAT,     MAP_,           NONE) \
    X(EXP,                  "exp",                 "T:T",    SHORT,     MAP_,           NONE) \
    X(EXP2,                 "exp2",                "T:T",    SHORT,     MAP_,           NONE) \
    X(LOG,                  "log",                 "T:T",    SHORT,     MAP_,           NONE) \
    X(LOG2,                 "log2",                "T:T",    SHORT,     MAP_,           NONE) \
    X(POW,                  "pow",                 "T:TT",   SHORT,     MAP_,           NONE) \
    X(SIN,                  "sin",                 "T:T",    SHORT,     MAP_,           NONE) \
    X(COS,                  "cos",                 "T:T",    SHORT,     MAP_,           NONE) \
    X(TAN,                  "tan",                 "T:T",    SHORT,     MAP_,           NONE) \
    X(ASIN,                 "asin",                "T:T",    SHORT,     MAP_,           NONE) \
    X(ACOS,                 "acos",                "T:T",    SHORT,     MAP_,           NONE) \
    X(ATAN,                 "atan",                "T:T",    SHORT,     MAP_,           NONE) \
    X(ATAN2,                "atan2",               "T:TT",   SHORT,     MAP_,           NONE) \
    X(SINH,                 "sinh",                "T:T",    SHORT,     MAP_,           NONE) \
    X(COSH,                 "cosh",                "T:T",    SHORT,     MAP_,           NONE) \
    X(TANH,                 "tanh",                "T:T",    SHORT,     MAP_,           NONE) \
    X(ASINH,                "asinh",               "T:T",    SHORT,     MAP_,           NONE) \
    X(ACOSH,                "acosh",               "T:T",    SHORT,     MAP_,           NONE) \
    X(ATANH,                "atanh",               "T:T",    SHORT,     MAP_,           NONE) \
    X(DEGREES,              "degrees",             "T:T",    SHORT,     MAP_,           NONE) \
    X(RADIANS,              "radians",             "T:T",    SHORT,     MAP_,           NONE) \
    X(FMA,                  "fma",                 "T:TTT",  FLOAT,     MAP_,           NONE) \
    X(MIX,                  "mix",                 "T:TTT",  FLOAT,     MAP_,           NONE) \
    X(STEP,                 "step",                "T:TT",   FLOAT,     MAP_,           NONE) \
    X(SMOOTHSTEP,           "smoothstep",          "T:TTT",  FLOAT,     EDGY_,          NONE) \
    X(LDEXP,                "ldexp",               "T:TI",   FLOAT,     MAP_,           NONE) \
    X(SIGNIFICAND,          "significand",         "T:T",    FLOAT,     MAP_,           NONE) \
    X(EXPONENT,             "exponent",            "I:T",    FLOAT,     MAP_,           NONE) \
    X(QUANTIZE,             "quantize",            "T:T",    SINGLE,    MAP_,           NONE) \
    X(IS_NAN,               "is_nan",              "B:T",    FLOAT,     MAP_,           NONE) \
    X(IS_INF,               "is_inf",              "B:T",    FLOAT,     MAP_,           NONE) \
    \
    X(DOT,                  "dot",                 "S:VV",   NUMBER,    OP_PURE,        NONE) \
    X(CROSS,                "cross",               "T:33",   FLOAT,     OP_PURE,        NONE) \
    X(LENGTH,               "length",              "S:T",    FLOAT,     OP_PURE,        NONE) \
    X(DISTANCE,             "distance",            "S:TT",   FLOAT,     OP_PURE,        NONE) \
    X(NORMALIZE,            "normalize",           "T:V",    FLOAT,     OP_PURE,        NONE) \
    X(FACE_FORWARD,         "face_forward",        "T:VVV",  FLOAT,     OP_PURE,        NONE) \
    X(REFLECT,              "reflect",             "T:VV",   FLOAT,     OP_PURE,        NONE) \
    X(REFRACT,              "refract",             "T:VVS",  FLOAT,     OP_PURE,        NONE) \
    X(SCALE,                "scale",               NULL,     NONE,      OP_PURE,        NONE) \
    X(MATRIX_ADD,           "matrix_add",          NULL,     NONE,      OP_PURE,        NONE) \
    X(MATRIX_SUB,           "matrix_sub",          NULL,     NONE,      OP_PURE,        NONE) \
    X(MATRIX_MUL,           "matrix_mul",          NULL,     NONE,      OP_PURE,        NONE) \
    X(TRANSPOSE,            "transpose",           NULL,     NONE,      OP_PURE,        NONE) \
    X(INVERSE,              "inverse",             NULL,     NONE,      OP_PURE,        NONE) \
    X(DETERMINANT,          "determinant",         NULL,     NONE,      OP_PURE,        NONE) \
    \
    X(PACK_SNORM8,          "pack_snorm8",         "u:4",    NONE,      OP_PURE | OP_HAS_EDGES, NONE) \
    X(PACK_UNORM8,          "pack_unorm8",         "u:4",    NONE,      OP_PURE,        NONE) \
    X(PACK_SNORM16,         "pack_snorm16",        "u:2",    NONE,      OP_PURE | OP_HAS_EDGES, NONE) \
    X(PACK_UNORM16,         "pack_unorm16",        "u:2",    NONE,      OP_PURE,        NONE) \
    X(PACK_HALF,            "pack_half",           "u:2",    NONE,      OP_PURE,        NONE) \
    X(PACK_I8,              "pack_i8",             "u:x",    NONE,      OP_PURE,        NONE) \
    X(PACK_U8,              "pack_u8",             "u:w",    NONE,      OP_PURE,        NONE) \
    X(UNPACK_SNORM8,        "unpack_snorm8",       "4:u",    NONE,      OP_PURE,        NONE) \
    X(UNPACK_UNORM8,        "unpack_unorm8",       "4:u",    NONE,      OP_PURE,        NONE) \
    X(UNPACK_SNORM16,       "unpack_snorm16",      "2:u",    NONE,      OP_PURE,        NONE) \
    X(UNPACK_UNORM16,       "unpack_unorm16",      "2:u",    NONE,      OP_PURE,        NONE) \
    X(UNPACK_HALF,          "unpack_half",         "2:u",    NONE,      OP_PURE,        NONE) \
    X(UNPACK_I8,            "unpack_i8",           "x:u",    NONE,      OP_PURE,        NONE) \
    X(UNPACK_U8,            "unpack_u8",           "w:u",    NONE,      OP_PURE,        NONE) \
    \
    X(RESIDENCY,            "residency",           NULL,     NONE,      OP_READS,       NONE) \
    X(IS_RESIDENT,          "is_resident",         "b:i",    NONE,      0,              NONE) \
    X(DPDX,                 "dpdx",                "T:T",    SINGLE,    CROSS_,         PRECISION) \
    X(DPDY,                 "dpdy",                "T:T",    SINGLE,    CROSS_,         PRECISION) \
    X(FWIDTH,               "fwidth",              "T:T",    SINGLE,    CROSS_,         PRECISION) \
    X(SAMPLE,               "sample",              NULL,     NONE,      CROSS_ | OP_HAS_EDGES, IMAGE) \
    X(SAMPLE_LEVEL,         "sample_level",        NULL,     NONE,      0,              IMAGE) \
    X(SAMPLE_CLAMPED,       "sample_clamped",      NULL,     NONE,      0,              IMAGE) \
    X(QUERY_LEVEL,          "query_level",         NULL,     NONE,      CROSS_,         IMAGE) \
    X(GATHER,               "gather",              NULL,     NONE,      0,              IMAGE) \
    X(IMAGE_LOAD,           "image_load",          NULL,     NONE,      OP_READS | OP_HAS_EDGES, IMAGE) \
    X(IMAGE_STORE,          "image_store",         NULL,     NONE,      OP_WRITES | OP_HAS_EDGES, IMAGE) \
    X(IMAGE_SIZE,           "image_size",          NULL,     NONE,      OP_HAS_EDGES,   IMAGE) \
    X(IMAGE_LAYERS,         "image_layers",        NULL,     NONE,      0,              IMAGE) \
    X(IMAGE_LEVELS,         "image_levels",        NULL,     NONE,      0,              IMAGE) \
    X(IMAGE_SAMPLES,        "image_samples",       NULL,     NONE,      0,              IMAGE) \
    \
    X(SUBGROUP_ELECT,       "subgroup_elect",      "b:",     NONE,      CROSS_,         NONE) \
    X(SUBGROUP_ALL,         "subgroup_all",        "b:b",    NONE,      OP_COLLECTIVE,  NONE) \
    X(SUBGROUP_ANY,         "subgroup_any",        "b:b",    NONE,      OP_COLLECTIVE,  NONE) \
    X(SUBGROUP_BALLOT,      "subgroup_ballot",     "w:b",    NONE,      OP_COLLECTIVE,  NONE) \
    X(SUBGROUP_BROADCAST,   "subgroup_broadcast",  "T:Tn",   ANY,       OP_COLLECTIVE,  NONE) \
    X(SUBGROUP_FIRST,       "subgroup_first",      "T:T",    ANY,       OP_COLLECTIVE,  NONE) \
    X(BALLOT_OWN_BIT,       "ballot_own_bit",      "b:w",    NONE,      CROSS_,         NONE) \
    X(BALLOT_COUNT,         "ballot_count",        "u:w",    NONE,      CROSS_,         SCAN) \
    X(BALLOT_LOWEST,        "ballot_lowest",       "u:w",    NONE,      OP_COLLECTIVE,  NONE) \
    X(BALLOT_HIGHEST,       "ballot_highest",      "u:w",    NONE,      OP_COLLECTIVE,  NONE) \
    X(SUBGROUP_ADD,         "subgroup_add",        "T:T",    NUMBER,    OP_COLLECTIVE,  SCAN) \
    X(SUBGROUP_MUL,         "subgroup_mul",        "T:T",    NUMBER,    OP_COLLECTIVE,  SCAN) \
    X(SUBGROUP_MIN,         "subgroup_min",        "T:T",    NUMBER,    OP_COLLECTIVE,  SCAN) \
    X(SUBGROUP_MAX,         "subgroup_max",        "T:T",    NUMBER,    OP_COLLECTIVE,  SCAN) \
    X(SUBGROUP_AND,         "subgroup_and",        "T:T",    BITS,      OP_COLLECTIVE,  SCAN) \
    X(SUBGROUP_OR,          "subgroup_or",         "T:T",    BITS,      OP_COLLECTIVE,  SCAN) \
    X(SUBGROUP_XOR,         "subgroup_xor",        "T:T",    BITS,      OP_COLLECTIVE,  SCAN) \
    X(SUBGROUP_CLUSTER,     "subgroup_cluster",    "T:Tu",   ANY,       CROSS_,         REDUCTION) \
    X(SHUFFLE,              "shuffle",             "T:Tn",   ANY,       CROSS_,         NONE) \
    X(SHUFFLE_XOR,          "shuffle_xor",         "T:Tu",   ANY,       CROSS_,         NONE) \
    X(SHUFFLE_UP,           "shuffle_up",          "T:Tu",   ANY,       CROSS_,         NONE) \
    X(SHUFFLE_DOWN,         "shuffle_down",        "T:Tu",   ANY,       CROSS_,         NONE) \
    X(QUAD_BROADCAST,       "quad_broadcast",      "T:Tn",   ANY,       CROSS_,         NONE) \
    X(QUAD_SWAP,            "quad_swap",           "T:T",    ANY,       CROSS_,         DIRECTION)
/* clang-format on */

typedef enum Op {
#define X(opcode, name, signature, scalars, traits, immediate) OP_##opcode,
    OPCODES(X)
#undef X
        OP_COUNT
} Op;

typedef struct OpInfo {
    const char *name;
    const char *signature;
    uint16_t scalars; /* A ScalarClass. */
    uint16_t traits;
    uint8_t immediate; /* An ImmediateKind. */
} OpInfo;

extern const OpInfo op_table[OP_COUNT];

static inline bool op_has(Op op, uint32_t traits)
{
    return op_table[op].traits & traits;
}

static inline bool op_is_atomic(Op op)
{
    return op >= OP_ATOMIC_LOAD && op <= OP_ATOMIC_TRY_EXCHANGE;
}

static inline bool op_is_derivative(Op op)
{
    return (op >= OP_DPDX && op <= OP_SAMPLE) || op == OP_QUERY_LEVEL;
}

static inline bool op_is_subgroup(Op op)
{
    return op >= OP_SUBGROUP_ELECT && op <= OP_QUAD_SWAP;
}

/* Whether the first operand is the control instruction that it leaves or repeats. */
static inline bool op_has_target(Op op)
{
    return op >= OP_EXIT && op <= OP_BREAK_IF;
}

/* Which opcodes occur somewhere. It may hold more than do, never fewer. */
typedef struct OpSet {
    uint64_t words[4];
} OpSet;

_Static_assert(OP_COUNT <= 256, "an opcode is one byte");

static inline void op_set_add(OpSet *set, Op op)
{
    set->words[op / 64] |= (uint64_t)1 << op % 64;
}

/* Adds `first`, `last` and all between. */
void op_set_add_range(OpSet *set, Op first, Op last);

static inline void op_set_add_all(OpSet *set, const OpSet *more)
{
    for (uint32_t i = 0; i < COUNT_OF(set->words); i++)
        set->words[i] |= more->words[i];
}

static inline bool op_set_has(const OpSet *set, Op op)
{
    return set->words[op / 64] >> op % 64 & 1;
}

/* Whether the set has an opcode of a family, which runs from `first` for as long as `is_in_family` holds. */
bool op_set_has_family(const OpSet *ops, Op first, bool (*is_in_family)(Op op));

/* Whether some opcode in the set has one of these traits. */
bool op_set_has_traits(const OpSet *set, uint32_t traits);

#endif
