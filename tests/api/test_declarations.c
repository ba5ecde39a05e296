/* The SPIR-V declares each constant once, and each type once for each layout. */
#include <spirv/unified1/spirv.h>

#include "support/check.h"
#include "support/shell.h"

enum { HEADER_WORDS = 5, BOUND_WORD = 3 };

static bool is_constant_opcode(uint32_t opcode)
{
    return opcode == SpvOpUndef || (opcode >= SpvOpConstantTrue && opcode <= SpvOpConstantNull);
}

/* Which of its words is the id that an instruction declares or describes, or 0. */
static uint32_t subject_word(uint32_t opcode)
{
    bool describes = opcode == SpvOpName || opcode == SpvOpDecorate || opcode == SpvOpMemberDecorate;
    return is_constant_opcode(opcode) ? 2 : describes || (opcode >= SpvOpTypeVoid && opcode <= SpvOpTypeFunction);
}

/* Spells each declaration with its name and decorations, and without its id. Returns how many there are. */
static uint32_t assert_no_twins(Blob spirv)
{
    const uint32_t *words = (const uint32_t *)spirv.data, *end = words + spirv.size / 4;
    Text *spellings = NEW_ZEROED(scratch_arena(), Text, words[BOUND_WORD]);
    Words declared = {0};
    for (const uint32_t *at = words + HEADER_WORDS; at < end && (*at & SpvOpCodeMask) != SpvOpFunction;
         at += *at >> SpvWordCountShift) {
        uint32_t opcode = *at & SpvOpCodeMask, subject = subject_word(opcode);
        if (!subject)
            continue;
        Text *spelling = &spellings[at[subject]];
        spelling->arena = scratch_arena();
        for (uint32_t i = 0; i < *at >> SpvWordCountShift; i++)
            text_format(spelling, "%x ", i == subject ? 0 : at[i]);
        if (opcode == SpvOpName || opcode > SpvOpConstantNull)
            continue;
        array_for (const uint32_t, earlier, &declared)
            assert_string_not_equal(spellings[*earlier].data, spelling->data);
        words_add(scratch_arena(), &declared, at[subject]);
    }
    return declared.count;
}

static void nothing_is_declared_twice(void **state)
{
    (void)state;
    Texts shaders = project_shaders();
    *array_add(scratch_arena(), &shaders) = project_text("tests/ir/version1.ir");
    *array_add(scratch_arena(), &shaders) =
        "struct S { a: array<vec4u, 2> }\n"
        "@group(0) @binding(0) var<uniform> u: S;\n"
        "@group(0) @binding(1) var<storage, read_write> s: S;\n"
        "@group(0) @binding(2) var<storage, read_write> plain: array<u32, 2>;\n"
        "@group(0) @binding(3) var<storage, read_write> atomics: array<atomic<u32>, 2>;\n"
        "@group(0) @binding(4) var video: texture_external;\n"
        "@group(0) @binding(5) var picture: texture_2d<f32>;\n"
        "var<private> p = S(array(vec4u(), vec4(0u, 0, 0, 0)));\n"
        "@compute @workgroup_size(1) fn main() {\n"
        "  var v = S(); v = u; s = v; s = p; s.a[0] = vec4(0x2); s.a[1] = vec4u(1 + 1);\n"
        "  plain[1] = atomicAdd(&atomics[1], textureDimensions(video).x + textureDimensions(picture).x);\n"
        "}";
    array_for (const char *const, shader, &shaders)
        assert_true(assert_no_twins(translated(*shader, WEFT_SPIRV)) > 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(nothing_is_declared_twice)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
