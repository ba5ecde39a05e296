/* Every number of every encoding, with random fields: listed as LLVM lists it, and recompiled or refused. The second
 * takes a slice, unless the environment has WEFT_OPCODES=all. */
#include <stdlib.h>

#include "rdna/instruction.h"
#include "support/check.h"
#include "support/shell.h"

enum { FILLINGS = 24, MOST_FIELDS = 16, MOST_HELD = 32, SHOWN = 60 };

#define END_PROGRAM 0xbf810000u

/* Each field is left zero, or filled in its own way. */
typedef enum Filling { BITS = 1, VECTOR, SCALAR, SOURCE, SCALAR_SOURCE, ONE, NOT_ALL } Filling;

typedef struct Field {
    uint8_t low, width, filling;
} Field;

typedef struct Form {
    uint64_t pattern;
    Field number, number_high;
    Field fields[MOST_FIELDS];
} Form;

/* clang-format off */
#define VOP2_FIELDS {17, 8, VECTOR}, {9, 8, VECTOR}
#define SDWA_FIELDS {32, 8, VECTOR}, {48, 3, NOT_ALL}, {52, 2, BITS}
#define DPP_FIELDS {32, 8, VECTOR}, {40, 9, BITS}, {50, 2, BITS}, {52, 2, BITS}, {56, 8, BITS}
#define BUFFER_FIELDS {0, 12, BITS}, {12, 4, BITS}, {32, 8, VECTOR}, {40, 8, VECTOR}, {48, 4, BITS}, {54, 1, BITS}, {56, 7, SCALAR}
#define FLAT_FIELDS {0, 11, BITS}, {12, 1, BITS}, {16, 2, BITS}, {32, 8, VECTOR}, {40, 8, VECTOR}, {56, 8, VECTOR}
static const Form forms[] = {
    {0x80000000, {23, 6, 0}, .fields = {{16, 7, SCALAR}, {0, 8, SCALAR_SOURCE}, {8, 8, SCALAR_SOURCE}}},
    {0xb0000000, {23, 5, 0}, .fields = {{16, 7, SCALAR}, {0, 16, BITS}, {2, 1, ONE}}},
    {0xbe800000, {8, 8, 0}, .fields = {{16, 7, SCALAR}, {0, 8, SCALAR_SOURCE}}},
    {0xbf000000, {16, 7, 0}, .fields = {{0, 8, SCALAR_SOURCE}, {8, 8, SCALAR_SOURCE}}},
    {0xbf800000, {16, 7, 0}, .fields = {{0, 2, BITS}, {4, 2, BITS}, {0, 16, BITS}}},
    {0xf4000000, {18, 8, 0}, .fields = {{0, 5, BITS}, {6, 6, BITS}, {14, 1, BITS}, {16, 1, BITS}, {32, 20, BITS}, {57, 7, SCALAR}}},
    {0, {25, 6, 0}, .fields = {VOP2_FIELDS, {0, 9, SOURCE}}},
    {0x7e000000, {9, 8, 0}, .fields = {{17, 8, VECTOR}, {0, 9, SOURCE}}},
    {0x7c000000, {17, 8, 0}, .fields = {{9, 8, VECTOR}, {0, 9, SOURCE}}},
    {0xf9, {25, 6, 0}, .fields = {VOP2_FIELDS, SDWA_FIELDS, {40, 3, NOT_ALL}, {43, 2, NOT_ALL}, {45, 3, BITS}, {56, 3, NOT_ALL}, {60, 2, BITS}}},
    {0x7e0000f9, {9, 7, 0}, .fields = {{17, 8, VECTOR}, SDWA_FIELDS, {40, 3, NOT_ALL}, {43, 2, NOT_ALL}, {45, 3, BITS}}},
    {0x7c0000f9, {17, 8, 0}, .fields = {{9, 8, VECTOR}, SDWA_FIELDS, {41, 5, BITS}, {47, 1, ONE}, {56, 3, NOT_ALL}}},
    {0xfa, {25, 6, 0}, .fields = {VOP2_FIELDS, DPP_FIELDS, {54, 2, BITS}}},
    {0x7e0000fa, {9, 7, 0}, .fields = {{17, 8, VECTOR}, DPP_FIELDS}},
    {0xe9, {25, 6, 0}, .fields = {VOP2_FIELDS, {32, 8, VECTOR}, {40, 24, BITS}}},
    {0xd4000000, {16, 10, 0}, .fields = {{0, 7, SCALAR}, {32, 9, SOURCE}, {41, 9, SOURCE}, {50, 9, SOURCE}}},
    {0xd4000000, {16, 10, 0}, .fields = {{0, 7, SCALAR}, {40, 1, ONE}, {49, 1, ONE}, {8, 2, BITS}, {15, 1, BITS}, {59, 2, BITS}, {61, 2, BITS}}},
    {0xcc000000, {16, 7, 0}, .fields = {{0, 8, VECTOR}, {8, 3, BITS}, {11, 5, BITS}, {32, 9, SOURCE}, {41, 9, SOURCE}, {50, 9, SOURCE}, {59, 5, BITS}}},
    {0xc8000000, {16, 2, 0}, .fields = {{0, 2, BITS}, {8, 7, BITS}, {18, 8, VECTOR}}},
    {0xd8000000, {18, 8, 0}, .fields = {{0, 16, BITS}, {17, 1, ONE}, {32, 8, VECTOR}, {40, 8, VECTOR}, {48, 8, VECTOR}, {56, 8, VECTOR}}},
        {0xd8020000, {18, 5, 0}, .fields = {{0, 16, BITS}}},
    {0x4020000d7400000, {16, 3, 0}, .fields = {{0, 8, VECTOR}, {32, 9, BITS}}},
    {0xe0000000, {18, 8, 0}, .fields = {BUFFER_FIELDS}},
    {0xe8000000, {16, 3, 0}, {53, 1, 0}, {BUFFER_FIELDS, {19, 7, BITS}}},
    {0x7d0000dc000000, {18, 7, 0}, .fields = {FLAT_FIELDS}},
    {0xdc004000, {18, 7, 0}, .fields = {FLAT_FIELDS, {11, 1, BITS}, {48, 7, SCALAR}}},
    {0xdc008000, {18, 7, 0}, .fields = {FLAT_FIELDS, {11, 1, BITS}, {48, 7, SCALAR}}},
    {0xf0000100, {18, 7, 0}, {0, 1, 0}, {{3, 3, BITS}, {7, 1, BITS}, {9, 5, BITS}, {25, 1, BITS}, {32, 8, VECTOR}, {40, 8, VECTOR}, {48, 4, BITS}, {53, 4, BITS}, {62, 2, BITS}}},
    {0xf0009f00, {18, 7, 0}, {0, 1, 0}, {{32, 8, VECTOR}, {40, 8, VECTOR}, {62, 1, BITS}}},
    {0xf8000000, {4, 6, 0}, .fields = {{0, 4, BITS}, {10, 3, BITS}, {32, 32, BITS}}},
};
/* clang-format on */

static uint64_t fill(Field field, uint64_t *random)
{
    static const uint8_t scalars[] = {4, 8, 16, 48, 100, REG_VCC, REG_TTMP, REG_NULL, REG_NULL, REG_EXEC};
    static const uint8_t others[] = {128, 129, 192, 193, 208, 235, 240, 243, 248, 251, 253, 255, 255};
    uint64_t bits = next_random(random), choice = bits >> 40;
    if (field.filling == SOURCE && choice % 2)
        return 256 + bits % 200;
    if ((field.filling == SOURCE || field.filling == SCALAR_SOURCE) && choice / 2 % 2)
        return others[bits % COUNT_OF(others)];
    if (field.filling == NOT_ALL)
        return bits % low_bits(field.width);
    if (field.filling == BITS || field.filling == ONE)
        return field.filling == ONE ? 1 : bits & low_bits(field.width);
    return field.filling == VECTOR ? bits % 200 : scalars[bits % COUNT_OF(scalars)];
}

typedef struct Sample {
    uint32_t words[4 + SOURCE_PADDING / 4];
    Instruction inst;
    Job job;
    const char *text; /* NULL if Weft refuses it. */
} Sample;

static void disassemble(void *argument)
{
    Sample *sample = argument;
    Code code = {&sample->job, 0, 12, 64};
    Text text = {.arena = &sample->job.arena};
    rdna_decode(&code, 0, &sample->inst);
    code.end = sample->inst.size;
    rdna_disassemble(&code, &text);
    sample->text = text_finish(&text);
}

static bool decode_sample(Sample *sample, uint64_t bits)
{
    memcpy(sample->words, (uint32_t[]){(uint32_t)bits, (uint32_t)(bits >> 32), 0x3c01}, 12);
    job_reset(&sample->job);
    sample->job.source = (Source){"", (const char *)sample->words, 12, rdna_describe};
    sample->text = NULL;
    job_run(&sample->job, disassemble, sample);
    return sample->text;
}

/* With single blanks, and up to any comment. */
static const char *instruction_in(const char *line)
{
    Text text = {.arena = scratch_arena()};
    for (line += strspn(line, " \t"); *line && *line != '\n' && strncmp(line + strspn(line, " "), "//", 2) != 0; line++)
        if (*line != ' ' || line[1] != ' ')
            text_char(&text, *line);
    return text_finish(&text);
}

typedef ARRAY(uint64_t) Encodings;

static Encodings make_samples(void)
{
    Encodings samples = {0};
    uint64_t random = 1;
    for (const Form *form = forms; form < forms + COUNT_OF(forms); form++) {
        for (uint64_t number = 0; number < BIT(form->number.width + form->number_high.width); number++) {
            uint64_t bare = form->pattern | (number & low_bits(form->number.width)) << form->number.low |
                            number >> form->number.width << form->number_high.low;
            for (uint32_t i = 0; i < FILLINGS; i++) {
                uint64_t bits = bare;
                for (const Field *field = form->fields; field->filling; field++)
                    if (i && next_random(&random) % FILLINGS < i)
                        bits |= fill(*field, &random) << field->low;
                *array_add(scratch_arena(), &samples) = bits;
            }
        }
    }
    return samples;
}

/* LLVM's reading of each sample, under a label of its own. */
static const char *llvm_listing(const Encodings *samples)
{
    Text source = {.arena = scratch_arena()};
    for (uint32_t i = 0; i < samples->count; i++)
        text_format(&source, "s%u:\n.long %u, %u, 0x3c01\n", i, (uint32_t)samples->items[i],
                    (uint32_t)(samples->items[i] >> 32));
    save_text("all.s", text_finish(&source));
    Outcome listed = shell("llvm-mc-19 -triple=amdgcn -mcpu=gfx1030 -filetype=obj all.s -o all.o && "
                           "llvm-objdump-19 -d --mattr=+wavefrontsize64 all.o > all.txt && grep -A1 '>:$' all.txt || { "
                           "tail -n 6 all.txt >&2; exit 1; }");
    if (listed.status)
        fail_msg("%s", listed.err.data + (listed.err.size > 600 ? listed.err.size - 600 : 0));

    return listed.out.data;
}

/* LLVM names the versions of other GPUs. It also lists an inline float for a 16-bit integer as a half, though its own
 * compiler knows that the hardware supplies a single. */
static bool is_spelled_otherwise(const Instruction *inst)
{
    bool has_odd_constant = false;
    for (const Operand *source = inst->src; source < inst->src + MAX_SOURCES; source++)
        has_odd_constant |= source->kind == OPERAND_CONSTANT && (source->type == T_U16 || source->type == T_I16) &&
                            source->bits[0] + 16 > 0x10000;
    return has_odd_constant || inst->opcode == S_VERSION;
}

static void agrees_with_llvm(void **state)
{
    (void)state;
    Encodings samples = make_samples();
    const char *listing = llvm_listing(&samples);
    static Sample sample;
    static bool is_agreed[OPCODE_COUNT];
    sample.job.pool.allocator = scratch_job()->pool.allocator;
    uint32_t differences = 0;
    array_for (const uint64_t, bits, &samples) {
        while (*listing++ != ':')
            continue;
        listing++;
        const char *theirs = instruction_in(listing);
        while (*listing++ != '\n')
            continue;
        /* It is strict about fields that the hardware ignores, and comments on operands that it dislikes. */
        if (*theirs == '.' || strstr(theirs, "/*") || strstr(theirs, "invalid_param") ||
            (strstr(theirs, "sext(") && !strstr(theirs, "_sdwa")))
            continue;
        decode_sample(&sample, *bits);
        const char *ours = sample.text ? instruction_in(sample.text) : sample.job.first_diagnostic->text;
        /* It names a target by its label. */
        size_t length = has_trait(&sample.inst, R_JUMPS) ? (size_t)(strrchr(theirs, ' ') - theirs) : SIZE_MAX;
        if (!strncmp(ours, theirs, length))
            is_agreed[sample.inst.opcode] = true;
        else if ((sample.text || !sample.inst.opcode) && !is_spelled_otherwise(&sample.inst) && differences++ < SHOWN)
            print_error("%016llx\n  LLVM: %s\n  Weft: %s\n", (unsigned long long)*bits, theirs, ours);
    }
    pool_destroy(&sample.job.pool);
    for (uint32_t opcode = 1; opcode < OPCODE_COUNT; opcode++) {
        bool is_older = opcode == V_MAC_F32 || opcode == V_MADMK_F32 || opcode == V_MADAK_F32 || opcode == V_MAD_F32 ||
                        opcode == V_MUL_LO_I32;
        Instruction inst = {.opcode = (uint16_t)opcode, .encoding = rdna_opcodes[opcode].encoding};
        if (!is_agreed[opcode] && !is_older && ++differences)
            print_error("%s was never compared\n", rdna_name(scratch_job(), &inst));
    }
    assert_int_equal(differences, 0);
}

/* Every register that an instruction may name holds something unknown, and s[0:15] a buffer and an image. */
static weft_shader_info busy_info(const Instruction *inst, uint64_t random)
{
    static const weft_descriptor_kind kinds[] = {WEFT_COMBINED_TEXTURE, WEFT_COMBINED_TEXTURE, WEFT_STORAGE_TEXTURE,
                                                 WEFT_INPUT_ATTACHMENT};
    static const weft_descriptor_kind buffers[] = {WEFT_STORAGE_BUFFER, WEFT_STORAGE_BUFFER, WEFT_UNIFORM_BUFFER,
                                                   WEFT_STORAGE_TEXEL_BUFFER};
    static weft_register sgprs[MOST_HELD], vgprs[MOST_HELD];
    static weft_shader_descriptor descriptors[2];
    weft_dimension dimension = (weft_dimension)(random / 16 % 8);
    descriptors[0] = (weft_shader_descriptor){
        .kind = buffers[random % 4], .record_stride = 8, .record_format = (uint32_t)(random >> 16) % 78};
    descriptors[1] = (weft_shader_descriptor){.kind = kinds[random / 4 % 4],
                                              .binding = 1,
                                              .dimension = dimension,
                                              .is_multisampled = !dimension,
                                              .sample_type = (weft_sample_type)((random >> 8) % 6)};
    weft_shader_info info = {.sizes = WEFT_SHADER_INFO_SIZES,
                             .sgprs = sgprs,
                             .sgpr_count = 2,
                             .vgprs = vgprs,
                             .descriptors = descriptors,
                             .descriptor_count = 2,
                             .stage = inst->encoding == E_EXP && random >> 32 & 1              ? WEFT_STAGE_VERTEX
                                      : inst->encoding >= E_MIMG || inst->encoding == E_VINTRP ? WEFT_STAGE_FRAGMENT
                                                                                               : WEFT_STAGE_COMPUTE,
                             .wave_size = random >> 33 & 1 ? 64 : 32,
                             .lds_bytes = 256,
                             .scratch_bytes_per_lane = 16};
    sgprs[0] = (weft_register){.reg = 0, .holds = WEFT_HOLDS_DESCRIPTOR};
    sgprs[1] = (weft_register){.reg = 4, .holds = WEFT_HOLDS_DESCRIPTOR, .binding = 1};
    for (uint32_t reg = 16; reg < 18; reg++)
        sgprs[info.sgpr_count++] = (weft_register){.reg = reg, .holds = WEFT_HOLDS_USER_DATA};
    for (uint32_t reg = 0; reg < VECTOR_REGISTERS && info.vgpr_count < MOST_HELD; reg++) {
        bool is_read = inst->encoding == E_MIMG && memchr(inst->addresses, (int)reg, inst->address_count);
        for (const Operand *source = inst->src; source < inst->src + MAX_SOURCES; source++)
            is_read |= source->kind == OPERAND_VECTOR && reg - source->reg < source->words;
        if (is_read)
            vgprs[info.vgpr_count++] =
                (weft_register){.reg = reg, .holds = WEFT_HOLDS_PUSH_CONSTANT, .offset = reg % 32 * 4};
    }
    return info;
}

/* Test builds validate the IR after every pass, and report a fault in it as internal. */
static void each_is_recompiled_or_refused(void **state)
{
    (void)state;
    enum { IMAGE_FIELDS = 0x3ff, IMAGE_AND_SAMPLER = 1 | 3 << 5, BUFFER_FIELD = 31 };
    Encodings samples = make_samples();
    static Sample sample;
    sample.job.pool.allocator = scratch_job()->pool.allocator;
    uint64_t random = 1;
    uint32_t faults = 0, translated = 0, stride = getenv("WEFT_OPCODES") ? 1 : 11;
    for (uint32_t i = 0; i < samples.count; i += stride) {
        if (!decode_sample(&sample, samples.items[i]))
            continue;
        const Instruction *inst = &sample.inst;
        if (inst->encoding == E_MIMG)
            sample.words[1] = (sample.words[1] & ~((uint32_t)IMAGE_FIELDS << 16)) | IMAGE_AND_SAMPLER << 16;
        if (inst->encoding == E_MUBUF || inst->encoding == E_MTBUF)
            sample.words[1] &= ~((uint32_t)BUFFER_FIELD << 16);
        sample.words[inst->size / 4] = END_PROGRAM;
        weft_shader_info info = busy_info(inst, next_random(&random));
        weft_source source = {sample.words, inst->size + 4u, .shader_info = &info, .language = WEFT_RDNA};
        weft_result result =
            weft_translate(test_context(), &source, &(weft_target){.language = i % 2 ? WEFT_WGSL : WEFT_SPIRV});
        translated += result.status == WEFT_OK;
        if (result.status > WEFT_LIMIT && faults++ < SHOWN)
            print_error("%s%s", sample.text, result.message);
    }
    pool_destroy(&sample.job.pool);
    assert_int_equal(faults, 0);
    assert_true(translated > samples.count / stride / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_in_folder(agrees_with_llvm),
        cmocka_unit_test(each_is_recompiled_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
