#include "assemble.h"

#include <ctype.h>
#include <stdlib.h>

#include "dxbc/program.h"

enum { SIZE_AT = 6, CHUNK_COUNT_AT = 7, CHUNKS_AT = 8, CODE_CHUNK_AT = 10, CODE_AT = 12 };
enum { EXTENDED_BIT = 31, ONE_COMPONENT = 1, FOUR_COMPONENTS = 2, NUMBER_AND_RELATIVE = 3 };

typedef struct Assembler {
    Bytecode *code;
    const char *at;
} Assembler;

static uint32_t *put(Assembler *a, uint32_t word)
{
    assert_true(a->code->count < MOST_WORDS);
    a->code->words[a->code->count] = word;
    return &a->code->words[a->code->count++];
}

static bool accept(Assembler *a, const char *word)
{
    a->at += strspn(a->at, " ");
    bool matches = strncmp(a->at, word, strlen(word)) == 0;
    a->at += matches ? strlen(word) : 0;
    return matches;
}

static uint32_t take_number(Assembler *a)
{
    char *end;
    uint32_t bits = (uint32_t)strtoll(a->at, &end, 0);
    if (*end == '.' && isdigit((unsigned char)end[1])) {
        float value = strtof(a->at, &end);
        memcpy(&bits, &value, sizeof bits);
    }
    if (end == a->at)
        fail_msg("a number is missing at: %.20s", a->at);
    a->at = end;
    return bits;
}

static uint32_t take_kind(Assembler *a)
{
    uint32_t best = OPERAND_COUNT;
    for (uint32_t kind = 0; kind < OPERAND_COUNT; kind++)
        if (strncmp(a->at, operand_names[kind], strlen(operand_names[kind])) == 0 &&
            (best == OPERAND_COUNT || strlen(operand_names[kind]) > strlen(operand_names[best])))
            best = kind;
    assert_true(best < OPERAND_COUNT);
    a->at += strlen(operand_names[best % OPERAND_COUNT]);
    return best == OPERAND_LITERAL && *a->at != '(' ? OPERAND_LABEL : best;
}

static uint32_t take_selection(Assembler *a, bool is_mask)
{
    if (*a->at != '.')
        return ONE_COMPONENT;
    uint32_t count = (uint32_t)strspn(++a->at, "xyzw"), bits = 0;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t lane = (uint32_t)(a->at[min_u32(i, count - 1)] - 'x') % 4;
        bits |= is_mask ? BIT(lane) : lane << 2 * i;
    }
    a->at += count;
    return FOUR_COMPONENTS | (uint32_t)(is_mask ? SELECT_MASK : SELECT_SWIZZLE) << 2 | bits << 4;
}

static void put_operand(Assembler *a, bool is_mask)
{
    uint32_t modifiers = accept(a, "-") ? MODIFIER_NEGATE : 0;
    modifiers |= accept(a, "|") ? MODIFIER_ABSOLUTE : 0;
    uint32_t kind = take_kind(a), *token = put(a, kind << 12 | (modifiers ? BIT(EXTENDED_BIT) : 0)), count = 0;
    if (modifiers)
        put(a, 1 | modifiers << 6);
    if (kind == OPERAND_LITERAL) {
        for (; accept(a, count ? "," : "("); count++)
            put(a, take_number(a));
        *token |= count == 1 ? ONE_COMPONENT : FOUR_COMPONENTS;
        assert_true(accept(a, ")"));
        return;
    }
    for (; isdigit((unsigned char)*a->at) || *a->at == '['; count++) {
        bool is_bracketed = accept(a, "[");
        uint32_t *number = put(a, 0);
        if (!isdigit((unsigned char)*a->at)) {
            *token |= (uint32_t)NUMBER_AND_RELATIVE << (22 + 3 * count);
            put_operand(a, false);
            assert_true(accept(a, "+"));
        }
        *number = take_number(a);
        assert_true(!is_bracketed || accept(a, "]"));
    }
    *token |= count << 20 | take_selection(a, is_mask);
    accept(a, "|");
}

static uint32_t take_opcode(Assembler *a)
{
    size_t length = strcspn(a->at, " ;\n"), best = 0;
    uint32_t token = 0;
    if (accept(a, "icb"))
        return DX_CUSTOM_DATA | CUSTOM_IMMEDIATES << TOKEN_CONTROLS;
    for (uint32_t opcode = 0; opcode < DX_COUNT; opcode++) {
        size_t own = strlen(dxbc_opcodes[opcode].name);
        if (own > best && strncmp(a->at, dxbc_opcodes[opcode].name, own) == 0 && (own == length || a->at[own] == '_')) {
            best = own;
            token = opcode;
        }
    }
    if (!best)
        fail_msg("no such instruction: %.20s", a->at);
    a->at += best;
    accept(a, "_z");
    token |= accept(a, "_nz") ? TOKEN_NONZERO : 0;
    token |= accept(a, "_sat") ? TOKEN_SATURATE : 0;
    return accept(a, "!") ? token | take_number(a) << TOKEN_CONTROLS : token;
}

static void put_instruction(Assembler *a)
{
    uint32_t *token = put(a, take_opcode(a)), opcode = bit_field(*token, 0, 11);
    const OpcodeInfo *info = &dxbc_opcodes[opcode];
    a->code->has_opcode[opcode] = true;
    if (opcode == DX_CUSTOM_DATA)
        put(a, 0);
    if (accept(a, "+")) {
        *token |= BIT(EXTENDED_BIT);
        put(a, take_number(a));
    }
    for (uint32_t i = 0; accept(a, "") && !strchr(";\n", *a->at); accept(a, ",")) {
        if (isdigit((unsigned char)*a->at)) {
            put(a, take_number(a));
            continue;
        }
        put_operand(a, is_destination(info->operands[i]) || (!i && info->operands[0] == 'r'));
        i++;
    }
    uint32_t length = (uint32_t)(a->code->words + a->code->count - token);
    if (opcode == DX_CUSTOM_DATA)
        token[1] = length;
    else
        *token |= length << 24;
}

Bytecode *assemble(const char *text)
{
    static Bytecode code;
    static const char types[] = "pvghdc";
    Assembler a = {&code, text + strlen("cs_5_0")};
    memset(code.words, 0, sizeof(uint32_t) * CODE_AT);
    code.count = CODE_AT;
    put(&a, (uint32_t)((strchr(types, text[0]) - types) << 16 | (text[3] - '0') << 4 | (text[5] - '0')));
    put(&a, 0);
    memset(code.has_opcode, 0, sizeof code.has_opcode);
    while (*(a.at += strspn(a.at, " ;\n")))
        put_instruction(&a);
    memcpy(code.words, "DXBC", sizeof(uint32_t));
    memcpy(code.words + CODE_CHUNK_AT, "SHEX", sizeof(uint32_t));
    code.words[SIZE_AT] = 4 * code.count;
    code.words[CHUNK_COUNT_AT] = 1;
    code.words[CHUNKS_AT] = 4 * CODE_CHUNK_AT;
    code.words[CODE_AT + 1] = code.count - CODE_AT;
    code.words[CODE_CHUNK_AT + 1] = 4 * (code.count - CODE_AT);
    return &code;
}

void add_chunk(Bytecode *code, const char *tag, const void *bytes, uint32_t size)
{
    code->words[CHUNKS_AT + code->words[CHUNK_COUNT_AT]++] = 4 * code->count;
    memcpy(code->words + code->count, tag, sizeof(uint32_t));
    code->words[code->count + 1] = size;
    memcpy(code->words + code->count + 2, bytes, size);
    code->count += 2 + (size + 3) / 4;
    code->words[SIZE_AT] = 4 * code->count;
}

weft_result translate_bytecode(const Bytecode *code, const weft_target *target)
{
    weft_source source = {.data = code->words, .size = code->count * sizeof(uint32_t), .language = WEFT_DXBC};
    return weft_translate(test_context(), &source, target);
}

weft_result translate_assembly(const char *text, const weft_target *target)
{
    weft_result result = translate_bytecode(assemble(text), target);
    if (result.status != WEFT_OK)
        fail_msg("%s", result.message);
    return result;
}
