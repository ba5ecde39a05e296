/* Machine code to instructions. Fields are given by their highest and lowest bits, as in AMD's guide.
 *
 * Fields that an opcode does not use are ignored, as the hardware ignores them: compilers do leave values there. */
#include "base/number.h"
#include "rdna/instruction.h"

/* Where each encoding's numbers start in the index. The vector ALU's are those of its VOP3 forms. */
enum {
    FIRST_SOP2 = 0,
    FIRST_SOPK = FIRST_SOP2 + 128,
    FIRST_SOP1 = FIRST_SOPK + 32,
    FIRST_SOPC = FIRST_SOP1 + 256,
    FIRST_SOPP = FIRST_SOPC + 128,
    FIRST_SMEM = FIRST_SOPP + 128,
    FIRST_VOP3 = FIRST_SMEM + 256,
    FIRST_VOPC = FIRST_VOP3,
    FIRST_VOP2 = FIRST_VOP3 + 256,
    FIRST_VOP1 = FIRST_VOP3 + 384,
    FIRST_VINTRP = FIRST_VOP3 + 512,
    FIRST_VOP3P = FIRST_VOP3 + 1024,
    FIRST_DS = FIRST_VOP3P + 128,
    FIRST_MUBUF = FIRST_DS + 256,
    FIRST_MIMG = FIRST_MUBUF + 256,
    FIRST_EXP = FIRST_MIMG + 256
};

static const uint16_t opcode_index[] = {
#define X(name, encoding, number, action, result, first, second, third, traits) [FIRST_##encoding + (number)] = (name),
    RDNA_OPCODES(X)
#undef X
};

const OpcodeInfo rdna_opcodes[OPCODE_COUNT] = {
#define X(name, encoding, number, action, result, first, second, third, traits) \
    [name] = {traits, number, E_##encoding, A_##action, T_##result, {T_##first, T_##second, T_##third}},
    RDNA_OPCODES(X)
#undef X
};

/* What a source's field may be, besides a register. */
enum {
    CODE_ZERO = 128,
    CODE_SIXTY_FOUR = 192,
    CODE_MINUS_SIXTEEN = 208,
    CODE_DPP8 = 233,
    CODE_DPP8_INACTIVE = 234,
    CODE_FLOATS = 240,
    CODE_SDWA = 249,
    CODE_DPP = 250,
    CODE_VCCZ = 251,
    CODE_EXECZ = 252,
    CODE_SCC = 253,
    CODE_LITERAL = 255,
    CODE_VECTOR = 256
};

const InlineFloat rdna_inline_floats[INLINE_FLOAT_COUNT] = {
    {0x3fe0000000000000, 0x3f000000, 0x3800, "0.5"},       {0xbfe0000000000000, 0xbf000000, 0xb800, "-0.5"},
    {0x3ff0000000000000, 0x3f800000, 0x3c00, "1.0"},       {0xbff0000000000000, 0xbf800000, 0xbc00, "-1.0"},
    {0x4000000000000000, 0x40000000, 0x4000, "2.0"},       {0xc000000000000000, 0xc0000000, 0xc000, "-2.0"},
    {0x4010000000000000, 0x40800000, 0x4400, "4.0"},       {0xc010000000000000, 0xc0800000, 0xc400, "-4.0"},
    {0x3fc45f306dc9c882, 0x3e22f983, 0x3118, "0.15915494"}};

BufferFormat rdna_buffer_format(uint32_t format)
{
    /* Formats are numbered from 1 in this order, and within a layout from its first number format to its last. */
    static const struct {
        BufferFormat first;
        uint8_t last;
    } layouts[] = {{{1, {8}, NUMBER_UNORM}, NUMBER_SINT},
                   {{1, {16}, NUMBER_UNORM}, NUMBER_FLOAT},
                   {{2, {8, 8}, NUMBER_UNORM}, NUMBER_SINT},
                   {{1, {32}, NUMBER_UINT}, NUMBER_FLOAT},
                   {{2, {16, 16}, NUMBER_UNORM}, NUMBER_FLOAT},
                   {{3, {11, 11, 10}, NUMBER_UNORM}, NUMBER_FLOAT},
                   {{3, {10, 11, 11}, NUMBER_UNORM}, NUMBER_FLOAT},
                   {{4, {2, 10, 10, 10}, NUMBER_UNORM}, NUMBER_SINT},
                   {{4, {10, 10, 10, 2}, NUMBER_UNORM}, NUMBER_SINT},
                   {{4, {8, 8, 8, 8}, NUMBER_UNORM}, NUMBER_SINT},
                   {{2, {32, 32}, NUMBER_UINT}, NUMBER_FLOAT},
                   {{4, {16, 16, 16, 16}, NUMBER_UNORM}, NUMBER_FLOAT},
                   {{3, {32, 32, 32}, NUMBER_UINT}, NUMBER_FLOAT},
                   {{4, {32, 32, 32, 32}, NUMBER_UINT}, NUMBER_FLOAT}};
    for (uint32_t i = 0, first = 1; i < COUNT_OF(layouts); i++) {
        BufferFormat found = layouts[i].first;
        uint32_t count = layouts[i].last + 1u - found.number;
        found.number = (uint8_t)(found.number + format - first);
        if (format - first < count)
            return found;
        first += count;
    }
    return (BufferFormat){0};
}

typedef struct Decoder {
    const Code *code;
    Instruction *inst;
    const OpcodeInfo *info;
    uint32_t word;
    uint32_t literal_at; /* From the instruction's start. 0 if its form can have none. */
} Decoder;

static inline uint32_t field(uint32_t word, uint32_t high, uint32_t low)
{
    return word >> low & ((2u << (high - low)) - 1);
}

static inline uint32_t flag_if(uint32_t word, uint32_t bit, uint32_t flag)
{
    return word >> bit & 1 ? flag : 0;
}

static _Noreturn COLD void fail(const Decoder *d, const char *cause)
{
    job_fail(d->code->job, WEFT_INVALID, d->inst->offset, "%s", cause);
}

/* Also makes the word part of the instruction. */
static inline uint32_t word_at(Decoder *d, uint32_t at)
{
    Instruction *inst = d->inst;
    if (UNLIKELY((uint64_t)inst->offset + at + 4 > d->code->end))
        fail(d, "the code ends in the middle of an instruction");
    inst->size = (uint8_t)max_u32(inst->size, at + 4);
    return (uint32_t)load_little_endian(d->code->job->source.text + inst->offset + at);
}

static inline uint32_t words_of(const Decoder *d, DataType type)
{
    static const uint8_t further[DATA_TYPE_COUNT] = {
        [T_U64] = 1, [T_I64] = 1, [T_F64] = 1, [T_X3] = 2, [T_X4] = 3, [T_X8] = 7, [T_X16] = 15};
    return type == T_MASK ? d->code->wave_size / 32 : further[type] + 1u;
}

static inline Operand vectors(const Decoder *d, uint32_t reg, DataType type, uint32_t words)
{
    if (UNLIKELY(reg + words > VECTOR_REGISTERS))
        fail(d, "an operand runs past the last vector register");
    return (Operand){OPERAND_VECTOR, (uint8_t)type, (uint8_t)words, 0, {reg}};
}

static inline Operand vector(const Decoder *d, uint32_t reg, DataType type)
{
    return type ? vectors(d, reg, type, words_of(d, type)) : (Operand){0};
}

/* The hardware ignores the low bits of a register's number that would misalign the operand. */
static inline Operand scalar(const Decoder *d, uint32_t reg, DataType type)
{
    uint32_t words = words_of(d, type);
    if (!type || reg == REG_NULL)
        return (Operand){type ? OPERAND_NULL : OPERAND_NONE, (uint8_t)type, (uint8_t)(type ? words : 0), 0, {0}};
    reg &= ~(min_u32(words, 4) - 1);
    if (UNLIKELY(reg + words > SCALAR_REGISTERS || (reg < REG_NULL && reg + words > REG_NULL)))
        fail(d, "an operand runs past the last scalar register");
    return (Operand){OPERAND_SCALAR, (uint8_t)type, (uint8_t)words, 0, {reg}};
}

static inline Operand constant(const Decoder *d, uint64_t bits, DataType type)
{
    uint32_t words = words_of(d, type);
    return (Operand){OPERAND_CONSTANT, (uint8_t)type, (uint8_t)words, 0,
                     .bits = {(uint32_t)bits, words > 1 ? (uint32_t)(bits >> 32) : 0}};
}

static Operand literal(Decoder *d, DataType type)
{
    if (!d->literal_at)
        fail(d, "this form of instruction cannot have a literal");
    uint64_t bits = word_at(d, d->literal_at);
    return constant(d, type == T_F64 ? bits << 32 : type == T_I64 ? (uint64_t)(int32_t)bits : bits, type);
}

static Operand rare_source(Decoder *d, uint32_t code, DataType type)
{
    if (code == CODE_LITERAL)
        return literal(d, type);
    if (code - CODE_FLOATS < INLINE_FLOAT_COUNT) {
        const InlineFloat *value = &rdna_inline_floats[code - CODE_FLOATS];
        return constant(d, words_of(d, type) > 1 ? value->f64 : type == T_F16 ? value->f16 : value->f32, type);
    }
    Operand operand = {OPERAND_OTHER, (uint8_t)type, (uint8_t)words_of(d, type), 0, {code}};
    if (code >= CODE_VCCZ && code <= CODE_SCC)
        operand.kind = code == CODE_SCC ? OPERAND_SCC : code == CODE_VCCZ ? OPERAND_VCCZ : OPERAND_EXECZ;
    else if (code != LDS_DIRECT && (code < SHARED_BASE || code > EXITING_WAVE_ID))
        fail(d, job_format(d->code->job, "there is no source operand %u", code));
    return operand;
}

static inline Operand source(Decoder *d, uint32_t code, DataType type)
{
    if (code >= CODE_VECTOR || !type)
        return vector(d, code - CODE_VECTOR, type);
    if (code < CODE_ZERO)
        return scalar(d, code, type);
    if (code <= CODE_MINUS_SIXTEEN)
        return constant(d, code <= CODE_SIXTY_FOUR ? code - CODE_ZERO : (uint64_t)CODE_SIXTY_FOUR - code, type);
    return rare_source(d, code, type);
}

/* Which encoding the first word starts, and where in the index its opcode is. FIRST_EXP + 1 if it is none. */
static inline uint32_t classify(uint32_t word, uint32_t second, uint8_t *encoding)
{
#define FOUND(name, first, number) (*encoding = (uint8_t)(E_##name), FIRST_##first + (number))
    if (word < 0x7c000000)
        return FOUND(VOP2, VOP2, word >> 25);
    if (word < 0x7e000000)
        return FOUND(VOPC, VOPC, field(word, 24, 17));
    if (word < 0x80000000)
        return word >> 16 & 1 ? FIRST_EXP + 1 : FOUND(VOP1, VOP1, field(word, 15, 9));
    if (word < 0xb0000000)
        return FOUND(SOP2, SOP2, field(word, 29, 23));
    if (word < 0xbe800000)
        return FOUND(SOPK, SOPK, field(word, 27, 23));
    if (word < 0xbf000000)
        return FOUND(SOP1, SOP1, field(word, 15, 8));
    if (word < 0xc0000000)
        return word < 0xbf800000 ? FOUND(SOPC, SOPC, field(word, 22, 16)) : FOUND(SOPP, SOPP, field(word, 22, 16));
    switch (word >> 26) {
    case 0x32: return FOUND(VINTRP, VINTRP, field(word, 17, 16));
    case 0x33: return FOUND(VOP3P, VOP3P, field(word, 22, 16));
    case 0x35: return FOUND(VOP3, VOP3, field(word, 25, 16));
    case 0x36: return FOUND(DS, DS, field(word, 25, 18));
    case 0x37:
        return field(word, 15, 14) == 3 ? FIRST_EXP + 1 : FOUND(FLAT + field(word, 15, 14), MUBUF, field(word, 24, 18));
    case 0x38: return FOUND(MUBUF, MUBUF, field(word, 25, 18));
    case 0x3a: return FOUND(MTBUF, MUBUF, field(word, 18, 16) | field(second, 21, 21) << 7);
    case 0x3c: return FOUND(MIMG, MIMG, field(word, 24, 18) | (word & 1) << 7);
    case 0x3d: return FOUND(SMEM, SMEM, field(word, 25, 18));
    case 0x3e: return FOUND(EXP, EXP, 0);
    default: return FIRST_EXP + 1;
    }
#undef FOUND
}

/* Encodings that share numbers do not share all of them. */
static bool has_form(Opcode opcode, Encoding encoding)
{
    const OpcodeInfo *info = &rdna_opcodes[opcode];
    bool is_only_global = opcode == MEM_LOAD_DWORD_ADDTID || opcode == MEM_STORE_DWORD_ADDTID;
    bool is_only_buffer = info->traits & R_FORMATTED || info->action == A_NOP;
    switch (encoding) {
    case E_VOP3: return !(info->traits & R_ONLY_SHORT);
    case E_MUBUF: return !is_only_global;
    case E_GLOBAL: return !is_only_buffer;
    case E_FLAT: return !is_only_buffer && !is_only_global && opcode != MEM_ATOMIC_CSUB;
    case E_SCRATCH: return !is_only_buffer && !is_only_global && !(info->traits & R_ATOMIC);
    default: return true;
    }
}

static inline void identify(const char *bytes, Instruction *inst)
{
    uint64_t words = load_little_endian(bytes);
    uint32_t index = classify((uint32_t)words, (uint32_t)(words >> 32), &inst->encoding);
    inst->opcode = index < COUNT_OF(opcode_index) ? opcode_index[index] : NO_OPCODE;
    if (inst->encoding >= E_VOP3 && !has_form(inst->opcode, inst->encoding))
        inst->opcode = NO_OPCODE;
}

static void decode_immediate(Decoder *d)
{
    Instruction *inst = d->inst;
    uint32_t bits = d->word & 0xffff;
    inst->immediate = (int32_t)bits;
    if (d->info->traits & R_JUMPS)
        inst->immediate = (int32_t)inst->offset + 4 + 4 * (int16_t)bits;
}

static void decode_sopk(Decoder *d)
{
    Instruction *inst = d->inst;
    const OpcodeInfo *info = d->info;
    uint32_t reg = field(d->word, 22, 16);
    decode_immediate(d);
    inst->dst[0] = scalar(d, reg, info->result);
    inst->src[0] = inst->opcode == S_SETREG_IMM32_B32 ? literal(d, T_U32) : scalar(d, reg, info->sources[0]);
    if (!(info->traits & R_LOCAL))
        return;
    DataType type = info->sources[0];
    Operand value = constant(d, type == T_I32 ? (uint64_t)(int16_t)d->word : d->word & 0xffff, type);
    if (info->action == A_SELECT)
        inst->src[1] = inst->src[0];
    inst->src[info->action != A_SELECT && info->action != A_MOVE] = value;
}

static void decode_sopp(Decoder *d)
{
    Instruction *inst = d->inst;
    decode_immediate(d);
    if (inst->opcode == S_CBRANCH_SCC0 || inst->opcode == S_CBRANCH_SCC1)
        inst->src[0] = rare_source(d, CODE_SCC, T_U32);
    else if (inst->opcode >= S_CBRANCH_VCCZ && inst->opcode <= S_CBRANCH_EXECNZ)
        inst->src[0] = scalar(d, inst->opcode < S_CBRANCH_EXECZ ? REG_VCC : REG_EXEC, T_MASK);
}

static void decode_scalar_alu(Decoder *d)
{
    Instruction *inst = d->inst;
    const OpcodeInfo *info = d->info;
    inst->dst[0] = scalar(d, field(d->word, 22, 16), info->result);
    inst->src[0] = source(d, field(d->word, 7, 0), info->sources[0]);
    if (inst->encoding != E_SOP1)
        inst->src[1] = source(d, field(d->word, 15, 8), info->sources[1]);
    else if (info->action == A_SELECT)
        inst->src[1] = inst->dst[0];
    else if (info->traits & (R_SAVES_EXEC | R_WRITES_EXEC))
        inst->src[1] = inst->dst[1] = scalar(d, REG_EXEC, info->result);
}

static void decode_smem(Decoder *d)
{
    Instruction *inst = d->inst;
    uint32_t second = word_at(d, 4);
    inst->flags = flag_if(d->word, 16, I_GLC) | flag_if(d->word, 14, I_DLC);
    inst->dst[0] = scalar(d, field(d->word, 12, 6), d->info->result);
    if (!d->info->sources[0])
        return;
    inst->src[SRC_BASE] = scalar(d, 2 * field(d->word, 5, 0), d->info->sources[0]);
    if (second >> 25 != REG_NULL)
        inst->src[SRC_OFFSET] = scalar(d, second >> 25, T_U32);
    inst->immediate = (int32_t)sign_extend(second, 21);
}

static uint8_t float_modifiers(uint32_t word, uint32_t neg, uint32_t abs)
{
    return (uint8_t)(flag_if(word, neg, MOD_NEG) | flag_if(word, abs, MOD_ABS));
}

static void decode_sdwa(Decoder *d, uint32_t extension)
{
    Instruction *inst = d->inst;
    inst->flags |= I_SDWA;
    for (uint32_t i = 0; i < 2; i++) {
        uint32_t byte = field(extension, 23 + 8 * i, 16 + 8 * i);
        uint32_t code = i ? field(d->word, 16, 9) : field(extension, 7, 0);
        inst->src[i] = source(d, byte >> 7 ? code : CODE_VECTOR + code,
                              inst->encoding == E_VOP1 && i ? T_NO : d->info->sources[i]);
        inst->src[i].modifiers = (uint8_t)(float_modifiers(byte, 4, 5) | flag_if(byte, 3, MOD_SEXT));
        inst->sdwa.sources[i] = inst->src[i].kind ? byte & 7 : SELECT_DWORD;
    }
    inst->sdwa.result = SELECT_DWORD;
    if (inst->encoding != E_VOPC) {
        inst->sdwa.result = (uint8_t)field(extension, 10, 8);
        inst->sdwa.unused = (uint8_t)field(extension, 12, 11);
        inst->flags |= flag_if(extension, 13, I_CLAMP);
        inst->omod = (uint8_t)field(extension, 15, 14);
    } else if (extension >> 15 & 1 && !(d->info->traits & R_WRITES_EXEC)) {
        inst->dst[0] = scalar(d, field(extension, 14, 8), T_MASK);
    }
    if (max_u32(max_u32(inst->sdwa.sources[0], inst->sdwa.sources[1]), inst->sdwa.result) > SELECT_DWORD ||
        inst->sdwa.unused > UNUSED_PRESERVE)
        fail(d, "a field of SDWA has a reserved value");
    if (inst->sdwa.unused == UNUSED_PRESERVE && inst->sdwa.result != SELECT_DWORD)
        inst->flags |= I_KEEPS_OLD;
}

static bool is_dpp_control(uint32_t control)
{
    return control < DPP_ROW_SHL || (control < DPP_ROW_ROR + 16 && control % 16) || control == DPP_ROW_MIRROR ||
           control == DPP_ROW_HALF_MIRROR || control - DPP_ROW_SHARE < 32;
}

static void decode_dpp(Decoder *d, uint32_t code, uint32_t extension)
{
    Instruction *inst = d->inst;
    inst->src[0] = vector(d, field(extension, 7, 0), d->info->sources[0]);
    if (code != CODE_DPP) {
        inst->flags |= I_DPP8 | I_BOUND_CONTROL | (code == CODE_DPP8_INACTIVE ? I_FETCH_INACTIVE : 0);
        inst->dpp.control = extension >> 8;
        inst->dpp.row_mask = inst->dpp.bank_mask = 15;
        return;
    }
    inst->flags |= I_DPP | flag_if(extension, 18, I_FETCH_INACTIVE) | flag_if(extension, 19, I_BOUND_CONTROL);
    inst->dpp.control = field(extension, 16, 8);
    if (!is_dpp_control(inst->dpp.control))
        fail(d, job_format(d->code->job, "there is no DPP control 0x%x", inst->dpp.control));
    inst->dpp.bank_mask = (uint8_t)field(extension, 27, 24);
    inst->dpp.row_mask = (uint8_t)field(extension, 31, 28);
    inst->src[0].modifiers = float_modifiers(extension, 20, 21);
    inst->src[1].modifiers = float_modifiers(extension, 22, 23);
    if (inst->encoding != E_VOPC && (extension >> 24 != 0xff || !(inst->flags & I_BOUND_CONTROL)))
        inst->flags |= I_KEEPS_OLD;
}

static NOINLINE void decode_extension(Decoder *d, uint32_t code)
{
    const OpcodeInfo *info = d->info;
    if (info->traits & (R_LITERAL_1 | R_LITERAL_2 | R_TO_SCALAR) || data_bits(info->result) == 64 ||
        data_bits(info->sources[0]) == 64 || !info->sources[0] ||
        (code == CODE_SDWA && (info->traits & R_PACKED || info->action == A_DOT)))
        fail(d, code == CODE_SDWA ? "the opcode has no SDWA form" : "the opcode has no DPP form");
    d->literal_at = 0;
    if (code == CODE_SDWA)
        decode_sdwa(d, word_at(d, 4));
    else
        decode_dpp(d, code, word_at(d, 4));
}

static inline Operand vector_result(const Decoder *d, uint32_t reg)
{
    const OpcodeInfo *info = d->info;
    if (info->result == T_MASK || info->traits & R_TO_SCALAR)
        return scalar(d, info->traits & R_WRITES_EXEC ? REG_EXEC : reg, info->result);
    return vector(d, reg, info->result);
}

static void decode_short_vector(Decoder *d)
{
    Instruction *inst = d->inst;
    const OpcodeInfo *info = d->info;
    uint32_t code = field(d->word, 8, 0);
    inst->dst[0] = vector_result(d, inst->encoding == E_VOPC ? REG_VCC : field(d->word, 24, 17));
    inst->src[1] = vector(d, field(d->word, 16, 9), info->sources[1]);
    if (UNLIKELY(code - CODE_SDWA < 2 || code - CODE_DPP8 < 2))
        decode_extension(d, code);
    else
        inst->src[0] = source(d, code, info->sources[0]);
    if (!(info->traits & (R_CARRY_OUT | R_MASK_IN | R_LITERAL_1 | R_LITERAL_2)))
        return;
    if (info->traits & R_CARRY_OUT)
        inst->dst[1] = scalar(d, REG_VCC, T_MASK);
    inst->src[2] = info->traits & R_MASK_IN ? scalar(d, REG_VCC, T_MASK) : inst->src[1];
    if (info->traits & (R_LITERAL_1 | R_LITERAL_2))
        inst->src[info->traits & R_LITERAL_1 ? 1 : 2] = literal(d, info->result);
}

static void decode_interpolation(Decoder *d, uint32_t code, uint32_t attribute, uint32_t channel)
{
    Instruction *inst = d->inst;
    inst->attribute = (uint8_t)attribute;
    inst->channel = (uint8_t)channel;
    if (inst->opcode == V_INTERP_MOV_F32 && code % CODE_VECTOR > PARAMETER_P0)
        fail(d, "there is no such parameter of an attribute");
    inst->src[0] = inst->opcode == V_INTERP_MOV_F32 ? constant(d, code % CODE_VECTOR, T_U32) : source(d, code, T_F32);
}

static void decode_vop3(Decoder *d)
{
    Instruction *inst = d->inst;
    const OpcodeInfo *info = d->info;
    uint32_t word = d->word, second = word_at(d, 4);
    d->literal_at = 8;
    inst->dst[0] = vector_result(d, field(word, 7, 0));
    inst->flags = flag_if(word, 15, I_CLAMP);
    inst->omod = (uint8_t)field(second, 28, 27);
    if (info->traits & R_CARRY_OUT) {
        inst->dst[1] = scalar(d, field(word, 14, 8), T_MASK);
        word = 0;
    }
    inst->op_sel = (uint8_t)field(word, 14, 11);
    for (uint32_t i = info->action == A_INTERPOLATE; i < 3; i++) {
        if (info->sources[i]) {
            inst->src[i] = source(d, second >> 9 * i & 511, info->sources[i]);
            inst->src[i].modifiers = (uint8_t)(flag_if(second, 29 + i, MOD_NEG) | flag_if(word, 8 + i, MOD_ABS));
        }
    }
    if (info->traits & R_MASK_IN)
        inst->src[2] = source(d, field(second, 26, 18), T_MASK);
    if (info->action == A_INTERPOLATE) {
        decode_interpolation(d, field(second, 17, 9), field(second, 5, 0), field(second, 7, 6));
        inst->src[0].modifiers = (uint8_t)(flag_if(second, 30, MOD_NEG) | flag_if(word, 9, MOD_ABS));
        inst->flags |= flag_if(second, 8, I_HIGH);
    }
}

static void decode_vop3p(Decoder *d)
{
    Instruction *inst = d->inst;
    uint32_t word = d->word, second = word_at(d, 4);
    bool is_mix = is_mixed_precision(inst);
    d->literal_at = 8;
    inst->dst[0] = vector(d, field(word, 7, 0), d->info->result);
    inst->flags = flag_if(word, 15, I_CLAMP);
    inst->op_sel = (uint8_t)field(word, 13, 11);
    inst->op_sel_high = (uint8_t)(field(second, 28, 27) | flag_if(word, 14, BIT(2)));
    for (uint32_t i = 0; i < 3 && d->info->sources[i]; i++) {
        bool is_half = is_mix && inst->op_sel_high >> i & 1;
        inst->src[i] = source(d, second >> 9 * i & 511, is_half ? T_F16 : d->info->sources[i]);
        inst->src[i].modifiers =
            (uint8_t)(flag_if(second, 29 + i, MOD_NEG) | flag_if(word, 8 + i, is_mix ? MOD_ABS : MOD_NEG_HIGH));
    }
}

static void require_kind(const Decoder *d, uint32_t index, bool is_vector)
{
    const Operand *operand = &d->inst->src[index];
    if (operand->kind != OPERAND_OTHER && (operand->kind == OPERAND_VECTOR) != is_vector)
        fail(d, job_format(d->code->job, "source %u %s be a vector register", index, is_vector ? "must" : "cannot"));
}

/* The vector ALU's operands that are a rule to themselves. */
static void finish_cross_lane(Decoder *d)
{
    Instruction *inst = d->inst;
    switch (inst->opcode) {
    case V_SWAP_B32:
    case V_SWAPREL_B32:
        if (inst->src[0].kind != OPERAND_VECTOR || inst->size > 4)
            fail(d, "only two vector registers can be swapped");
        inst->dst[1] = inst->src[0];
        inst->src[1] = inst->dst[0];
        break;
    case V_PERMLANE16_B32:
    case V_PERMLANEX16_B32:
        inst->flags |=
            I_KEEPS_OLD | flag_if(inst->op_sel, 0, I_FETCH_INACTIVE) | flag_if(inst->op_sel, 1, I_BOUND_CONTROL);
        require_kind(d, 2, false);
        /* fall through */
    case V_READLANE_B32:
    case V_WRITELANE_B32:
        require_kind(d, 0, inst->opcode != V_WRITELANE_B32);
        require_kind(d, 1, false);
        break;
    default: break;
    }
}

static void finish_vector_alu(Decoder *d)
{
    const OpcodeInfo *info = d->info;
    if (data_bits(info->result) == 16 && !(info->traits & R_PACKED) && !(d->inst->flags & I_SDWA))
        d->inst->flags |= I_KEEPS_OLD;
    /* Integer operations ignore these modifiers, but moves take any word as a float. */
    if (d->inst->size > 4 && d->inst->encoding != E_VOP3P && info->action != A_MOVE && info->action != A_SELECT)
        for (Operand *operand = d->inst->src; operand < d->inst->src + 3; operand++)
            operand->modifiers &= is_float_data(operand->type) ? MOD_NEG | MOD_ABS : MOD_SEXT;
    if (info->traits & R_MASK_IN)
        require_kind(d, 2, false);
    if (!(info->traits & R_LOCAL))
        finish_cross_lane(d);
}

static void decode_ds(Decoder *d)
{
    Instruction *inst = d->inst;
    uint32_t second = word_at(d, 4);
    inst->flags = flag_if(d->word, 17, I_GDS);
    inst->immediate = (int32_t)field(d->word, 15, 0);
    inst->dst[0] = vector(d, second >> 24, d->info->result);
    for (uint32_t i = 0; i < 3; i++)
        inst->src[i] = vector(d, second >> 8 * i & 255, d->info->sources[i]);
}

/* `words` is the width of the value in registers, which to compare and exchange is two values. */
static void decode_values(Decoder *d, uint32_t result, uint32_t data, uint32_t words)
{
    Instruction *inst = d->inst;
    const OpcodeInfo *info = d->info;
    if (info->sources[0])
        inst->src[SRC_DATA] = vectors(d, data, info->sources[0], words);
    if (!info->result || inst->flags & I_LDS || (info->traits & R_ATOMIC && !(inst->flags & I_GLC)))
        return;
    words = info->action == A_COMPARE_EXCHANGE ? (words + 1) / 2 : words;
    inst->dst[0] = vectors(d, result, info->result, words + !!(inst->flags & (I_TFE | I_LWE)));
}

static uint32_t value_words(const Decoder *d)
{
    return words_of(d, d->info->result ? d->info->result : d->info->sources[0])
           << (d->info->action == A_COMPARE_EXCHANGE);
}

static void decode_buffer(Decoder *d)
{
    Instruction *inst = d->inst;
    uint32_t word = d->word, second = word_at(d, 4), address_words = field(word, 12, 12) + field(word, 13, 13);
    if (d->info->action == A_NOP)
        return;
    inst->flags = flag_if(word, 12, I_OFFEN) | flag_if(word, 13, I_IDXEN) | flag_if(word, 14, I_GLC) |
                  flag_if(word, 15, I_DLC) | flag_if(second, 22, I_SLC) | flag_if(second, 23, I_TFE);
    if (inst->encoding == E_MTBUF)
        inst->format = (uint8_t)field(word, 25, 19);
    else
        inst->flags |= flag_if(word, 16, I_LDS);
    inst->immediate = (int32_t)field(word, 11, 0);
    if (address_words)
        inst->src[SRC_ADDRESS] = vectors(d, field(second, 7, 0), T_U32, address_words);
    inst->src[SRC_BASE] = scalar(d, 4 * field(second, 20, 16), T_X4);
    d->literal_at = 0;
    inst->src[SRC_OFFSET] = source(d, second >> 24, T_U32);
    decode_values(d, field(second, 15, 8), field(second, 15, 8), value_words(d));
}

static void decode_flat(Decoder *d)
{
    Instruction *inst = d->inst;
    uint32_t word = d->word, second = word_at(d, 4), base = field(second, 22, 16);
    bool is_scratch = inst->encoding == E_SCRATCH;
    bool has_base = inst->encoding != E_FLAT && base != REG_NULL && base != REG_EXEC + 1;
    inst->flags =
        flag_if(word, 12, I_DLC) | flag_if(word, 13, I_LDS) | flag_if(word, 16, I_GLC) | flag_if(word, 17, I_SLC);
    inst->immediate = inst->encoding == E_FLAT ? (int32_t)field(word, 10, 0) : (int32_t)sign_extend(word, 12);
    if (has_base)
        inst->src[SRC_BASE] = scalar(d, base, is_scratch ? T_U32 : T_U64);
    if (is_scratch ? base == REG_NULL : inst->opcode != MEM_LOAD_DWORD_ADDTID && inst->opcode != MEM_STORE_DWORD_ADDTID)
        inst->src[SRC_ADDRESS] = vector(d, field(second, 7, 0), is_scratch || has_base ? T_U32 : T_U64);
    decode_values(d, second >> 24, field(second, 15, 8), value_words(d));
}

static bool is_ray_query(const Instruction *inst)
{
    return inst->opcode == IMAGE_BVH_INTERSECT_RAY || inst->opcode == IMAGE_BVH64_INTERSECT_RAY;
}

static uint32_t image_address_count(const Instruction *inst)
{
    bool is_a16 = inst->flags & I_A16;
    if (is_ray_query(inst))
        return (is_a16 ? 8u : 11u) + (inst->opcode == IMAGE_BVH64_INTERSECT_RAY);
    if (inst->opcode == IMAGE_GET_RESINFO)
        return 1;
    uint32_t count = mimg_coordinates(inst->dim) + has_trait(inst, R_LEVEL | R_MIN_LEVEL);
    uint32_t gradients = has_trait(inst, R_GRADIENTS) ? mimg_gradients(inst->dim) : 0;
    return (is_a16 ? (count + 1) / 2 : count) + 2 * (has_trait(inst, R_HALVES) ? (gradients + 1) / 2 : gradients) +
           has_trait(inst, R_OFFSET) + has_trait(inst, R_BIAS) + has_trait(inst, R_COMPARE);
}

static void decode_image_addresses(Decoder *d, uint32_t first)
{
    Instruction *inst = d->inst;
    uint32_t count = image_address_count(inst), further_words = field(d->word, 2, 1);
    inst->address_count = (uint8_t)count;
    if (further_words) {
        inst->flags |= I_NSA;
        word_at(d, 4 + 4 * further_words);
        if (count > 1 + 4 * further_words)
            fail(d, "the instruction lists fewer addresses than its opcode and dimension need");
    } else {
        inst->src[SRC_ADDRESS] = vectors(d, first, T_U32, count);
    }
    const char *listed = d->code->job->source.text + inst->offset + 7;
    for (uint32_t i = 0; i < count; i++)
        inst->addresses[i] = i && further_words ? (uint8_t)listed[i] : (uint8_t)(first + i);
}

static void decode_image(Decoder *d)
{
    Instruction *inst = d->inst;
    uint32_t word = d->word, second = word_at(d, 4);
    inst->flags = flag_if(word, 7, I_DLC) | flag_if(word, 12, I_UNNORMALIZED) | flag_if(word, 13, I_GLC) |
                  flag_if(word, 15, I_R128) | flag_if(word, 16, I_TFE) | flag_if(word, 17, I_LWE) |
                  flag_if(word, 25, I_SLC) | flag_if(second, 30, I_A16) | flag_if(second, 31, I_D16);
    inst->dim = (uint8_t)field(word, 5, 3);
    inst->dmask = (uint8_t)field(word, 11, 8);
    decode_image_addresses(d, field(second, 7, 0));
    inst->src[SRC_BASE] = scalar(d, 4 * field(second, 20, 16), is_ray_query(inst) ? T_X4 : T_X8);
    if (inst->opcode >= IMAGE_SAMPLE && inst->opcode != IMAGE_MSAA_LOAD && !is_ray_query(inst))
        inst->src[SRC_SAMPLER] = scalar(d, 4 * field(second, 25, 21), T_X4);
    if (inst->dim >= MIMG_2D_MSAA && (inst->src[SRC_SAMPLER].kind || d->info->traits & R_LEVEL))
        fail(d, "a multisampled image has no levels, and cannot be filtered");
    uint32_t narrowest = d->info->action == A_COMPARE_EXCHANGE ? 3 : 1;
    if (d->info->traits & R_ATOMIC && inst->dmask != narrowest && inst->dmask != narrowest * (narrowest + 2))
        fail(d, "the dmask does not fit the atomic operation");
    uint32_t words = 0;
    for (uint32_t mask = inst->dmask; mask; mask >>= 1)
        words += mask & 1;
    words = d->info->action == A_GATHER || inst->opcode == IMAGE_GATHER4H ? 4 : max_u32(words, 1);
    decode_values(d, field(second, 15, 8), field(second, 15, 8), inst->flags & I_D16 ? (words + 1) / 2 : words);
}

static void decode_export(Decoder *d)
{
    Instruction *inst = d->inst;
    uint32_t word = d->word, second = word_at(d, 4);
    inst->flags = flag_if(word, 10, I_COMPRESSED) | flag_if(word, 11, I_DONE) | flag_if(word, 12, I_VALID_MASK);
    inst->enabled = (uint8_t)field(word, 3, 0);
    inst->target = (uint8_t)field(word, 9, 4);
    for (uint32_t i = 0; i < 4; i++)
        if (inst->flags & I_COMPRESSED ? inst->enabled >> 2 * i & 3 : inst->enabled >> i & 1)
            inst->src[i] = vector(d, second >> 8 * i & 255, T_U32);
}

static void add_implicit_operands(Decoder *d)
{
    Instruction *inst = d->inst;
    uint32_t traits = d->info->traits;
    if (traits & R_ACCUMULATES)
        inst->src[2] = inst->dst[0];
    if (traits & R_READS_SCC)
        inst->src[2] = rare_source(d, CODE_SCC, T_U32);
    if (traits & (R_READS_VCC | R_READS_M0))
        inst->src[3] = traits & R_READS_M0 ? scalar(d, REG_M0, T_U32) : scalar(d, REG_VCC, T_MASK);
    if (traits & (R_LOW_HALF | R_HIGH_HALF | R_HALVES) && inst->encoding != E_MIMG && inst->dst[0].kind)
        inst->flags |= I_KEEPS_OLD;
}

void rdna_decode(const Code *code, uint32_t offset, Instruction *inst)
{
    *inst = (Instruction){.offset = offset};
    Decoder d = {.code = code, .inst = inst, .literal_at = 4};
    d.word = word_at(&d, 0);
    identify(code->job->source.text + offset, inst);
    if (UNLIKELY(!inst->opcode))
        fail(&d, job_format(code->job, "0x%08x is not an instruction of RDNA 2", d.word));
    d.info = opcode_info(inst);
    switch (inst->encoding) {
    case E_SOPK: decode_sopk(&d); break;
    case E_SOPP: decode_sopp(&d); break;
    case E_SMEM: decode_smem(&d); break;
    case E_VOPC:
    case E_VOP2:
    case E_VOP1: decode_short_vector(&d); break;
    case E_VOP3: decode_vop3(&d); break;
    case E_VOP3P: decode_vop3p(&d); break;
    case E_VINTRP:
        inst->dst[0] = vector(&d, field(d.word, 25, 18), T_F32);
        decode_interpolation(&d, CODE_VECTOR + field(d.word, 7, 0), field(d.word, 15, 10), field(d.word, 9, 8));
        break;
    case E_DS: decode_ds(&d); break;
    case E_MUBUF:
    case E_MTBUF: decode_buffer(&d); break;
    case E_FLAT:
    case E_SCRATCH:
    case E_GLOBAL: decode_flat(&d); break;
    case E_MIMG: decode_image(&d); break;
    case E_EXP: decode_export(&d); break;
    default: decode_scalar_alu(&d);
    }
    if (inst->encoding >= E_VOPC && inst->encoding <= E_VOP3P)
        finish_vector_alu(&d);
    add_implicit_operands(&d);
}

const char *rdna_describe(Job *job, uint32_t offset)
{
    Instruction inst = {0};
    if ((uint64_t)offset + 4 <= job->source.size)
        identify(job->source.text + offset, &inst);
    return inst.opcode ? rdna_name(job, &inst) : "the code";
}
