/* The instructions, in the order of their numbers.
 *
 * Each has a letter for each operand. Capitals are destinations, and come first:
 *
 *     f  float     i  signed      n  an integer of either kind    x  bits of any type
 *     d  double    u  unsigned    b  a condition or a mask        r  a resource, a label or what is declared
 *
 * The last column is an IR opcode or, for an instruction that also gives a tiled resource's status, the plain one. */
#ifndef WEFT_DXBC_OPCODES_H
#define WEFT_DXBC_OPCODES_H

#include "ir/op.h"

typedef enum Family {
    FAMILY_UNKNOWN,
    FAMILY_PLAIN, /* One IR operation on each lane. */
    FAMILY_LANES, /* Anything else on each lane. */
    FAMILY_DOT,
    FAMILY_DOUBLE,
    FAMILY_TEXTURE,
    FAMILY_MEMORY,
    FAMILY_ATOMIC,
    FAMILY_STATUS,
    FAMILY_EVALUATE,
    FAMILY_CONTROL,
    FAMILY_SECTION, /* Starts a subroutine or a hull phase. */
    FAMILY_DECLARATION,
    FAMILY_IGNORED
} Family;

/* clang-format off */
#define DXBC_OPCODES(X) \
    X(ADD, "add", "Fff", LANES, OP_ADD)                 X(AND, "and", "Xxx", LANES, OP_AND) \
    X(BREAK, "break", "", CONTROL, 0)                   X(BREAKC, "breakc", "b", CONTROL, 0) \
    X(CALL, "call", "r", CONTROL, 0)                    X(CALLC, "callc", "br", CONTROL, 0) \
    X(CASE, "case", "i", CONTROL, 0)                    X(CONTINUE, "continue", "", CONTROL, 0) \
    X(CONTINUEC, "continuec", "b", CONTROL, 0)          X(CUT, "cut", "", CONTROL, 0) \
    X(DEFAULT, "default", "", CONTROL, 0)               X(DERIV_RTX, "deriv_rtx", "Ff", LANES, OP_DPDX) \
    X(DERIV_RTY, "deriv_rty", "Ff", LANES, OP_DPDY)     X(DISCARD, "discard", "b", CONTROL, 0) \
    X(DIV, "div", "Fff", PLAIN, OP_DIV)                 X(DP2, "dp2", "Fff", DOT, OP_DOT) \
    X(DP3, "dp3", "Fff", DOT, OP_DOT)                   X(DP4, "dp4", "Fff", DOT, OP_DOT) \
    X(ELSE, "else", "", CONTROL, 0)                     X(EMIT, "emit", "", CONTROL, 0) \
    X(EMIT_THEN_CUT, "emit_then_cut", "", CONTROL, 0)   X(ENDIF, "endif", "", CONTROL, 0) \
    X(ENDLOOP, "endloop", "", CONTROL, 0)               X(ENDSWITCH, "endswitch", "", CONTROL, 0) \
    X(EQ, "eq", "Bff", PLAIN, OP_EQ)                    X(EXP, "exp", "Ff", PLAIN, OP_EXP2) \
    X(FRC, "frc", "Ff", PLAIN, OP_FRACT)                X(FTOI, "ftoi", "If", LANES, 0) \
    X(FTOU, "ftou", "Uf", LANES, 0)                     X(GE, "ge", "Bff", PLAIN, OP_GE) \
    X(IADD, "iadd", "Nnn", LANES, OP_ADD)               X(IF, "if", "b", CONTROL, 0) \
    X(IEQ, "ieq", "Bnn", LANES, OP_EQ)                  X(IGE, "ige", "Bii", PLAIN, OP_GE) \
    X(ILT, "ilt", "Bii", PLAIN, OP_LT)                  X(IMAD, "imad", "Nnnn", LANES, 0) \
    X(IMAX, "imax", "Iii", PLAIN, OP_MAX)               X(IMIN, "imin", "Iii", PLAIN, OP_MIN) \
    X(IMUL, "imul", "INnn", LANES, 0)                   X(INE, "ine", "Bnn", LANES, OP_NE) \
    X(INEG, "ineg", "Ii", PLAIN, OP_NEG)                X(ISHL, "ishl", "Nnu", LANES, OP_SHL) \
    X(ISHR, "ishr", "Iiu", LANES, OP_SHR)               X(ITOF, "itof", "Fi", LANES, 0) \
    X(LABEL, "label", "r", SECTION, 0)                  X(LD, "ld", "Xur", TEXTURE, OP_IMAGE_LOAD) \
    X(LD_MS, "ldms", "Xuru", TEXTURE, OP_IMAGE_LOAD)    X(LOG, "log", "Ff", PLAIN, OP_LOG2) \
    X(LOOP, "loop", "", CONTROL, 0)                     X(LT, "lt", "Bff", PLAIN, OP_LT) \
    X(MAD, "mad", "Ffff", PLAIN, OP_FMA)                X(MIN, "min", "Fff", PLAIN, OP_MIN) \
    X(MAX, "max", "Fff", PLAIN, OP_MAX)                 X(CUSTOM_DATA, "customdata", "", DECLARATION, 0) \
    X(MOV, "mov", "Xx", LANES, 0)                       X(MOVC, "movc", "Xbxx", LANES, 0) \
    X(MUL, "mul", "Fff", LANES, OP_MUL)                 X(NE, "ne", "Bff", PLAIN, OP_NE) \
    X(NOP, "nop", "", IGNORED, 0)                       X(NOT, "not", "Xx", LANES, OP_NOT) \
    X(OR, "or", "Xxx", LANES, OP_OR)                    X(RESINFO, "resinfo", "Xur", TEXTURE, OP_IMAGE_SIZE) \
    X(RET, "ret", "", CONTROL, 0)                       X(RETC, "retc", "b", CONTROL, 0) \
    X(ROUND_NE, "round_ne", "Ff", PLAIN, OP_ROUND)      X(ROUND_NI, "round_ni", "Ff", PLAIN, OP_FLOOR) \
    X(ROUND_PI, "round_pi", "Ff", PLAIN, OP_CEIL)       X(ROUND_Z, "round_z", "Ff", PLAIN, OP_TRUNC) \
    X(RSQ, "rsq", "Ff", PLAIN, OP_INVERSE_SQRT) \
    X(SAMPLE, "sample", "Xfrr", TEXTURE, OP_SAMPLE) \
    X(SAMPLE_C, "sample_c", "Xfrrf", TEXTURE, OP_SAMPLE) \
    X(SAMPLE_C_LZ, "sample_c_lz", "Xfrrf", TEXTURE, OP_SAMPLE_LEVEL) \
    X(SAMPLE_L, "sample_l", "Xfrrf", TEXTURE, OP_SAMPLE_LEVEL) \
    X(SAMPLE_D, "sample_d", "Xfrrff", TEXTURE, OP_SAMPLE_LEVEL) \
    X(SAMPLE_B, "sample_b", "Xfrrf", TEXTURE, OP_SAMPLE) \
    X(SQRT, "sqrt", "Ff", PLAIN, OP_SQRT)               X(SWITCH, "switch", "n", CONTROL, 0) \
    X(SINCOS, "sincos", "FFf", LANES, 0)                X(UDIV, "udiv", "UUuu", LANES, 0) \
    X(ULT, "ult", "Buu", PLAIN, OP_LT)                  X(UGE, "uge", "Buu", PLAIN, OP_GE) \
    X(UMUL, "umul", "UUuu", LANES, 0)                   X(UMAD, "umad", "Uuuu", LANES, 0) \
    X(UMAX, "umax", "Uuu", PLAIN, OP_MAX)               X(UMIN, "umin", "Uuu", PLAIN, OP_MIN) \
    X(USHR, "ushr", "Uuu", LANES, OP_SHR)               X(UTOF, "utof", "Fu", LANES, 0) \
    X(XOR, "xor", "Xxx", LANES, OP_XOR) \
    X(DCL_RESOURCE, "dcl_resource", "r", DECLARATION, 0) \
    X(DCL_CONSTANT_BUFFER, "dcl_constantbuffer", "r", DECLARATION, 0) \
    X(DCL_SAMPLER, "dcl_sampler", "r", DECLARATION, 0) \
    X(DCL_INDEX_RANGE, "dcl_indexrange", "r", DECLARATION, 0) \
    X(DCL_OUTPUT_TOPOLOGY, "dcl_outputtopology", "", DECLARATION, 0) \
    X(DCL_INPUT_PRIMITIVE, "dcl_inputprimitive", "", DECLARATION, 0) \
    X(DCL_MAX_OUTPUT, "dcl_maxout", "", DECLARATION, 0) \
    X(DCL_INPUT, "dcl_input", "r", DECLARATION, 0) \
    X(DCL_INPUT_SGV, "dcl_input_sgv", "r", DECLARATION, 0) \
    X(DCL_INPUT_SIV, "dcl_input_siv", "r", DECLARATION, 0) \
    X(DCL_INPUT_PS, "dcl_input_ps", "r", DECLARATION, 0) \
    X(DCL_INPUT_PS_SGV, "dcl_input_ps_sgv", "r", DECLARATION, 0) \
    X(DCL_INPUT_PS_SIV, "dcl_input_ps_siv", "r", DECLARATION, 0) \
    X(DCL_OUTPUT, "dcl_output", "r", DECLARATION, 0) \
    X(DCL_OUTPUT_SGV, "dcl_output_sgv", "r", DECLARATION, 0) \
    X(DCL_OUTPUT_SIV, "dcl_output_siv", "r", DECLARATION, 0) \
    X(DCL_TEMPS, "dcl_temps", "", DECLARATION, 0) \
    X(DCL_INDEXABLE_TEMP, "dcl_indexableTemp", "", DECLARATION, 0) \
    X(DCL_GLOBAL_FLAGS, "dcl_globalFlags", "", DECLARATION, 0) \
    X(RESERVED_107, "", "", UNKNOWN, 0) \
    X(LOD, "lod", "Ffrr", TEXTURE, 0)                   X(GATHER4, "gather4", "Xfrr", TEXTURE, OP_GATHER) \
    X(SAMPLE_POS, "samplepos", "Fru", TEXTURE, 0)       X(SAMPLE_INFO, "sampleinfo", "Xr", TEXTURE, 0) \
    X(RESERVED_112, "", "", UNKNOWN, 0)                 X(HS_DECLS, "hs_decls", "", IGNORED, 0) \
    X(HS_CONTROL_POINT_PHASE, "hs_control_point_phase", "", SECTION, 0) \
    X(HS_FORK_PHASE, "hs_fork_phase", "", SECTION, 0)   X(HS_JOIN_PHASE, "hs_join_phase", "", SECTION, 0) \
    X(EMIT_STREAM, "emit_stream", "r", CONTROL, 0)      X(CUT_STREAM, "cut_stream", "r", CONTROL, 0) \
    X(EMIT_THEN_CUT_STREAM, "emit_then_cut_stream", "r", CONTROL, 0) \
    X(FCALL, "fcall", "r", CONTROL, 0)                  X(BUFINFO, "bufinfo", "Ur", MEMORY, 0) \
    X(DERIV_RTX_COARSE, "deriv_rtx_coarse", "Ff", LANES, OP_DPDX) \
    X(DERIV_RTX_FINE, "deriv_rtx_fine", "Ff", LANES, OP_DPDX) \
    X(DERIV_RTY_COARSE, "deriv_rty_coarse", "Ff", LANES, OP_DPDY) \
    X(DERIV_RTY_FINE, "deriv_rty_fine", "Ff", LANES, OP_DPDY) \
    X(GATHER4_C, "gather4_c", "Xfrrf", TEXTURE, OP_GATHER) \
    X(GATHER4_PO, "gather4_po", "Xfirr", TEXTURE, OP_GATHER) \
    X(GATHER4_PO_C, "gather4_po_c", "Xfirrf", TEXTURE, OP_GATHER) \
    X(RCP, "rcp", "Ff", LANES, 0)                       X(F32TOF16, "f32tof16", "Uf", LANES, 0) \
    X(F16TOF32, "f16tof32", "Fu", LANES, 0)             X(UADDC, "uaddc", "UUuu", LANES, OP_ADD) \
    X(USUBB, "usubb", "UUuu", LANES, OP_SUB)            X(COUNTBITS, "countbits", "Uu", PLAIN, OP_COUNT_ONES) \
    X(FIRSTBIT_HI, "firstbit_hi", "Uu", LANES, 0) \
    X(FIRSTBIT_LO, "firstbit_lo", "Uu", PLAIN, OP_FIRST_TRAILING_BIT) \
    X(FIRSTBIT_SHI, "firstbit_shi", "Ii", LANES, 0)     X(UBFE, "ubfe", "Uuuu", LANES, OP_EXTRACT_BITS) \
    X(IBFE, "ibfe", "Iuui", LANES, OP_EXTRACT_BITS)     X(BFI, "bfi", "Uuuuu", LANES, OP_INSERT_BITS) \
    X(BFREV, "bfrev", "Uu", PLAIN, OP_REVERSE_BITS)     X(SWAPC, "swapc", "XXbxx", LANES, 0) \
    X(DCL_STREAM, "dcl_stream", "r", DECLARATION, 0) \
    X(DCL_FUNCTION_BODY, "dcl_function_body", "", DECLARATION, 0) \
    X(DCL_FUNCTION_TABLE, "dcl_function_table", "", DECLARATION, 0) \
    X(DCL_INTERFACE, "dcl_interface", "", DECLARATION, 0) \
    X(DCL_INPUT_POINTS, "dcl_input_control_point_count", "", DECLARATION, 0) \
    X(DCL_OUTPUT_POINTS, "dcl_output_control_point_count", "", DECLARATION, 0) \
    X(DCL_DOMAIN, "dcl_tessellator_domain", "", DECLARATION, 0) \
    X(DCL_PARTITIONING, "dcl_tessellator_partitioning", "", DECLARATION, 0) \
    X(DCL_OUTPUT_PRIMITIVE, "dcl_tessellator_output_primitive", "", DECLARATION, 0) \
    X(DCL_MAX_TESS_FACTOR, "dcl_hs_max_tessfactor", "", DECLARATION, 0) \
    X(DCL_FORK_INSTANCES, "dcl_hs_fork_phase_instance_count", "", DECLARATION, 0) \
    X(DCL_JOIN_INSTANCES, "dcl_hs_join_phase_instance_count", "", DECLARATION, 0) \
    X(DCL_THREAD_GROUP, "dcl_thread_group", "", DECLARATION, 0) \
    X(DCL_UAV_TYPED, "dcl_uav_typed", "r", DECLARATION, 0) \
    X(DCL_UAV_RAW, "dcl_uav_raw", "r", DECLARATION, 0) \
    X(DCL_UAV_STRUCTURED, "dcl_uav_structured", "r", DECLARATION, 0) \
    X(DCL_TGSM_RAW, "dcl_tgsm_raw", "r", DECLARATION, 0) \
    X(DCL_TGSM_STRUCTURED, "dcl_tgsm_structured", "r", DECLARATION, 0) \
    X(DCL_RESOURCE_RAW, "dcl_resource_raw", "r", DECLARATION, 0) \
    X(DCL_RESOURCE_STRUCTURED, "dcl_resource_structured", "r", DECLARATION, 0) \
    X(LD_UAV_TYPED, "ld_uav_typed", "Xur", TEXTURE, OP_IMAGE_LOAD) \
    X(STORE_UAV_TYPED, "store_uav_typed", "rux", TEXTURE, OP_IMAGE_STORE) \
    X(LD_RAW, "ld_raw", "Xur", MEMORY, 0)               X(STORE_RAW, "store_raw", "rux", MEMORY, 0) \
    X(LD_STRUCTURED, "ld_structured", "Xuur", MEMORY, 0) \
    X(STORE_STRUCTURED, "store_structured", "ruux", MEMORY, 0) \
    X(ATOMIC_AND, "atomic_and", "ruu", ATOMIC, OP_ATOMIC_AND) \
    X(ATOMIC_OR, "atomic_or", "ruu", ATOMIC, OP_ATOMIC_OR) \
    X(ATOMIC_XOR, "atomic_xor", "ruu", ATOMIC, OP_ATOMIC_XOR) \
    X(ATOMIC_CMP_STORE, "atomic_cmp_store", "ruuu", ATOMIC, OP_ATOMIC_COMPARE_EXCHANGE) \
    X(ATOMIC_IADD, "atomic_iadd", "run", ATOMIC, OP_ATOMIC_ADD) \
    X(ATOMIC_IMAX, "atomic_imax", "rui", ATOMIC, OP_ATOMIC_MAX) \
    X(ATOMIC_IMIN, "atomic_imin", "rui", ATOMIC, OP_ATOMIC_MIN) \
    X(ATOMIC_UMAX, "atomic_umax", "ruu", ATOMIC, OP_ATOMIC_MAX) \
    X(ATOMIC_UMIN, "atomic_umin", "ruu", ATOMIC, OP_ATOMIC_MIN) \
    X(IMM_ATOMIC_ALLOC, "imm_atomic_alloc", "Ur", MEMORY, OP_ATOMIC_ADD) \
    X(IMM_ATOMIC_CONSUME, "imm_atomic_consume", "Ur", MEMORY, OP_ATOMIC_SUB) \
    X(IMM_ATOMIC_IADD, "imm_atomic_iadd", "Nrun", ATOMIC, OP_ATOMIC_ADD) \
    X(IMM_ATOMIC_AND, "imm_atomic_and", "Uruu", ATOMIC, OP_ATOMIC_AND) \
    X(IMM_ATOMIC_OR, "imm_atomic_or", "Uruu", ATOMIC, OP_ATOMIC_OR) \
    X(IMM_ATOMIC_XOR, "imm_atomic_xor", "Uruu", ATOMIC, OP_ATOMIC_XOR) \
    X(IMM_ATOMIC_EXCH, "imm_atomic_exch", "Uruu", ATOMIC, OP_ATOMIC_EXCHANGE) \
    X(IMM_ATOMIC_CMP_EXCH, "imm_atomic_cmp_exch", "Uruuu", ATOMIC, OP_ATOMIC_COMPARE_EXCHANGE) \
    X(IMM_ATOMIC_IMAX, "imm_atomic_imax", "Irui", ATOMIC, OP_ATOMIC_MAX) \
    X(IMM_ATOMIC_IMIN, "imm_atomic_imin", "Irui", ATOMIC, OP_ATOMIC_MIN) \
    X(IMM_ATOMIC_UMAX, "imm_atomic_umax", "Uruu", ATOMIC, OP_ATOMIC_MAX) \
    X(IMM_ATOMIC_UMIN, "imm_atomic_umin", "Uruu", ATOMIC, OP_ATOMIC_MIN) \
    X(SYNC, "sync", "", MEMORY, 0)                      X(DADD, "dadd", "Ddd", DOUBLE, OP_ADD) \
    X(DMAX, "dmax", "Ddd", DOUBLE, OP_MAX)              X(DMIN, "dmin", "Ddd", DOUBLE, OP_MIN) \
    X(DMUL, "dmul", "Ddd", DOUBLE, OP_MUL)              X(DEQ, "deq", "Bdd", DOUBLE, OP_EQ) \
    X(DGE, "dge", "Bdd", DOUBLE, OP_GE)                 X(DLT, "dlt", "Bdd", DOUBLE, OP_LT) \
    X(DNE, "dne", "Bdd", DOUBLE, OP_NE)                 X(DMOV, "dmov", "Dd", DOUBLE, 0) \
    X(DMOVC, "dmovc", "Dbdd", DOUBLE, 0)                X(DTOF, "dtof", "Fd", DOUBLE, 0) \
    X(FTOD, "ftod", "Df", DOUBLE, 0)                    X(EVAL_SNAPPED, "eval_snapped", "Ffi", EVALUATE, 0) \
    X(EVAL_SAMPLE_INDEX, "eval_sample_index", "Ffu", EVALUATE, 0) \
    X(EVAL_CENTROID, "eval_centroid", "Ff", EVALUATE, 0) \
    X(DCL_GS_INSTANCES, "dcl_gsinstances", "", DECLARATION, 0) \
    X(ABORT, "abort", "", IGNORED, 0)                   X(DEBUG_BREAK, "debug_break", "", IGNORED, 0) \
    X(RESERVED_209, "", "", UNKNOWN, 0)                 X(DDIV, "ddiv", "Ddd", DOUBLE, OP_DIV) \
    X(DFMA, "dfma", "Dddd", DOUBLE, OP_FMA)             X(DRCP, "drcp", "Dd", DOUBLE, 0) \
    X(MSAD, "msad", "Uuuu", LANES, 0)                   X(DTOI, "dtoi", "Id", DOUBLE, 0) \
    X(DTOU, "dtou", "Ud", DOUBLE, 0)                    X(ITOD, "itod", "Di", DOUBLE, 0) \
    X(UTOD, "utod", "Du", DOUBLE, 0)                    X(RESERVED_218, "", "", UNKNOWN, 0) \
    X(GATHER4_S, "gather4_s", "XUfrr", STATUS, DX_GATHER4) \
    X(GATHER4_C_S, "gather4_c_s", "XUfrrf", STATUS, DX_GATHER4_C) \
    X(GATHER4_PO_S, "gather4_po_s", "XUfirr", STATUS, DX_GATHER4_PO) \
    X(GATHER4_PO_C_S, "gather4_po_c_s", "XUfirrf", STATUS, DX_GATHER4_PO_C) \
    X(LD_S, "ld_s", "XUur", STATUS, DX_LD) \
    X(LD_MS_S, "ldms_s", "XUuru", STATUS, DX_LD_MS) \
    X(LD_UAV_TYPED_S, "ld_uav_typed_s", "XUur", STATUS, DX_LD_UAV_TYPED) \
    X(LD_RAW_S, "ld_raw_s", "XUur", STATUS, DX_LD_RAW) \
    X(LD_STRUCTURED_S, "ld_structured_s", "XUuur", STATUS, DX_LD_STRUCTURED) \
    X(SAMPLE_L_S, "sample_l_s", "XUfrrf", STATUS, DX_SAMPLE_L) \
    X(SAMPLE_C_LZ_S, "sample_c_lz_s", "XUfrrf", STATUS, DX_SAMPLE_C_LZ) \
    X(SAMPLE_CL_S, "sample_cl_s", "XUfrrf", STATUS, DX_SAMPLE) \
    X(SAMPLE_B_CL_S, "sample_b_cl_s", "XUfrrff", STATUS, DX_SAMPLE_B) \
    X(SAMPLE_D_CL_S, "sample_d_cl_s", "XUfrrfff", STATUS, DX_SAMPLE_D) \
    X(SAMPLE_C_CL_S, "sample_c_cl_s", "XUfrrff", STATUS, DX_SAMPLE_C) \
    X(CHECK_MAPPED, "check_access_fully_mapped", "Bu", LANES, 0)
/* clang-format on */

typedef enum Opcode {
#define X(opcode, name, operands, family, op) DX_##opcode,
    DXBC_OPCODES(X)
#undef X
        DX_COUNT
} Opcode;

enum { MOST_OPERANDS = 8 };

typedef struct OpcodeInfo {
    const char *name, *operands;
    uint8_t operand_count, family, op;
} OpcodeInfo;

extern const OpcodeInfo dxbc_opcodes[DX_COUNT];

static inline bool is_destination(char letter)
{
    return letter >= 'A' && letter <= 'Z';
}

#endif
