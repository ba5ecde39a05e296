/* Every opcode of RDNA 2 (gfx10.3), and the unfused multiply-adds that gfx1013 still has.
 *
 * A row is a name, an encoding and its number there, an action, the types of the destination and of three sources, and
 * traits. The types are those of the operands that the machine code spells out; traits add the rest.
 *
 *     SMEM          the first source is the base: an address or a buffer's descriptor
 *     DS            the sources are the address and two values
 *     MUBUF, MIMG   the one source is the value. For a narrow access, a type is that of the memory
 *
 * MUBUF, MTBUF, FLAT, GLOBAL and SCRATCH number their operations alike, so they share the MEM_ opcodes. */
#ifndef WEFT_RDNA_OPCODES_H
#define WEFT_RDNA_OPCODES_H

#include "base/base.h"

/* What an opcode does, given its types and traits. */
/* clang-format off */
typedef enum Action {
    /* Comparisons. The bits say which outcomes give true: less, equal, greater, unordered. */
    A_IF_F, A_IF_LT, A_IF_EQ, A_IF_LE, A_IF_GT, A_IF_LG, A_IF_GE, A_IF_O,
    A_IF_U, A_IF_NGE, A_IF_NLG, A_IF_NGT, A_IF_NLE, A_IF_NEQ, A_IF_NLT, A_IF_TRU,
    A_IF_CLASS,
    A_SPECIAL, /* No other opcode is like it. */
    A_NOP,     /* Waits, hints and cache control. */
    A_END, A_BRANCH, A_BRANCH_IF_ZERO, A_BRANCH_IF_SET,
    A_MOVE,
    A_SELECT,  /* The first source if the third is set, else the second. */
    A_AND, A_OR, A_XOR, A_ANDN1, A_ANDN2, A_ORN1, A_ORN2, A_NAND, A_NOR, A_XNOR, A_NOT,
    A_WHOLE_QUADS, A_QUAD_MASK,
    A_SHL, A_SHR, A_BIT_MASK, A_BIT_FIELD, A_REVERSE, A_COUNT_ZEROS, A_COUNT_ONES, A_FIRST_ZERO, A_FIRST_ONE, A_LEADING,
    A_CLEAR_BIT, A_SET_BIT, A_BIT_IS_CLEAR, A_BIT_IS_SET,
    A_ADD, A_SUB, A_MUL, A_MUL_HIGH, A_MAD, A_MIN, A_MAX, A_MIN3, A_MAX3, A_MED3, A_DOT,
    A_CONVERT, A_PACK,
    A_TRUNC, A_CEIL, A_ROUND, A_FLOOR, A_FRACT, A_EXP, A_LOG, A_RCP, A_RSQ, A_SQRT, A_SIN, A_COS,
    A_MANTISSA, A_EXPONENT, A_LDEXP, A_DIV_SCALE, A_DIV_FMAS, A_DIV_FIXUP,
    A_INTERPOLATE,
    /* Memory. An atomic may also have one of the actions above. */
    A_LOAD, A_STORE, A_EXCHANGE, A_COMPARE_EXCHANGE, A_INCREMENT, A_DECREMENT, A_MASKED_OR, A_SUB_OR_ZERO,
    A_SAMPLE, A_GATHER,
    ACTION_COUNT,
    A_IF_NE = A_IF_LG, A_IF_T = A_IF_O /* As integer comparisons spell them. */
} Action;

/* Plain bits are unsigned. X3 to X16 are that many words. */
typedef enum DataType {
    T_NO,
    T_U4, T_U8, T_U16, T_U24, T_U32, T_U64,
    T_I4, T_I8, T_I16, T_I24, T_I32, T_I64,
    T_F16, T_F32, T_F64,
    T_X3, T_X4, T_X8, T_X16,
    T_MASK, /* A bit for each lane: one word in wave32, two in wave64. */
    DATA_TYPE_COUNT
} DataType;
/* clang-format on */

enum {
    R_LOCAL = BIT(0), /* A function of one lane's sources, which rdna_compute knows. */
    R_SETS_SCC = BIT(1),
    R_READS_SCC = BIT(2),   /* As source 2. */
    R_MASK_IN = BIT(3),     /* Source 2 is a lane mask. */
    R_READS_VCC = BIT(4),   /* As source 3. */
    R_READS_M0 = BIT(5),    /* As source 3. */
    R_ACCUMULATES = BIT(6), /* Source 2 is the destination. */
    R_CARRY_OUT = BIT(7),   /* Destination 1 is a lane mask. */
    R_SAVES_EXEC = BIT(8),  /* Source 1 and destination 1 are EXEC. Destination 0 gets what EXEC was. */
    R_WRITES_EXEC = BIT(9), /* The same, but both destinations get the result. For v_cmpx, destination 0 is EXEC. */
    R_REVERSED = BIT(10),   /* The action takes sources 0 and 1 in the other order. */
    R_JUMPS = BIT(11),      /* The immediate is an offset in the code. */
    R_BARE = BIT(12),       /* The immediate means nothing. */
    R_ONLY_SHORT = BIT(13), /* Has no VOP3 form. */
    R_TO_SCALAR = BIT(14),  /* A vector instruction whose destination is a scalar register. */
    R_LITERAL_1 = BIT(15),  /* That source is always a literal. */
    R_LITERAL_2 = BIT(16),
    R_LEGACY = BIT(17),    /* Zero times anything is zero. */
    R_PACKED = BIT(18),    /* Works on both halves of each word. */
    R_ATOMIC = BIT(19),    /* Of MEM_ and IMAGE_ opcodes. It has a destination only with GLC. */
    R_FORMATTED = BIT(20), /* Converts texels. The number's low two bits count the components, less one. */
    R_LOW_HALF = BIT(21),  /* Of the register. A load keeps the other half. */
    R_HIGH_HALF = BIT(22),
    R_HALVES = BIT(23),     /* A buffer's components, or an image's gradients, are 16 bits each. */
    R_TWO_PLACES = BIT(24), /* LDS at two offsets, which count elements... */
    R_STRIDE_64 = BIT(25),  /* ...or 64 of them. */
    /* An image's addresses come in this order, with the coordinates after the gradients. The last three reuse bits
     * that no image opcode has. */
    R_OFFSET = BIT(26),
    R_BIAS = BIT(27),
    R_COMPARE = BIT(28),
    R_GRADIENTS = BIT(29),
    R_LEVEL = BIT(30),
    R_MIN_LEVEL = R_LOW_HALF,
    R_LEVEL_0 = R_HIGH_HALF,
    R_RAW = R_TWO_PLACES /* The texel's bits, with no conversion. */
};

/* clang-format off */
#define COMPARISON(X, test, T, S1, number) \
    X(V_CMP_##test##_##T,  VOPC, (number),      IF_##test, MASK, T, S1, NO, R_LOCAL) \
    X(V_CMPX_##test##_##T, VOPC, (number) + 16, IF_##test, MASK, T, S1, NO, R_LOCAL | R_WRITES_EXEC)
#define ORDERINGS(X, T, unequal, first) \
    COMPARISON(X, LT, T, T, (first) + 1) COMPARISON(X, EQ, T, T, (first) + 2) COMPARISON(X, LE, T, T, (first) + 3) \
    COMPARISON(X, GT, T, T, (first) + 4) COMPARISON(X, unequal, T, T, (first) + 5) COMPARISON(X, GE, T, T, (first) + 6)
#define INTEGER_COMPARISONS(X, TYPE, first) \
    COMPARISON(X, F, TYPE, TYPE, first) ORDERINGS(X, TYPE, NE, first) COMPARISON(X, T, TYPE, TYPE, (first) + 7)
#define FLOAT_COMPARISONS(X, T, first, unordered) \
    COMPARISON(X, F, T, T, first) ORDERINGS(X, T, LG, first) COMPARISON(X, O, T, T, (first) + 7) \
    COMPARISON(X, U, T, T, unordered)         COMPARISON(X, NGE, T, T, (unordered) + 1) \
    COMPARISON(X, NLG, T, T, (unordered) + 2) COMPARISON(X, NGT, T, T, (unordered) + 3) \
    COMPARISON(X, NLE, T, T, (unordered) + 4) COMPARISON(X, NEQ, T, T, (unordered) + 5) \
    COMPARISON(X, NLT, T, T, (unordered) + 6) COMPARISON(X, TRU, T, T, (unordered) + 7)
#define COMPARISONS(X) \
    FLOAT_COMPARISONS(X, F32, 0, 8)     COMPARISON(X, CLASS, F32, U32, 136) \
    FLOAT_COMPARISONS(X, F64, 32, 40)   COMPARISON(X, CLASS, F64, U32, 168) \
    FLOAT_COMPARISONS(X, F16, 200, 232) COMPARISON(X, CLASS, F16, U32, 143) \
    INTEGER_COMPARISONS(X, I32, 128) INTEGER_COMPARISONS(X, I64, 160) ORDERINGS(X, I16, NE, 136) \
    INTEGER_COMPARISONS(X, U32, 192) INTEGER_COMPARISONS(X, U64, 224) ORDERINGS(X, U16, NE, 168)

/* Families whose members are numbered by a rule. */
#define SCALAR_LOGIC(X, op, index) \
    X(S_##op##_B32,          SOP2, 14 + 2 * (index), op, U32, U32, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_##op##_B64,          SOP2, 15 + 2 * (index), op, U64, U64, U64, NO, R_LOCAL | R_SETS_SCC) \
    X(S_##op##_SAVEEXEC_B32, SOP1, 60 + (index),     op, U32, U32, NO,  NO, R_SAVES_EXEC | R_SETS_SCC) \
    X(S_##op##_SAVEEXEC_B64, SOP1, 36 + (index),     op, U64, U64, NO,  NO, R_SAVES_EXEC | R_SETS_SCC)
#define SCALAR_COMPARISON(X, test, index) \
    X(S_CMP_##test##_I32,  SOPC, (index),     IF_##test, NO, I32, I32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_CMP_##test##_U32,  SOPC, 6 + (index), IF_##test, NO, U32, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_CMPK_##test##_I32, SOPK, 3 + (index), IF_##test, NO, I32, I32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_CMPK_##test##_U32, SOPK, 9 + (index), IF_##test, NO, U32, U32, NO, R_LOCAL | R_SETS_SCC)
#define SCALAR_UNARY(X, op, number, action, traits) \
    X(S_##op##_B32, SOP1, (number),     action, U32, U32, NO, NO, traits) \
    X(S_##op##_B64, SOP1, (number) + 1, action, U64, U64, NO, NO, traits)
#define FLOAT_UNARY(X, op, number_16, number_32, number_64, action) \
    X(V_##op##_F16, VOP1, number_16, action, F16, F16, NO, NO, R_LOCAL) \
    X(V_##op##_F32, VOP1, number_32, action, F32, F32, NO, NO, R_LOCAL) \
    X(V_##op##_F64, VOP1, number_64, action, F64, F64, NO, NO, R_LOCAL)
#define OF_THREE(X, T, number) \
    X(V_MIN3_##T, VOP3, (number),     MIN3, T, T, T, T, R_LOCAL) \
    X(V_MAX3_##T, VOP3, (number) + 3, MAX3, T, T, T, T, R_LOCAL) \
    X(V_MED3_##T, VOP3, (number) + 6, MED3, T, T, T, T, R_LOCAL)
#define LDS_FORMS(X, op, letter, number, action, T, second_32, second_64, traits) \
    X(DS_##op##_##letter##32,     DS, (number),      action, NO,    U32, T##32, second_32, traits) \
    X(DS_##op##_RTN_##letter##32, DS, (number) + 32, action, T##32, U32, T##32, second_32, traits) \
    X(DS_##op##_##letter##64,     DS, (number) + 64, action, NO,    U32, T##64, second_64, traits) \
    X(DS_##op##_RTN_##letter##64, DS, (number) + 96, action, T##64, U32, T##64, second_64, traits)
#define LDS_ATOMIC(X, op, letter, number, action, T, traits) LDS_FORMS(X, op, letter, number, action, T, NO, NO, traits)
#define LDS_ATOMIC_OF_TWO(X, op, letter, number, action, T) LDS_FORMS(X, op, letter, number, action, T, T##32, T##64, 0)
#define FORMATTED(X, lanes, index, T, HALVES) \
    X(MEM_LOAD_FORMAT##lanes,      MUBUF, (index),       LOAD,  T,      NO,     NO, NO, R_FORMATTED) \
    X(MEM_STORE_FORMAT##lanes,     MUBUF, 4 + (index),   STORE, NO,     T,      NO, NO, R_FORMATTED) \
    X(MEM_LOAD_FORMAT_D16##lanes,  MUBUF, 128 + (index), LOAD,  HALVES, NO,     NO, NO, R_FORMATTED | R_HALVES) \
    X(MEM_STORE_FORMAT_D16##lanes, MUBUF, 132 + (index), STORE, NO,     HALVES, NO, NO, R_FORMATTED | R_HALVES)
#define ATOMIC(X, op, index, action, T) \
    X(MEM_ATOMIC_##op,      MUBUF, 48 + (index), action, T##32, T##32, NO, NO, R_ATOMIC) \
    X(MEM_ATOMIC_##op##_X2, MUBUF, 80 + (index), action, T##64, T##64, NO, NO, R_ATOMIC) \
    X(IMAGE_ATOMIC_##op,    MIMG,  15 + (index), action, T##32, T##32, NO, NO, R_ATOMIC)
/* With and without a comparison, and an offset. */
#define FILTER_FORMS(X, stem, kind, end, number, step, action, traits) \
    X(stem##kind##end,         MIMG, (number),              action, U32, NO, NO, NO, traits) \
    X(stem##_C##kind##end,     MIMG, (number) + (step),     action, U32, NO, NO, NO, (traits) | R_COMPARE) \
    X(stem##kind##_O##end,     MIMG, (number) + 2 * (step), action, U32, NO, NO, NO, (traits) | R_OFFSET) \
    X(stem##_C##kind##_O##end, MIMG, (number) + 3 * (step), action, U32, NO, NO, NO, (traits) | R_COMPARE | R_OFFSET)
#define FILTER(X, kind, index, traits) \
    FILTER_FORMS(X, IMAGE_SAMPLE,  kind, , 32 + (index), 8, SAMPLE, traits) \
    FILTER_FORMS(X, IMAGE_GATHER4, kind, , 64 + (index), 8, GATHER, traits)
#define GRADIENTS(X, kind, number, step, traits) \
    FILTER_FORMS(X, IMAGE_SAMPLE, kind,     , (number),       step, SAMPLE, (traits) | R_GRADIENTS) \
    FILTER_FORMS(X, IMAGE_SAMPLE, kind, _G16, (number) + 128, step, SAMPLE, (traits) | R_GRADIENTS | R_HALVES)

#define RDNA_OPCODES(X) \
    X(S_ADD_U32,         SOP2, 0,  ADD,       U32, U32, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_SUB_U32,         SOP2, 1,  SUB,       U32, U32, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_ADD_I32,         SOP2, 2,  ADD,       I32, I32, I32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_SUB_I32,         SOP2, 3,  SUB,       I32, I32, I32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_ADDC_U32,        SOP2, 4,  ADD,       U32, U32, U32, NO, R_LOCAL | R_READS_SCC | R_SETS_SCC) \
    X(S_SUBB_U32,        SOP2, 5,  SUB,       U32, U32, U32, NO, R_LOCAL | R_READS_SCC | R_SETS_SCC) \
    X(S_MIN_I32,         SOP2, 6,  MIN,       I32, I32, I32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_MIN_U32,         SOP2, 7,  MIN,       U32, U32, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_MAX_I32,         SOP2, 8,  MAX,       I32, I32, I32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_MAX_U32,         SOP2, 9,  MAX,       U32, U32, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_CSELECT_B32,     SOP2, 10, SELECT,    U32, U32, U32, NO, R_LOCAL | R_READS_SCC) \
    X(S_CSELECT_B64,     SOP2, 11, SELECT,    U64, U64, U64, NO, R_LOCAL | R_READS_SCC) \
    SCALAR_LOGIC(X, AND,   0) \
    SCALAR_LOGIC(X, OR,    1) \
    SCALAR_LOGIC(X, XOR,   2) \
    SCALAR_LOGIC(X, ANDN2, 3) \
    SCALAR_LOGIC(X, ORN2,  4) \
    SCALAR_LOGIC(X, NAND,  5) \
    SCALAR_LOGIC(X, NOR,   6) \
    SCALAR_LOGIC(X, XNOR,  7) \
    X(S_LSHL_B32,        SOP2, 30, SHL,       U32, U32, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_LSHL_B64,        SOP2, 31, SHL,       U64, U64, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_LSHR_B32,        SOP2, 32, SHR,       U32, U32, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_LSHR_B64,        SOP2, 33, SHR,       U64, U64, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_ASHR_I32,        SOP2, 34, SHR,       I32, I32, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_ASHR_I64,        SOP2, 35, SHR,       I64, I64, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_BFM_B32,         SOP2, 36, BIT_MASK,  U32, U32, U32, NO, R_LOCAL) \
    X(S_BFM_B64,         SOP2, 37, BIT_MASK,  U64, U32, U32, NO, R_LOCAL) \
    X(S_MUL_I32,         SOP2, 38, MUL,       I32, I32, I32, NO, R_LOCAL) \
    X(S_BFE_U32,         SOP2, 39, BIT_FIELD, U32, U32, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_BFE_I32,         SOP2, 40, BIT_FIELD, I32, I32, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_BFE_U64,         SOP2, 41, BIT_FIELD, U64, U64, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_BFE_I64,         SOP2, 42, BIT_FIELD, I64, I64, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_ABSDIFF_I32,     SOP2, 44, SPECIAL,   I32, I32, I32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_LSHL1_ADD_U32,   SOP2, 46, SPECIAL,   U32, U32, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_LSHL2_ADD_U32,   SOP2, 47, SPECIAL,   U32, U32, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_LSHL3_ADD_U32,   SOP2, 48, SPECIAL,   U32, U32, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_LSHL4_ADD_U32,   SOP2, 49, SPECIAL,   U32, U32, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_PACK_LL_B32_B16, SOP2, 50, SPECIAL,   U32, U32, U32, NO, R_LOCAL) \
    X(S_PACK_LH_B32_B16, SOP2, 51, SPECIAL,   U32, U32, U32, NO, R_LOCAL) \
    X(S_PACK_HH_B32_B16, SOP2, 52, SPECIAL,   U32, U32, U32, NO, R_LOCAL) \
    X(S_MUL_HI_U32,      SOP2, 53, MUL_HIGH,  U32, U32, U32, NO, R_LOCAL) \
    X(S_MUL_HI_I32,      SOP2, 54, MUL_HIGH,  I32, I32, I32, NO, R_LOCAL) \
    \
    X(S_MOVK_I32,             SOPK, 0,  MOVE,    I32, I32, NO,  NO, R_LOCAL) \
    X(S_VERSION,              SOPK, 1,  NOP,     NO,  NO,  NO,  NO, 0) \
    X(S_CMOVK_I32,            SOPK, 2,  SELECT,  I32, I32, I32, NO, R_LOCAL | R_READS_SCC) \
    SCALAR_COMPARISON(X, EQ, 0) \
    SCALAR_COMPARISON(X, LG, 1) \
    SCALAR_COMPARISON(X, GT, 2) \
    SCALAR_COMPARISON(X, GE, 3) \
    SCALAR_COMPARISON(X, LT, 4) \
    SCALAR_COMPARISON(X, LE, 5) \
    X(S_ADDK_I32,             SOPK, 15, ADD,     I32, I32, I32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_MULK_I32,             SOPK, 16, MUL,     I32, I32, I32, NO, R_LOCAL) \
    X(S_GETREG_B32,           SOPK, 18, SPECIAL, U32, NO,  NO,  NO, 0) \
    X(S_SETREG_B32,           SOPK, 19, SPECIAL, NO,  U32, NO,  NO, 0) \
    X(S_SETREG_IMM32_B32,     SOPK, 21, SPECIAL, NO,  U32, NO,  NO, 0) \
    X(S_CALL_B64,             SOPK, 22, SPECIAL, U64, NO,  NO,  NO, R_JUMPS) \
    X(S_WAITCNT_VSCNT,        SOPK, 23, NOP,     NO,  U32, NO,  NO, 0) \
    X(S_WAITCNT_VMCNT,        SOPK, 24, NOP,     NO,  U32, NO,  NO, 0) \
    X(S_WAITCNT_EXPCNT,       SOPK, 25, NOP,     NO,  U32, NO,  NO, 0) \
    X(S_WAITCNT_LGKMCNT,      SOPK, 26, NOP,     NO,  U32, NO,  NO, 0) \
    X(S_SUBVECTOR_LOOP_BEGIN, SOPK, 27, SPECIAL, U32, U32, NO,  NO, R_JUMPS) \
    X(S_SUBVECTOR_LOOP_END,   SOPK, 28, SPECIAL, U32, U32, NO,  NO, R_JUMPS) \
    \
    SCALAR_UNARY(X, MOV,      3,  MOVE,        R_LOCAL) \
    SCALAR_UNARY(X, NOT,      7,  NOT,         R_LOCAL | R_SETS_SCC) \
    SCALAR_UNARY(X, WQM,      9,  WHOLE_QUADS, R_LOCAL | R_SETS_SCC) \
    SCALAR_UNARY(X, BREV,     11, REVERSE,     R_LOCAL) \
    SCALAR_UNARY(X, QUADMASK, 44, QUAD_MASK,   R_LOCAL | R_SETS_SCC) \
    SCALAR_UNARY(X, MOVRELS,  46, SPECIAL,     R_READS_M0) \
    SCALAR_UNARY(X, MOVRELD,  48, SPECIAL,     R_READS_M0) \
    X(S_CMOV_B32,             SOP1, 5,  SELECT,      U32, U32, U32, NO, R_LOCAL | R_READS_SCC) \
    X(S_CMOV_B64,             SOP1, 6,  SELECT,      U64, U64, U64, NO, R_LOCAL | R_READS_SCC) \
    X(S_BCNT0_I32_B32,        SOP1, 13, COUNT_ZEROS, U32, U32, NO,  NO, R_LOCAL | R_SETS_SCC) \
    X(S_BCNT0_I32_B64,        SOP1, 14, COUNT_ZEROS, U32, U64, NO,  NO, R_LOCAL | R_SETS_SCC) \
    X(S_BCNT1_I32_B32,        SOP1, 15, COUNT_ONES,  U32, U32, NO,  NO, R_LOCAL | R_SETS_SCC) \
    X(S_BCNT1_I32_B64,        SOP1, 16, COUNT_ONES,  U32, U64, NO,  NO, R_LOCAL | R_SETS_SCC) \
    X(S_FF0_I32_B32,          SOP1, 17, FIRST_ZERO,  U32, U32, NO,  NO, R_LOCAL) \
    X(S_FF0_I32_B64,          SOP1, 18, FIRST_ZERO,  U32, U64, NO,  NO, R_LOCAL) \
    X(S_FF1_I32_B32,          SOP1, 19, FIRST_ONE,   U32, U32, NO,  NO, R_LOCAL) \
    X(S_FF1_I32_B64,          SOP1, 20, FIRST_ONE,   U32, U64, NO,  NO, R_LOCAL) \
    X(S_FLBIT_I32_B32,        SOP1, 21, LEADING,     U32, U32, NO,  NO, R_LOCAL) \
    X(S_FLBIT_I32_B64,        SOP1, 22, LEADING,     U32, U64, NO,  NO, R_LOCAL) \
    X(S_FLBIT_I32,            SOP1, 23, LEADING,     U32, I32, NO,  NO, R_LOCAL) \
    X(S_FLBIT_I32_I64,        SOP1, 24, LEADING,     U32, I64, NO,  NO, R_LOCAL) \
    X(S_SEXT_I32_I8,          SOP1, 25, CONVERT,     I32, I8,  NO,  NO, R_LOCAL) \
    X(S_SEXT_I32_I16,         SOP1, 26, CONVERT,     I32, I16, NO,  NO, R_LOCAL) \
    X(S_BITSET0_B32,          SOP1, 27, CLEAR_BIT,   U32, U32, NO,  NO, R_LOCAL | R_ACCUMULATES) \
    X(S_BITSET0_B64,          SOP1, 28, CLEAR_BIT,   U64, U32, NO,  NO, R_LOCAL | R_ACCUMULATES) \
    X(S_BITSET1_B32,          SOP1, 29, SET_BIT,     U32, U32, NO,  NO, R_LOCAL | R_ACCUMULATES) \
    X(S_BITSET1_B64,          SOP1, 30, SET_BIT,     U64, U32, NO,  NO, R_LOCAL | R_ACCUMULATES) \
    X(S_GETPC_B64,            SOP1, 31, SPECIAL,     U64, NO,  NO,  NO, 0) \
    X(S_SETPC_B64,            SOP1, 32, SPECIAL,     NO,  U64, NO,  NO, 0) \
    X(S_SWAPPC_B64,           SOP1, 33, SPECIAL,     U64, U64, NO,  NO, 0) \
    X(S_RFE_B64,              SOP1, 34, SPECIAL,     NO,  U64, NO,  NO, 0) \
    X(S_ABS_I32,              SOP1, 52, SPECIAL,     I32, I32, NO,  NO, R_LOCAL | R_SETS_SCC) \
    X(S_ANDN1_SAVEEXEC_B64,   SOP1, 55, ANDN1,       U64, U64, NO,  NO, R_SAVES_EXEC | R_SETS_SCC) \
    X(S_ORN1_SAVEEXEC_B64,    SOP1, 56, ORN1,        U64, U64, NO,  NO, R_SAVES_EXEC | R_SETS_SCC) \
    X(S_ANDN1_WREXEC_B64,     SOP1, 57, ANDN1,       U64, U64, NO,  NO, R_WRITES_EXEC | R_SETS_SCC) \
    X(S_ANDN2_WREXEC_B64,     SOP1, 58, ANDN2,       U64, U64, NO,  NO, R_WRITES_EXEC | R_SETS_SCC) \
    X(S_BITREPLICATE_B64_B32, SOP1, 59, SPECIAL,     U64, U32, NO,  NO, R_LOCAL) \
    X(S_ANDN1_SAVEEXEC_B32,   SOP1, 68, ANDN1,       U32, U32, NO,  NO, R_SAVES_EXEC | R_SETS_SCC) \
    X(S_ORN1_SAVEEXEC_B32,    SOP1, 69, ORN1,        U32, U32, NO,  NO, R_SAVES_EXEC | R_SETS_SCC) \
    X(S_ANDN1_WREXEC_B32,     SOP1, 70, ANDN1,       U32, U32, NO,  NO, R_WRITES_EXEC | R_SETS_SCC) \
    X(S_ANDN2_WREXEC_B32,     SOP1, 71, ANDN2,       U32, U32, NO,  NO, R_WRITES_EXEC | R_SETS_SCC) \
    X(S_MOVRELSD_2_B32,       SOP1, 73, SPECIAL,     U32, U32, NO,  NO, R_READS_M0) \
    \
    X(S_BITCMP0_B32, SOPC, 12, BIT_IS_CLEAR, NO, U32, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_BITCMP1_B32, SOPC, 13, BIT_IS_SET,   NO, U32, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_BITCMP0_B64, SOPC, 14, BIT_IS_CLEAR, NO, U64, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_BITCMP1_B64, SOPC, 15, BIT_IS_SET,   NO, U64, U32, NO, R_LOCAL | R_SETS_SCC) \
    X(S_CMP_EQ_U64,  SOPC, 18, IF_EQ,        NO, U64, U64, NO, R_LOCAL | R_SETS_SCC) \
    X(S_CMP_LG_U64,  SOPC, 19, IF_LG,        NO, U64, U64, NO, R_LOCAL | R_SETS_SCC) \
    \
    X(S_NOP,                      SOPP, 0,  NOP,            NO, NO, NO, NO, 0) \
    X(S_ENDPGM,                   SOPP, 1,  END,            NO, NO, NO, NO, 0) \
    X(S_BRANCH,                   SOPP, 2,  BRANCH,         NO, NO, NO, NO, R_JUMPS) \
    X(S_WAKEUP,                   SOPP, 3,  NOP,            NO, NO, NO, NO, R_BARE) \
    X(S_CBRANCH_SCC0,             SOPP, 4,  BRANCH_IF_ZERO, NO, NO, NO, NO, R_JUMPS) \
    X(S_CBRANCH_SCC1,             SOPP, 5,  BRANCH_IF_SET,  NO, NO, NO, NO, R_JUMPS) \
    X(S_CBRANCH_VCCZ,             SOPP, 6,  BRANCH_IF_ZERO, NO, NO, NO, NO, R_JUMPS) \
    X(S_CBRANCH_VCCNZ,            SOPP, 7,  BRANCH_IF_SET,  NO, NO, NO, NO, R_JUMPS) \
    X(S_CBRANCH_EXECZ,            SOPP, 8,  BRANCH_IF_ZERO, NO, NO, NO, NO, R_JUMPS) \
    X(S_CBRANCH_EXECNZ,           SOPP, 9,  BRANCH_IF_SET,  NO, NO, NO, NO, R_JUMPS) \
    X(S_BARRIER,                  SOPP, 10, SPECIAL,        NO, NO, NO, NO, R_BARE) \
    X(S_SETKILL,                  SOPP, 11, SPECIAL,        NO, NO, NO, NO, 0) \
    X(S_WAITCNT,                  SOPP, 12, NOP,            NO, NO, NO, NO, 0) \
    X(S_SETHALT,                  SOPP, 13, SPECIAL,        NO, NO, NO, NO, 0) \
    X(S_SLEEP,                    SOPP, 14, NOP,            NO, NO, NO, NO, 0) \
    X(S_SETPRIO,                  SOPP, 15, NOP,            NO, NO, NO, NO, 0) \
    X(S_SENDMSG,                  SOPP, 16, SPECIAL,        NO, NO, NO, NO, R_READS_M0) \
    X(S_SENDMSGHALT,              SOPP, 17, SPECIAL,        NO, NO, NO, NO, R_READS_M0) \
    X(S_TRAP,                     SOPP, 18, SPECIAL,        NO, NO, NO, NO, 0) \
    X(S_ICACHE_INV,               SOPP, 19, NOP,            NO, NO, NO, NO, R_BARE) \
    X(S_INCPERFLEVEL,             SOPP, 20, NOP,            NO, NO, NO, NO, 0) \
    X(S_DECPERFLEVEL,             SOPP, 21, NOP,            NO, NO, NO, NO, 0) \
    X(S_TTRACEDATA,               SOPP, 22, NOP,            NO, NO, NO, NO, R_BARE) \
    X(S_CBRANCH_CDBGSYS,          SOPP, 23, SPECIAL,        NO, NO, NO, NO, R_JUMPS) \
    X(S_CBRANCH_CDBGUSER,         SOPP, 24, SPECIAL,        NO, NO, NO, NO, R_JUMPS) \
    X(S_CBRANCH_CDBGSYS_OR_USER,  SOPP, 25, SPECIAL,        NO, NO, NO, NO, R_JUMPS) \
    X(S_CBRANCH_CDBGSYS_AND_USER, SOPP, 26, SPECIAL,        NO, NO, NO, NO, R_JUMPS) \
    X(S_ENDPGM_SAVED,             SOPP, 27, END,            NO, NO, NO, NO, R_BARE) \
    X(S_ENDPGM_ORDERED_PS_DONE,   SOPP, 30, END,            NO, NO, NO, NO, R_BARE) \
    X(S_CODE_END,                 SOPP, 31, SPECIAL,        NO, NO, NO, NO, R_BARE) \
    X(S_INST_PREFETCH,            SOPP, 32, NOP,            NO, NO, NO, NO, 0) \
    X(S_CLAUSE,                   SOPP, 33, NOP,            NO, NO, NO, NO, 0) \
    X(S_WAIT_IDLE,                SOPP, 34, NOP,            NO, NO, NO, NO, R_BARE) \
    X(S_WAITCNT_DEPCTR,           SOPP, 35, NOP,            NO, NO, NO, NO, 0) \
    X(S_ROUND_MODE,               SOPP, 36, SPECIAL,        NO, NO, NO, NO, 0) \
    X(S_DENORM_MODE,              SOPP, 37, SPECIAL,        NO, NO, NO, NO, 0) \
    X(S_TTRACEDATA_IMM,           SOPP, 40, NOP,            NO, NO, NO, NO, 0) \
    \
    X(S_LOAD_DWORD,           SMEM, 0,  LOAD,    U32, U64, NO, NO, 0) \
    X(S_LOAD_DWORDX2,         SMEM, 1,  LOAD,    U64, U64, NO, NO, 0) \
    X(S_LOAD_DWORDX4,         SMEM, 2,  LOAD,    X4,  U64, NO, NO, 0) \
    X(S_LOAD_DWORDX8,         SMEM, 3,  LOAD,    X8,  U64, NO, NO, 0) \
    X(S_LOAD_DWORDX16,        SMEM, 4,  LOAD,    X16, U64, NO, NO, 0) \
    X(S_BUFFER_LOAD_DWORD,    SMEM, 8,  LOAD,    U32, X4,  NO, NO, 0) \
    X(S_BUFFER_LOAD_DWORDX2,  SMEM, 9,  LOAD,    U64, X4,  NO, NO, 0) \
    X(S_BUFFER_LOAD_DWORDX4,  SMEM, 10, LOAD,    X4,  X4,  NO, NO, 0) \
    X(S_BUFFER_LOAD_DWORDX8,  SMEM, 11, LOAD,    X8,  X4,  NO, NO, 0) \
    X(S_BUFFER_LOAD_DWORDX16, SMEM, 12, LOAD,    X16, X4,  NO, NO, 0) \
    X(S_GL1_INV,              SMEM, 31, NOP,     NO,  NO,  NO, NO, 0) \
    X(S_DCACHE_INV,           SMEM, 32, NOP,     NO,  NO,  NO, NO, 0) \
    X(S_MEMTIME,              SMEM, 36, SPECIAL, U64, NO,  NO, NO, 0) \
    X(S_MEMREALTIME,          SMEM, 37, SPECIAL, U64, NO,  NO, NO, 0) \
    X(S_ATC_PROBE,            SMEM, 38, NOP,     NO,  U64, NO, NO, 0) \
    X(S_ATC_PROBE_BUFFER,     SMEM, 39, NOP,     NO,  X4,  NO, NO, 0) \
    \
    COMPARISONS(X) \
    \
    X(V_CNDMASK_B32,       VOP2, 1,  SELECT,   U32, U32, U32, NO,  R_LOCAL | R_MASK_IN | R_REVERSED) \
    X(V_DOT2C_F32_F16,     VOP2, 2,  DOT,      F32, F16, F16, NO,  R_LOCAL | R_ACCUMULATES | R_ONLY_SHORT) \
    X(V_ADD_F32,           VOP2, 3,  ADD,      F32, F32, F32, NO,  R_LOCAL) \
    X(V_SUB_F32,           VOP2, 4,  SUB,      F32, F32, F32, NO,  R_LOCAL) \
    X(V_SUBREV_F32,        VOP2, 5,  SUB,      F32, F32, F32, NO,  R_LOCAL | R_REVERSED) \
    X(V_FMAC_LEGACY_F32,   VOP2, 6,  MAD,      F32, F32, F32, NO,  R_LOCAL | R_ACCUMULATES | R_LEGACY) \
    X(V_MUL_LEGACY_F32,    VOP2, 7,  MUL,      F32, F32, F32, NO,  R_LOCAL | R_LEGACY) \
    X(V_MUL_F32,           VOP2, 8,  MUL,      F32, F32, F32, NO,  R_LOCAL) \
    X(V_MUL_I32_I24,       VOP2, 9,  MUL,      I32, I24, I24, NO,  R_LOCAL) \
    X(V_MUL_HI_I32_I24,    VOP2, 10, MUL_HIGH, I32, I24, I24, NO,  R_LOCAL) \
    X(V_MUL_U32_U24,       VOP2, 11, MUL,      U32, U24, U24, NO,  R_LOCAL) \
    X(V_MUL_HI_U32_U24,    VOP2, 12, MUL_HIGH, U32, U24, U24, NO,  R_LOCAL) \
    X(V_DOT4C_I32_I8,      VOP2, 13, DOT,      I32, I8,  I8,  NO,  R_LOCAL | R_ACCUMULATES | R_ONLY_SHORT) \
    X(V_MIN_F32,           VOP2, 15, MIN,      F32, F32, F32, NO,  R_LOCAL) \
    X(V_MAX_F32,           VOP2, 16, MAX,      F32, F32, F32, NO,  R_LOCAL) \
    X(V_MIN_I32,           VOP2, 17, MIN,      I32, I32, I32, NO,  R_LOCAL) \
    X(V_MAX_I32,           VOP2, 18, MAX,      I32, I32, I32, NO,  R_LOCAL) \
    X(V_MIN_U32,           VOP2, 19, MIN,      U32, U32, U32, NO,  R_LOCAL) \
    X(V_MAX_U32,           VOP2, 20, MAX,      U32, U32, U32, NO,  R_LOCAL) \
    X(V_LSHRREV_B32,       VOP2, 22, SHR,      U32, U32, U32, NO,  R_LOCAL | R_REVERSED) \
    X(V_ASHRREV_I32,       VOP2, 24, SHR,      I32, U32, I32, NO,  R_LOCAL | R_REVERSED) \
    X(V_LSHLREV_B32,       VOP2, 26, SHL,      U32, U32, U32, NO,  R_LOCAL | R_REVERSED) \
    X(V_AND_B32,           VOP2, 27, AND,      U32, U32, U32, NO,  R_LOCAL) \
    X(V_OR_B32,            VOP2, 28, OR,       U32, U32, U32, NO,  R_LOCAL) \
    X(V_XOR_B32,           VOP2, 29, XOR,      U32, U32, U32, NO,  R_LOCAL) \
    X(V_XNOR_B32,          VOP2, 30, XNOR,     U32, U32, U32, NO,  R_LOCAL) \
    X(V_MAC_F32,           VOP2, 31, MAD,      F32, F32, F32, NO,  R_LOCAL | R_ACCUMULATES) \
    X(V_MADMK_F32,         VOP2, 32, MAD,      F32, F32, F32, F32, R_LOCAL | R_LITERAL_1 | R_ONLY_SHORT) \
    X(V_MADAK_F32,         VOP2, 33, MAD,      F32, F32, F32, F32, R_LOCAL | R_LITERAL_2 | R_ONLY_SHORT) \
    X(V_ADD_NC_U32,        VOP2, 37, ADD,      U32, U32, U32, NO,  R_LOCAL) \
    X(V_SUB_NC_U32,        VOP2, 38, SUB,      U32, U32, U32, NO,  R_LOCAL) \
    X(V_SUBREV_NC_U32,     VOP2, 39, SUB,      U32, U32, U32, NO,  R_LOCAL | R_REVERSED) \
    X(V_ADD_CO_CI_U32,     VOP2, 40, ADD,      U32, U32, U32, NO,  R_LOCAL | R_CARRY_OUT | R_MASK_IN) \
    X(V_SUB_CO_CI_U32,     VOP2, 41, SUB,      U32, U32, U32, NO,  R_LOCAL | R_CARRY_OUT | R_MASK_IN) \
    X(V_SUBREV_CO_CI_U32,  VOP2, 42, SUB,      U32, U32, U32, NO,  R_LOCAL | R_CARRY_OUT | R_MASK_IN | R_REVERSED) \
    X(V_FMAC_F32,          VOP2, 43, MAD,      F32, F32, F32, NO,  R_LOCAL | R_ACCUMULATES) \
    X(V_FMAMK_F32,         VOP2, 44, MAD,      F32, F32, F32, F32, R_LOCAL | R_LITERAL_1 | R_ONLY_SHORT) \
    X(V_FMAAK_F32,         VOP2, 45, MAD,      F32, F32, F32, F32, R_LOCAL | R_LITERAL_2 | R_ONLY_SHORT) \
    X(V_CVT_PKRTZ_F16_F32, VOP2, 47, PACK,     U32, F32, F32, NO,  R_LOCAL) \
    X(V_ADD_F16,           VOP2, 50, ADD,      F16, F16, F16, NO,  R_LOCAL) \
    X(V_SUB_F16,           VOP2, 51, SUB,      F16, F16, F16, NO,  R_LOCAL) \
    X(V_SUBREV_F16,        VOP2, 52, SUB,      F16, F16, F16, NO,  R_LOCAL | R_REVERSED) \
    X(V_MUL_F16,           VOP2, 53, MUL,      F16, F16, F16, NO,  R_LOCAL) \
    X(V_FMAC_F16,          VOP2, 54, MAD,      F16, F16, F16, NO,  R_LOCAL | R_ACCUMULATES) \
    X(V_FMAMK_F16,         VOP2, 55, MAD,      F16, F16, F16, F16, R_LOCAL | R_LITERAL_1 | R_ONLY_SHORT) \
    X(V_FMAAK_F16,         VOP2, 56, MAD,      F16, F16, F16, F16, R_LOCAL | R_LITERAL_2 | R_ONLY_SHORT) \
    X(V_MAX_F16,           VOP2, 57, MAX,      F16, F16, F16, NO,  R_LOCAL) \
    X(V_MIN_F16,           VOP2, 58, MIN,      F16, F16, F16, NO,  R_LOCAL) \
    X(V_LDEXP_F16,         VOP2, 59, LDEXP,    F16, F16, I16, NO,  R_LOCAL) \
    X(V_PK_FMAC_F16,       VOP2, 60, MAD,      F16, F16, F16, NO,  R_LOCAL | R_ACCUMULATES | R_PACKED | R_ONLY_SHORT) \
    \
    X(V_NOP,               VOP1, 0,   NOP,       NO,  NO,  NO, NO, 0) \
    X(V_MOV_B32,           VOP1, 1,   MOVE,      U32, U32, NO, NO, R_LOCAL) \
    X(V_READFIRSTLANE_B32, VOP1, 2,   SPECIAL,   U32, U32, NO, NO, R_TO_SCALAR | R_ONLY_SHORT) \
    X(V_CVT_I32_F64,       VOP1, 3,   CONVERT,   I32, F64, NO, NO, R_LOCAL) \
    X(V_CVT_F64_I32,       VOP1, 4,   CONVERT,   F64, I32, NO, NO, R_LOCAL) \
    X(V_CVT_F32_I32,       VOP1, 5,   CONVERT,   F32, I32, NO, NO, R_LOCAL) \
    X(V_CVT_F32_U32,       VOP1, 6,   CONVERT,   F32, U32, NO, NO, R_LOCAL) \
    X(V_CVT_U32_F32,       VOP1, 7,   CONVERT,   U32, F32, NO, NO, R_LOCAL) \
    X(V_CVT_I32_F32,       VOP1, 8,   CONVERT,   I32, F32, NO, NO, R_LOCAL) \
    X(V_CVT_F16_F32,       VOP1, 10,  CONVERT,   F16, F32, NO, NO, R_LOCAL) \
    X(V_CVT_F32_F16,       VOP1, 11,  CONVERT,   F32, F16, NO, NO, R_LOCAL) \
    X(V_CVT_RPI_I32_F32,   VOP1, 12,  SPECIAL,   I32, F32, NO, NO, R_LOCAL) \
    X(V_CVT_FLR_I32_F32,   VOP1, 13,  SPECIAL,   I32, F32, NO, NO, R_LOCAL) \
    X(V_CVT_OFF_F32_I4,    VOP1, 14,  SPECIAL,   F32, I4,  NO, NO, R_LOCAL) \
    X(V_CVT_F32_F64,       VOP1, 15,  CONVERT,   F32, F64, NO, NO, R_LOCAL) \
    X(V_CVT_F64_F32,       VOP1, 16,  CONVERT,   F64, F32, NO, NO, R_LOCAL) \
    X(V_CVT_F32_UBYTE0,    VOP1, 17,  SPECIAL,   F32, U32, NO, NO, R_LOCAL) \
    X(V_CVT_F32_UBYTE1,    VOP1, 18,  SPECIAL,   F32, U32, NO, NO, R_LOCAL) \
    X(V_CVT_F32_UBYTE2,    VOP1, 19,  SPECIAL,   F32, U32, NO, NO, R_LOCAL) \
    X(V_CVT_F32_UBYTE3,    VOP1, 20,  SPECIAL,   F32, U32, NO, NO, R_LOCAL) \
    X(V_CVT_U32_F64,       VOP1, 21,  CONVERT,   U32, F64, NO, NO, R_LOCAL) \
    X(V_CVT_F64_U32,       VOP1, 22,  CONVERT,   F64, U32, NO, NO, R_LOCAL) \
    FLOAT_UNARY(X, FRACT,      95, 32, 62, FRACT) \
    FLOAT_UNARY(X, TRUNC,      93, 33, 23, TRUNC) \
    FLOAT_UNARY(X, CEIL,       92, 34, 24, CEIL) \
    FLOAT_UNARY(X, RNDNE,      94, 35, 25, ROUND) \
    FLOAT_UNARY(X, FLOOR,      91, 36, 26, FLOOR) \
    FLOAT_UNARY(X, RCP,        84, 42, 47, RCP) \
    FLOAT_UNARY(X, RSQ,        86, 46, 49, RSQ) \
    FLOAT_UNARY(X, SQRT,       85, 51, 52, SQRT) \
    FLOAT_UNARY(X, FREXP_MANT, 89, 64, 61, MANTISSA) \
    X(V_PIPEFLUSH,         VOP1, 27,  NOP,       NO,  NO,  NO, NO, 0) \
    X(V_EXP_F32,           VOP1, 37,  EXP,       F32, F32, NO, NO, R_LOCAL) \
    X(V_LOG_F32,           VOP1, 39,  LOG,       F32, F32, NO, NO, R_LOCAL) \
    X(V_RCP_IFLAG_F32,     VOP1, 43,  RCP,       F32, F32, NO, NO, R_LOCAL) \
    X(V_SIN_F32,           VOP1, 53,  SIN,       F32, F32, NO, NO, R_LOCAL) \
    X(V_COS_F32,           VOP1, 54,  COS,       F32, F32, NO, NO, R_LOCAL) \
    X(V_NOT_B32,           VOP1, 55,  NOT,       U32, U32, NO, NO, R_LOCAL) \
    X(V_BFREV_B32,         VOP1, 56,  REVERSE,   U32, U32, NO, NO, R_LOCAL) \
    X(V_FFBH_U32,          VOP1, 57,  LEADING,   U32, U32, NO, NO, R_LOCAL) \
    X(V_FFBL_B32,          VOP1, 58,  FIRST_ONE, U32, U32, NO, NO, R_LOCAL) \
    X(V_FFBH_I32,          VOP1, 59,  LEADING,   U32, I32, NO, NO, R_LOCAL) \
    X(V_FREXP_EXP_I32_F64, VOP1, 60,  EXPONENT,  I32, F64, NO, NO, R_LOCAL) \
    X(V_FREXP_EXP_I32_F32, VOP1, 63,  EXPONENT,  I32, F32, NO, NO, R_LOCAL) \
    X(V_CLREXCP,           VOP1, 65,  NOP,       NO,  NO,  NO, NO, 0) \
    X(V_MOVRELD_B32,       VOP1, 66,  SPECIAL,   U32, U32, NO, NO, R_READS_M0) \
    X(V_MOVRELS_B32,       VOP1, 67,  SPECIAL,   U32, U32, NO, NO, R_READS_M0) \
    X(V_MOVRELSD_B32,      VOP1, 68,  SPECIAL,   U32, U32, NO, NO, R_READS_M0) \
    X(V_MOVRELSD_2_B32,    VOP1, 72,  SPECIAL,   U32, U32, NO, NO, R_READS_M0) \
    X(V_CVT_F16_U16,       VOP1, 80,  CONVERT,   F16, U16, NO, NO, R_LOCAL) \
    X(V_CVT_F16_I16,       VOP1, 81,  CONVERT,   F16, I16, NO, NO, R_LOCAL) \
    X(V_CVT_U16_F16,       VOP1, 82,  CONVERT,   U16, F16, NO, NO, R_LOCAL) \
    X(V_CVT_I16_F16,       VOP1, 83,  CONVERT,   I16, F16, NO, NO, R_LOCAL) \
    X(V_LOG_F16,           VOP1, 87,  LOG,       F16, F16, NO, NO, R_LOCAL) \
    X(V_EXP_F16,           VOP1, 88,  EXP,       F16, F16, NO, NO, R_LOCAL) \
    X(V_FREXP_EXP_I16_F16, VOP1, 90,  EXPONENT,  I16, F16, NO, NO, R_LOCAL) \
    X(V_SIN_F16,           VOP1, 96,  SIN,       F16, F16, NO, NO, R_LOCAL) \
    X(V_COS_F16,           VOP1, 97,  COS,       F16, F16, NO, NO, R_LOCAL) \
    X(V_SAT_PK_U8_I16,     VOP1, 98,  SPECIAL,   U32, U32, NO, NO, R_LOCAL) \
    X(V_CVT_NORM_I16_F16,  VOP1, 99,  SPECIAL,   I16, F16, NO, NO, R_LOCAL) \
    X(V_CVT_NORM_U16_F16,  VOP1, 100, SPECIAL,   U16, F16, NO, NO, R_LOCAL) \
    X(V_SWAP_B32,          VOP1, 101, SPECIAL,   U32, U32, NO, NO, R_ONLY_SHORT) \
    X(V_SWAPREL_B32,       VOP1, 104, SPECIAL,   U32, U32, NO, NO, R_READS_M0 | R_ONLY_SHORT) \
    \
    X(V_INTERP_P1_F32,  VINTRP, 0, INTERPOLATE, F32, F32, NO, NO, 0) \
    X(V_INTERP_P2_F32,  VINTRP, 1, INTERPOLATE, F32, F32, NO, NO, R_ACCUMULATES) \
    X(V_INTERP_MOV_F32, VINTRP, 2, INTERPOLATE, F32, U32, NO, NO, 0) \
    \
    X(V_FMA_LEGACY_F32,     VOP3, 320, MAD,         F32, F32, F32, F32, R_LOCAL | R_LEGACY) \
    X(V_MAD_F32,            VOP3, 321, MAD,         F32, F32, F32, F32, R_LOCAL) \
    X(V_MAD_I32_I24,        VOP3, 322, MAD,         I32, I24, I24, I32, R_LOCAL) \
    X(V_MAD_U32_U24,        VOP3, 323, MAD,         U32, U24, U24, U32, R_LOCAL) \
    X(V_CUBEID_F32,         VOP3, 324, SPECIAL,     F32, F32, F32, F32, R_LOCAL) \
    X(V_CUBESC_F32,         VOP3, 325, SPECIAL,     F32, F32, F32, F32, R_LOCAL) \
    X(V_CUBETC_F32,         VOP3, 326, SPECIAL,     F32, F32, F32, F32, R_LOCAL) \
    X(V_CUBEMA_F32,         VOP3, 327, SPECIAL,     F32, F32, F32, F32, R_LOCAL) \
    X(V_BFE_U32,            VOP3, 328, BIT_FIELD,   U32, U32, U32, U32, R_LOCAL) \
    X(V_BFE_I32,            VOP3, 329, BIT_FIELD,   I32, I32, U32, U32, R_LOCAL) \
    X(V_BFI_B32,            VOP3, 330, SPECIAL,     U32, U32, U32, U32, R_LOCAL) \
    X(V_FMA_F32,            VOP3, 331, MAD,         F32, F32, F32, F32, R_LOCAL) \
    X(V_FMA_F64,            VOP3, 332, MAD,         F64, F64, F64, F64, R_LOCAL) \
    X(V_LERP_U8,            VOP3, 333, SPECIAL,     U32, U32, U32, U32, R_LOCAL) \
    X(V_ALIGNBIT_B32,       VOP3, 334, SPECIAL,     U32, U32, U32, U32, R_LOCAL) \
    X(V_ALIGNBYTE_B32,      VOP3, 335, SPECIAL,     U32, U32, U32, U32, R_LOCAL) \
    X(V_MULLIT_F32,         VOP3, 336, SPECIAL,     F32, F32, F32, F32, R_LOCAL) \
    OF_THREE(X, F16, 849) \
    OF_THREE(X, I16, 850) \
    OF_THREE(X, U16, 851) \
    OF_THREE(X, F32, 337) \
    OF_THREE(X, I32, 338) \
    OF_THREE(X, U32, 339) \
    X(V_SAD_U8,             VOP3, 346, SPECIAL,     U32, U32, U32, U32, R_LOCAL) \
    X(V_SAD_HI_U8,          VOP3, 347, SPECIAL,     U32, U32, U32, U32, R_LOCAL) \
    X(V_SAD_U16,            VOP3, 348, SPECIAL,     U32, U32, U32, U32, R_LOCAL) \
    X(V_SAD_U32,            VOP3, 349, SPECIAL,     U32, U32, U32, U32, R_LOCAL) \
    X(V_CVT_PK_U8_F32,      VOP3, 350, SPECIAL,     U32, F32, U32, U32, R_LOCAL) \
    X(V_DIV_FIXUP_F32,      VOP3, 351, DIV_FIXUP,   F32, F32, F32, F32, R_LOCAL) \
    X(V_DIV_FIXUP_F64,      VOP3, 352, DIV_FIXUP,   F64, F64, F64, F64, R_LOCAL) \
    X(V_ADD_F64,            VOP3, 356, ADD,         F64, F64, F64, NO,  R_LOCAL) \
    X(V_MUL_F64,            VOP3, 357, MUL,         F64, F64, F64, NO,  R_LOCAL) \
    X(V_MIN_F64,            VOP3, 358, MIN,         F64, F64, F64, NO,  R_LOCAL) \
    X(V_MAX_F64,            VOP3, 359, MAX,         F64, F64, F64, NO,  R_LOCAL) \
    X(V_LDEXP_F64,          VOP3, 360, LDEXP,       F64, F64, I32, NO,  R_LOCAL) \
    X(V_MUL_LO_U32,         VOP3, 361, MUL,         U32, U32, U32, NO,  R_LOCAL) \
    X(V_MUL_HI_U32,         VOP3, 362, MUL_HIGH,    U32, U32, U32, NO,  R_LOCAL) \
    X(V_MUL_LO_I32,         VOP3, 363, MUL,         I32, I32, I32, NO,  R_LOCAL) \
    X(V_MUL_HI_I32,         VOP3, 364, MUL_HIGH,    I32, I32, I32, NO,  R_LOCAL) \
    X(V_DIV_SCALE_F32,      VOP3, 365, DIV_SCALE,   F32, F32, F32, F32, R_LOCAL | R_CARRY_OUT) \
    X(V_DIV_SCALE_F64,      VOP3, 366, DIV_SCALE,   F64, F64, F64, F64, R_LOCAL | R_CARRY_OUT) \
    X(V_DIV_FMAS_F32,       VOP3, 367, DIV_FMAS,    F32, F32, F32, F32, R_LOCAL | R_READS_VCC) \
    X(V_DIV_FMAS_F64,       VOP3, 368, DIV_FMAS,    F64, F64, F64, F64, R_LOCAL | R_READS_VCC) \
    X(V_MSAD_U8,            VOP3, 369, SPECIAL,     U32, U32, U32, U32, R_LOCAL) \
    X(V_QSAD_PK_U16_U8,     VOP3, 370, SPECIAL,     U64, U64, U32, U64, R_LOCAL) \
    X(V_MQSAD_PK_U16_U8,    VOP3, 371, SPECIAL,     U64, U64, U32, U64, R_LOCAL) \
    X(V_TRIG_PREOP_F64,     VOP3, 372, SPECIAL,     F64, F64, U32, NO,  R_LOCAL) \
    X(V_MQSAD_U32_U8,       VOP3, 373, SPECIAL,     X4,  U64, U32, X4,  R_LOCAL) \
    X(V_MAD_U64_U32,        VOP3, 374, MAD,         U64, U32, U32, U64, R_LOCAL | R_CARRY_OUT) \
    X(V_MAD_I64_I32,        VOP3, 375, MAD,         I64, I32, I32, I64, R_LOCAL | R_CARRY_OUT) \
    X(V_XOR3_B32,           VOP3, 376, SPECIAL,     U32, U32, U32, U32, R_LOCAL) \
    X(V_LSHLREV_B64,        VOP3, 767, SHL,         U64, U32, U64, NO,  R_LOCAL | R_REVERSED) \
    X(V_LSHRREV_B64,        VOP3, 768, SHR,         U64, U32, U64, NO,  R_LOCAL | R_REVERSED) \
    X(V_ASHRREV_I64,        VOP3, 769, SHR,         I64, U32, I64, NO,  R_LOCAL | R_REVERSED) \
    X(V_ADD_NC_U16,         VOP3, 771, ADD,         U16, U16, U16, NO,  R_LOCAL) \
    X(V_SUB_NC_U16,         VOP3, 772, SUB,         U16, U16, U16, NO,  R_LOCAL) \
    X(V_MUL_LO_U16,         VOP3, 773, MUL,         U16, U16, U16, NO,  R_LOCAL) \
    X(V_LSHRREV_B16,        VOP3, 775, SHR,         U16, U16, U16, NO,  R_LOCAL | R_REVERSED) \
    X(V_ASHRREV_I16,        VOP3, 776, SHR,         I16, U16, I16, NO,  R_LOCAL | R_REVERSED) \
    X(V_MAX_U16,            VOP3, 777, MAX,         U16, U16, U16, NO,  R_LOCAL) \
    X(V_MAX_I16,            VOP3, 778, MAX,         I16, I16, I16, NO,  R_LOCAL) \
    X(V_MIN_U16,            VOP3, 779, MIN,         U16, U16, U16, NO,  R_LOCAL) \
    X(V_MIN_I16,            VOP3, 780, MIN,         I16, I16, I16, NO,  R_LOCAL) \
    X(V_ADD_NC_I16,         VOP3, 781, ADD,         I16, I16, I16, NO,  R_LOCAL) \
    X(V_SUB_NC_I16,         VOP3, 782, SUB,         I16, I16, I16, NO,  R_LOCAL) \
    X(V_ADD_CO_U32,         VOP3, 783, ADD,         U32, U32, U32, NO,  R_LOCAL | R_CARRY_OUT) \
    X(V_SUB_CO_U32,         VOP3, 784, SUB,         U32, U32, U32, NO,  R_LOCAL | R_CARRY_OUT) \
    X(V_PACK_B32_F16,       VOP3, 785, PACK,        U32, F16, F16, NO,  R_LOCAL) \
    X(V_CVT_PKNORM_I16_F16, VOP3, 786, PACK,        U32, F16, F16, NO,  R_LOCAL) \
    X(V_CVT_PKNORM_U16_F16, VOP3, 787, PACK,        U32, F16, F16, NO,  R_LOCAL) \
    X(V_LSHLREV_B16,        VOP3, 788, SHL,         U16, U16, U16, NO,  R_LOCAL | R_REVERSED) \
    X(V_SUBREV_CO_U32,      VOP3, 793, SUB,         U32, U32, U32, NO,  R_LOCAL | R_CARRY_OUT | R_REVERSED) \
    X(V_MAD_U16,            VOP3, 832, MAD,         U16, U16, U16, U16, R_LOCAL) \
    X(V_INTERP_P1LL_F16,    VOP3, 834, INTERPOLATE, F32, F32, NO,  NO,  0) \
    X(V_INTERP_P1LV_F16,    VOP3, 835, INTERPOLATE, F32, F32, NO,  F16, 0) \
    X(V_PERM_B32,           VOP3, 836, SPECIAL,     U32, U32, U32, U32, R_LOCAL) \
    X(V_XAD_U32,            VOP3, 837, SPECIAL,     U32, U32, U32, U32, R_LOCAL) \
    X(V_LSHL_ADD_U32,       VOP3, 838, SPECIAL,     U32, U32, U32, U32, R_LOCAL) \
    X(V_ADD_LSHL_U32,       VOP3, 839, SPECIAL,     U32, U32, U32, U32, R_LOCAL) \
    X(V_FMA_F16,            VOP3, 843, MAD,         F16, F16, F16, F16, R_LOCAL) \
    X(V_INTERP_P2_F16,      VOP3, 858, INTERPOLATE, F16, F32, NO,  F32, 0) \
    X(V_MAD_I16,            VOP3, 862, MAD,         I16, I16, I16, I16, R_LOCAL) \
    X(V_DIV_FIXUP_F16,      VOP3, 863, DIV_FIXUP,   F16, F16, F16, F16, R_LOCAL) \
    X(V_READLANE_B32,       VOP3, 864, SPECIAL,     U32, U32, U32, NO,  R_TO_SCALAR) \
    X(V_WRITELANE_B32,      VOP3, 865, SPECIAL,     U32, U32, U32, NO,  R_ACCUMULATES) \
    X(V_LDEXP_F32,          VOP3, 866, LDEXP,       F32, F32, I32, NO,  R_LOCAL) \
    X(V_BFM_B32,            VOP3, 867, BIT_MASK,    U32, U32, U32, NO,  R_LOCAL) \
    X(V_BCNT_U32_B32,       VOP3, 868, SPECIAL,     U32, U32, U32, NO,  R_LOCAL) \
    X(V_MBCNT_LO_U32_B32,   VOP3, 869, SPECIAL,     U32, U32, U32, NO,  0) \
    X(V_MBCNT_HI_U32_B32,   VOP3, 870, SPECIAL,     U32, U32, U32, NO,  0) \
    X(V_CVT_PKNORM_I16_F32, VOP3, 872, PACK,        U32, F32, F32, NO,  R_LOCAL) \
    X(V_CVT_PKNORM_U16_F32, VOP3, 873, PACK,        U32, F32, F32, NO,  R_LOCAL) \
    X(V_CVT_PK_U16_U32,     VOP3, 874, PACK,        U32, U32, U32, NO,  R_LOCAL) \
    X(V_CVT_PK_I16_I32,     VOP3, 875, PACK,        U32, I32, I32, NO,  R_LOCAL) \
    X(V_ADD3_U32,           VOP3, 877, SPECIAL,     U32, U32, U32, U32, R_LOCAL) \
    X(V_LSHL_OR_B32,        VOP3, 879, SPECIAL,     U32, U32, U32, U32, R_LOCAL) \
    X(V_AND_OR_B32,         VOP3, 881, SPECIAL,     U32, U32, U32, U32, R_LOCAL) \
    X(V_OR3_B32,            VOP3, 882, SPECIAL,     U32, U32, U32, U32, R_LOCAL) \
    X(V_MAD_U32_U16,        VOP3, 883, MAD,         U32, U16, U16, U32, R_LOCAL) \
    X(V_MAD_I32_I16,        VOP3, 885, MAD,         I32, I16, I16, I32, R_LOCAL) \
    X(V_SUB_NC_I32,         VOP3, 886, SUB,         I32, I32, I32, NO,  R_LOCAL) \
    X(V_PERMLANE16_B32,     VOP3, 887, SPECIAL,     U32, U32, U32, U32, 0) \
    X(V_PERMLANEX16_B32,    VOP3, 888, SPECIAL,     U32, U32, U32, U32, 0) \
    X(V_ADD_NC_I32,         VOP3, 895, ADD,         I32, I32, I32, NO,  R_LOCAL) \
    \
    X(V_PK_MAD_I16,     VOP3P, 0,  MAD,     I16, I16, I16, I16, R_LOCAL | R_PACKED) \
    X(V_PK_MUL_LO_U16,  VOP3P, 1,  MUL,     U16, U16, U16, NO,  R_LOCAL | R_PACKED) \
    X(V_PK_ADD_I16,     VOP3P, 2,  ADD,     I16, I16, I16, NO,  R_LOCAL | R_PACKED) \
    X(V_PK_SUB_I16,     VOP3P, 3,  SUB,     I16, I16, I16, NO,  R_LOCAL | R_PACKED) \
    X(V_PK_LSHLREV_B16, VOP3P, 4,  SHL,     U16, U16, U16, NO,  R_LOCAL | R_REVERSED | R_PACKED) \
    X(V_PK_LSHRREV_B16, VOP3P, 5,  SHR,     U16, U16, U16, NO,  R_LOCAL | R_REVERSED | R_PACKED) \
    X(V_PK_ASHRREV_I16, VOP3P, 6,  SHR,     I16, U16, I16, NO,  R_LOCAL | R_REVERSED | R_PACKED) \
    X(V_PK_MAX_I16,     VOP3P, 7,  MAX,     I16, I16, I16, NO,  R_LOCAL | R_PACKED) \
    X(V_PK_MIN_I16,     VOP3P, 8,  MIN,     I16, I16, I16, NO,  R_LOCAL | R_PACKED) \
    X(V_PK_MAD_U16,     VOP3P, 9,  MAD,     U16, U16, U16, U16, R_LOCAL | R_PACKED) \
    X(V_PK_ADD_U16,     VOP3P, 10, ADD,     U16, U16, U16, NO,  R_LOCAL | R_PACKED) \
    X(V_PK_SUB_U16,     VOP3P, 11, SUB,     U16, U16, U16, NO,  R_LOCAL | R_PACKED) \
    X(V_PK_MAX_U16,     VOP3P, 12, MAX,     U16, U16, U16, NO,  R_LOCAL | R_PACKED) \
    X(V_PK_MIN_U16,     VOP3P, 13, MIN,     U16, U16, U16, NO,  R_LOCAL | R_PACKED) \
    X(V_PK_FMA_F16,     VOP3P, 14, MAD,     F16, F16, F16, F16, R_LOCAL | R_PACKED) \
    X(V_PK_ADD_F16,     VOP3P, 15, ADD,     F16, F16, F16, NO,  R_LOCAL | R_PACKED) \
    X(V_PK_MUL_F16,     VOP3P, 16, MUL,     F16, F16, F16, NO,  R_LOCAL | R_PACKED) \
    X(V_PK_MIN_F16,     VOP3P, 17, MIN,     F16, F16, F16, NO,  R_LOCAL | R_PACKED) \
    X(V_PK_MAX_F16,     VOP3P, 18, MAX,     F16, F16, F16, NO,  R_LOCAL | R_PACKED) \
    X(V_DOT2_F32_F16,   VOP3P, 19, DOT,     F32, F16, F16, F32, R_LOCAL) \
    X(V_DOT2_I32_I16,   VOP3P, 20, DOT,     I32, I16, I16, I32, R_LOCAL) \
    X(V_DOT2_U32_U16,   VOP3P, 21, DOT,     U32, U16, U16, U32, R_LOCAL) \
    X(V_DOT4_I32_I8,    VOP3P, 22, DOT,     I32, I8,  I8,  I32, R_LOCAL) \
    X(V_DOT4_U32_U8,    VOP3P, 23, DOT,     U32, U8,  U8,  U32, R_LOCAL) \
    X(V_DOT8_I32_I4,    VOP3P, 24, DOT,     I32, I4,  I4,  I32, R_LOCAL) \
    X(V_DOT8_U32_U4,    VOP3P, 25, DOT,     U32, U4,  U4,  U32, R_LOCAL) \
    X(V_FMA_MIX_F32,    VOP3P, 32, SPECIAL, F32, F32, F32, F32, R_LOCAL) \
    X(V_FMA_MIXLO_F16,  VOP3P, 33, SPECIAL, F16, F32, F32, F32, R_LOCAL) \
    X(V_FMA_MIXHI_F16,  VOP3P, 34, SPECIAL, F16, F32, F32, F32, R_LOCAL) \
    \
    LDS_ATOMIC(X, ADD,  U, 0,  ADD,       U, 0) \
    LDS_ATOMIC(X, SUB,  U, 1,  SUB,       U, 0) \
    LDS_ATOMIC(X, RSUB, U, 2,  SUB,       U, R_REVERSED) \
    LDS_ATOMIC(X, INC,  U, 3,  INCREMENT, U, 0) \
    LDS_ATOMIC(X, DEC,  U, 4,  DECREMENT, U, 0) \
    LDS_ATOMIC(X, MIN,  I, 5,  MIN,       I, 0) \
    LDS_ATOMIC(X, MAX,  I, 6,  MAX,       I, 0) \
    LDS_ATOMIC(X, MIN,  U, 7,  MIN,       U, 0) \
    LDS_ATOMIC(X, MAX,  U, 8,  MAX,       U, 0) \
    LDS_ATOMIC(X, AND,  B, 9,  AND,       U, 0) \
    LDS_ATOMIC(X, OR,   B, 10, OR,        U, 0) \
    LDS_ATOMIC(X, XOR,  B, 11, XOR,       U, 0) \
    LDS_ATOMIC(X, MIN,  F, 18, MIN,       F, 0) \
    LDS_ATOMIC(X, MAX,  F, 19, MAX,       F, 0) \
    LDS_ATOMIC_OF_TWO(X, MSKOR, B, 12, MASKED_OR,        U) \
    LDS_ATOMIC_OF_TWO(X, CMPST, B, 16, COMPARE_EXCHANGE, U) \
    LDS_ATOMIC_OF_TWO(X, CMPST, F, 17, COMPARE_EXCHANGE, F) \
    X(DS_WRITE_B32,            DS, 13,  STORE,            NO,  U32, U32, NO,  0) \
    X(DS_WRITE2_B32,           DS, 14,  STORE,            NO,  U32, U32, U32, R_TWO_PLACES) \
    X(DS_WRITE2ST64_B32,       DS, 15,  STORE,            NO,  U32, U32, U32, R_TWO_PLACES | R_STRIDE_64) \
    X(DS_NOP,                  DS, 20,  NOP,              NO,  NO,  NO,  NO,  0) \
    X(DS_ADD_F32,              DS, 21,  ADD,              NO,  U32, F32, NO,  0) \
    X(DS_GWS_SEMA_RELEASE_ALL, DS, 24,  SPECIAL,          NO,  NO,  NO,  NO,  R_READS_M0) \
    X(DS_GWS_INIT,             DS, 25,  SPECIAL,          NO,  U32, NO,  NO,  R_READS_M0) \
    X(DS_GWS_SEMA_V,           DS, 26,  SPECIAL,          NO,  NO,  NO,  NO,  R_READS_M0) \
    X(DS_GWS_SEMA_BR,          DS, 27,  SPECIAL,          NO,  U32, NO,  NO,  R_READS_M0) \
    X(DS_GWS_SEMA_P,           DS, 28,  SPECIAL,          NO,  NO,  NO,  NO,  R_READS_M0) \
    X(DS_GWS_BARRIER,          DS, 29,  SPECIAL,          NO,  U32, NO,  NO,  R_READS_M0) \
    X(DS_WRITE_B8,             DS, 30,  STORE,            NO,  U32, U8,  NO,  0) \
    X(DS_WRITE_B16,            DS, 31,  STORE,            NO,  U32, U16, NO,  0) \
    X(DS_WRXCHG_RTN_B32,       DS, 45,  EXCHANGE,         U32, U32, U32, NO,  0) \
    X(DS_WRXCHG2_RTN_B32,      DS, 46,  EXCHANGE,         U64, U32, U32, U32, R_TWO_PLACES) \
    X(DS_WRXCHG2ST64_RTN_B32,  DS, 47,  EXCHANGE,         U64, U32, U32, U32, R_TWO_PLACES | R_STRIDE_64) \
    X(DS_WRAP_RTN_B32,         DS, 52,  SPECIAL,          U32, U32, U32, U32, 0) \
    X(DS_SWIZZLE_B32,          DS, 53,  SPECIAL,          U32, U32, NO,  NO,  0) \
    X(DS_READ_B32,             DS, 54,  LOAD,             U32, U32, NO,  NO,  0) \
    X(DS_READ2_B32,            DS, 55,  LOAD,             U64, U32, NO,  NO,  R_TWO_PLACES) \
    X(DS_READ2ST64_B32,        DS, 56,  LOAD,             U64, U32, NO,  NO,  R_TWO_PLACES | R_STRIDE_64) \
    X(DS_READ_I8,              DS, 57,  LOAD,             I8,  U32, NO,  NO,  0) \
    X(DS_READ_U8,              DS, 58,  LOAD,             U8,  U32, NO,  NO,  0) \
    X(DS_READ_I16,             DS, 59,  LOAD,             I16, U32, NO,  NO,  0) \
    X(DS_READ_U16,             DS, 60,  LOAD,             U16, U32, NO,  NO,  0) \
    X(DS_CONSUME,              DS, 61,  SPECIAL,          U32, NO,  NO,  NO,  R_READS_M0) \
    X(DS_APPEND,               DS, 62,  SPECIAL,          U32, NO,  NO,  NO,  R_READS_M0) \
    X(DS_ORDERED_COUNT,        DS, 63,  SPECIAL,          U32, U32, NO,  NO,  R_READS_M0) \
    X(DS_WRITE_B64,            DS, 77,  STORE,            NO,  U32, U64, NO,  0) \
    X(DS_WRITE2_B64,           DS, 78,  STORE,            NO,  U32, U64, U64, R_TWO_PLACES) \
    X(DS_WRITE2ST64_B64,       DS, 79,  STORE,            NO,  U32, U64, U64, R_TWO_PLACES | R_STRIDE_64) \
    X(DS_ADD_RTN_F32,          DS, 85,  ADD,              F32, U32, F32, NO,  0) \
    X(DS_WRXCHG_RTN_B64,       DS, 109, EXCHANGE,         U64, U32, U64, NO,  0) \
    X(DS_WRXCHG2_RTN_B64,      DS, 110, EXCHANGE,         X4,  U32, U64, U64, R_TWO_PLACES) \
    X(DS_WRXCHG2ST64_RTN_B64,  DS, 111, EXCHANGE,         X4,  U32, U64, U64, R_TWO_PLACES | R_STRIDE_64) \
    X(DS_READ_B64,             DS, 118, LOAD,             U64, U32, NO,  NO,  0) \
    X(DS_READ2_B64,            DS, 119, LOAD,             X4,  U32, NO,  NO,  R_TWO_PLACES) \
    X(DS_READ2ST64_B64,        DS, 120, LOAD,             X4,  U32, NO,  NO,  R_TWO_PLACES | R_STRIDE_64) \
    X(DS_CONDXCHG32_RTN_B64,   DS, 126, SPECIAL,          U64, U32, U64, NO,  0) \
    X(DS_WRITE_B8_D16_HI,      DS, 160, STORE,            NO,  U32, U8,  NO,  R_HIGH_HALF) \
    X(DS_WRITE_B16_D16_HI,     DS, 161, STORE,            NO,  U32, U16, NO,  R_HIGH_HALF) \
    X(DS_READ_U8_D16,          DS, 162, LOAD,             U8,  U32, NO,  NO,  R_LOW_HALF) \
    X(DS_READ_U8_D16_HI,       DS, 163, LOAD,             U8,  U32, NO,  NO,  R_HIGH_HALF) \
    X(DS_READ_I8_D16,          DS, 164, LOAD,             I8,  U32, NO,  NO,  R_LOW_HALF) \
    X(DS_READ_I8_D16_HI,       DS, 165, LOAD,             I8,  U32, NO,  NO,  R_HIGH_HALF) \
    X(DS_READ_U16_D16,         DS, 166, LOAD,             U16, U32, NO,  NO,  R_LOW_HALF) \
    X(DS_READ_U16_D16_HI,      DS, 167, LOAD,             U16, U32, NO,  NO,  R_HIGH_HALF) \
    X(DS_WRITE_ADDTID_B32,     DS, 176, STORE,            NO,  NO,  U32, NO,  R_READS_M0) \
    X(DS_READ_ADDTID_B32,      DS, 177, LOAD,             U32, NO,  NO,  NO,  R_READS_M0) \
    X(DS_PERMUTE_B32,          DS, 178, SPECIAL,          U32, U32, U32, NO,  0) \
    X(DS_BPERMUTE_B32,         DS, 179, SPECIAL,          U32, U32, U32, NO,  0) \
    X(DS_WRITE_B96,            DS, 222, STORE,            NO,  U32, X3,  NO,  0) \
    X(DS_WRITE_B128,           DS, 223, STORE,            NO,  U32, X4,  NO,  0) \
    X(DS_READ_B96,             DS, 254, LOAD,             X3,  U32, NO,  NO,  0) \
    X(DS_READ_B128,            DS, 255, LOAD,             X4,  U32, NO,  NO,  0) \
    \
    FORMATTED(X, _X,    0, U32, U32) \
    FORMATTED(X, _XY,   1, U64, U32) \
    FORMATTED(X, _XYZ,  2, X3,  U64) \
    FORMATTED(X, _XYZW, 3, X4,  U64) \
    X(MEM_LOAD_UBYTE,            MUBUF, 8,   LOAD,             U8,  NO,  NO, NO, 0) \
    X(MEM_LOAD_SBYTE,            MUBUF, 9,   LOAD,             I8,  NO,  NO, NO, 0) \
    X(MEM_LOAD_USHORT,           MUBUF, 10,  LOAD,             U16, NO,  NO, NO, 0) \
    X(MEM_LOAD_SSHORT,           MUBUF, 11,  LOAD,             I16, NO,  NO, NO, 0) \
    X(MEM_LOAD_DWORD,            MUBUF, 12,  LOAD,             U32, NO,  NO, NO, 0) \
    X(MEM_LOAD_DWORDX2,          MUBUF, 13,  LOAD,             U64, NO,  NO, NO, 0) \
    X(MEM_LOAD_DWORDX4,          MUBUF, 14,  LOAD,             X4,  NO,  NO, NO, 0) \
    X(MEM_LOAD_DWORDX3,          MUBUF, 15,  LOAD,             X3,  NO,  NO, NO, 0) \
    X(MEM_LOAD_DWORD_ADDTID,     MUBUF, 22,  LOAD,             U32, NO,  NO, NO, 0) \
    X(MEM_STORE_DWORD_ADDTID,    MUBUF, 23,  STORE,            NO,  U32, NO, NO, 0) \
    X(MEM_STORE_BYTE,            MUBUF, 24,  STORE,            NO,  U8,  NO, NO, 0) \
    X(MEM_STORE_BYTE_D16_HI,     MUBUF, 25,  STORE,            NO,  U8,  NO, NO, R_HIGH_HALF) \
    X(MEM_STORE_SHORT,           MUBUF, 26,  STORE,            NO,  U16, NO, NO, 0) \
    X(MEM_STORE_SHORT_D16_HI,    MUBUF, 27,  STORE,            NO,  U16, NO, NO, R_HIGH_HALF) \
    X(MEM_STORE_DWORD,           MUBUF, 28,  STORE,            NO,  U32, NO, NO, 0) \
    X(MEM_STORE_DWORDX2,         MUBUF, 29,  STORE,            NO,  U64, NO, NO, 0) \
    X(MEM_STORE_DWORDX4,         MUBUF, 30,  STORE,            NO,  X4,  NO, NO, 0) \
    X(MEM_STORE_DWORDX3,         MUBUF, 31,  STORE,            NO,  X3,  NO, NO, 0) \
    X(MEM_LOAD_UBYTE_D16,        MUBUF, 32,  LOAD,             U8,  NO,  NO, NO, R_LOW_HALF) \
    X(MEM_LOAD_UBYTE_D16_HI,     MUBUF, 33,  LOAD,             U8,  NO,  NO, NO, R_HIGH_HALF) \
    X(MEM_LOAD_SBYTE_D16,        MUBUF, 34,  LOAD,             I8,  NO,  NO, NO, R_LOW_HALF) \
    X(MEM_LOAD_SBYTE_D16_HI,     MUBUF, 35,  LOAD,             I8,  NO,  NO, NO, R_HIGH_HALF) \
    X(MEM_LOAD_SHORT_D16,        MUBUF, 36,  LOAD,             U16, NO,  NO, NO, R_LOW_HALF) \
    X(MEM_LOAD_SHORT_D16_HI,     MUBUF, 37,  LOAD,             U16, NO,  NO, NO, R_HIGH_HALF) \
    X(MEM_LOAD_FORMAT_D16_HI_X,  MUBUF, 38,  LOAD,             U32, NO,  NO, NO, R_FORMATTED | R_HIGH_HALF) \
    X(MEM_STORE_FORMAT_D16_HI_X, MUBUF, 39,  STORE,            NO,  U32, NO, NO, R_FORMATTED | R_HIGH_HALF) \
    ATOMIC(X, SWAP,     0,  EXCHANGE,         U) \
    ATOMIC(X, CMPSWAP,  1,  COMPARE_EXCHANGE, U) \
    ATOMIC(X, ADD,      2,  ADD,              U) \
    ATOMIC(X, SUB,      3,  SUB,              U) \
    ATOMIC(X, SMIN,     5,  MIN,              I) \
    ATOMIC(X, UMIN,     6,  MIN,              U) \
    ATOMIC(X, SMAX,     7,  MAX,              I) \
    ATOMIC(X, UMAX,     8,  MAX,              U) \
    ATOMIC(X, AND,      9,  AND,              U) \
    ATOMIC(X, OR,       10, OR,               U) \
    ATOMIC(X, XOR,      11, XOR,              U) \
    ATOMIC(X, INC,      12, INCREMENT,        U) \
    ATOMIC(X, DEC,      13, DECREMENT,        U) \
    ATOMIC(X, FCMPSWAP, 14, COMPARE_EXCHANGE, F) \
    ATOMIC(X, FMIN,     15, MIN,              F) \
    ATOMIC(X, FMAX,     16, MAX,              F) \
    X(MEM_ATOMIC_CSUB,           MUBUF, 52,  SUB_OR_ZERO,      U32, U32, NO, NO, R_ATOMIC) \
    X(MEM_GL0_INV,               MUBUF, 113, NOP,              NO,  NO,  NO, NO, 0) \
    X(MEM_GL1_INV,               MUBUF, 114, NOP,              NO,  NO,  NO, NO, 0) \
    \
    X(IMAGE_LOAD,                 MIMG, 0,   LOAD,             U32, NO,  NO, NO, 0) \
    X(IMAGE_LOAD_MIP,             MIMG, 1,   LOAD,             U32, NO,  NO, NO, R_LEVEL) \
    X(IMAGE_LOAD_PCK,             MIMG, 2,   LOAD,             U32, NO,  NO, NO, R_RAW) \
    X(IMAGE_LOAD_PCK_SGN,         MIMG, 3,   LOAD,             U32, NO,  NO, NO, R_RAW) \
    X(IMAGE_LOAD_MIP_PCK,         MIMG, 4,   LOAD,             U32, NO,  NO, NO, R_LEVEL | R_RAW) \
    X(IMAGE_LOAD_MIP_PCK_SGN,     MIMG, 5,   LOAD,             U32, NO,  NO, NO, R_LEVEL | R_RAW) \
    X(IMAGE_STORE,                MIMG, 8,   STORE,            NO,  U32, NO, NO, 0) \
    X(IMAGE_STORE_MIP,            MIMG, 9,   STORE,            NO,  U32, NO, NO, R_LEVEL) \
    X(IMAGE_STORE_PCK,            MIMG, 10,  STORE,            NO,  U32, NO, NO, R_RAW) \
    X(IMAGE_STORE_MIP_PCK,        MIMG, 11,  STORE,            NO,  U32, NO, NO, R_LEVEL | R_RAW) \
    X(IMAGE_GET_RESINFO,          MIMG, 14,  SPECIAL,          U32, NO,  NO, NO, 0) \
    FILTER(X, ,      0, 0) \
    FILTER(X, _CL,   1, R_MIN_LEVEL) \
    FILTER(X, _L,    4, R_LEVEL) \
    FILTER(X, _B,    5, R_BIAS) \
    FILTER(X, _B_CL, 6, R_BIAS | R_MIN_LEVEL) \
    FILTER(X, _LZ,   7, R_LEVEL_0) \
    GRADIENTS(X, _D,     34,  8, 0) \
    GRADIENTS(X, _D_CL,  35,  8, R_MIN_LEVEL) \
    GRADIENTS(X, _CD,    104, 2, 0) \
    GRADIENTS(X, _CD_CL, 105, 2, R_MIN_LEVEL) \
    X(IMAGE_GET_LOD,              MIMG, 96,  SPECIAL,          U32, NO,  NO, NO, 0) \
    X(IMAGE_GATHER4H,             MIMG, 97,  SPECIAL,          U32, NO,  NO, NO, 0) \
    X(IMAGE_MSAA_LOAD,            MIMG, 128, SPECIAL,          U32, NO,  NO, NO, 0) \
    X(IMAGE_BVH_INTERSECT_RAY,    MIMG, 230, SPECIAL,          U32, NO,  NO, NO, 0) \
    X(IMAGE_BVH64_INTERSECT_RAY,  MIMG, 231, SPECIAL,          U32, NO,  NO, NO, 0) \
    \
    X(EXPORT, EXP, 0, SPECIAL, NO, NO, NO, NO, 0)
/* clang-format on */

typedef enum Opcode {
    NO_OPCODE,
#define X(name, encoding, number, action, result, first, second, third, traits) name,
    RDNA_OPCODES(X)
#undef X
        OPCODE_COUNT
} Opcode;

#endif
