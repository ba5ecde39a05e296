/* Printing the IR and reading it back. */
#include "ir/module.h"
#include "support/check.h"
#include "support/gpu.h"
#include "support/shell.h"

static void printing_and_parsing_lose_nothing(void **state)
{
    (void)state;
    Texts shaders = project_shaders();
    array_for (const char *const, shader, &shaders) {
        const char *text = translated(*shader, WEFT_IR).data;
        assert_string_equal(translated(text, WEFT_IR).data, text);
        assert_same_blob(translated(text, WEFT_SPIRV), translated(*shader, WEFT_SPIRV));
    }
}

static void version_1_reads_whole(void **state)
{
    (void)state;
    const char *stored = project_text("tests/ir/version1.ir"), *printed = project_text("tests/ir/version1_printed.ir");
    assert_string_equal(translated(stored, WEFT_IR).data, printed);
    assert_string_equal(translated(printed, WEFT_IR).data, printed);
    Blob spirv = translated(stored, WEFT_SPIRV);
    gpu_validate(spirv.data, spirv.size);
}

static bool is_among(Spelling word, const char *const *names, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (spelling_is(word, names[i]))
            return true;
    return false;
}

/* The stored sample cannot use every opcode, builtin, mode and format, so their names are stored beside it. */
static void no_word_of_version_1_is_lost(void **state)
{
    (void)state;
    const char *opcodes[OP_COUNT];
    for (uint32_t op = 0; op < OP_COUNT; op++)
        opcodes[op] = op_table[op].name;
    for (const char *at = project_text("tests/ir/version1_words.txt"); *at; at += strspn(at, " \n")) {
        Spelling word = {at, (uint32_t)strcspn(at, " \n")};
        if (!is_among(word, opcodes, OP_COUNT) && !is_among(word, builtin_names, BUILTIN_COUNT) &&
            !is_among(word, mode_names, MODE_COUNT) && !is_among(word, format_names, FORMAT_COUNT))
            fail_msg("stored IR may say '%.*s'", (int)word.length, word.text);
        at += word.length;
    }
}

static void how_a_file_was_saved_does_not_matter(void **state)
{
    (void)state;
    const char *text = project_text("tests/ir/version1_printed.ir");
    const char *variants[] = {replaced(text, "\n", "\r\n"),      replaced(text, "\n", "\r"),
                              replaced(text, "\n", " "),         replaced(text, "  ", "\t"),
                              formatted("\xef\xbb\xbf%s", text), formatted("%s// no final newline", text)};
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        assert_string_equal(translated(variants[i], WEFT_IR).data, text);
}

static void every_cut_is_read_or_refused_with_a_place(void **state)
{
    (void)state;
    const char *text = translated(project_text("examples/sum.wgsl"), WEFT_IR).data;
    for (size_t size = 0; size < strlen(text); size++) {
        weft_result result = weft_check(test_context(), &(weft_source){.data = text, .size = size, .name = "cut.ir"});
        assert_true(result.status == WEFT_OK || (result.status == WEFT_INVALID && result.diagnostics->line));
    }
}

static void a_later_version_is_refused_by_name(void **state)
{
    (void)state;
    assert_refused("weft-ir 999\n", WEFT_UNSUPPORTED, "test:1:9: error: unsupported: this IR text has version 999");
}

static void an_invisible_character_is_named(void **state)
{
    (void)state;
    assert_refused("weft-ir 1 @x:\xc2\xa0u32 = zero", WEFT_INVALID, "expected a type, found the character U+00A0");
    assert_refused("weft-ir 1 \033[0m", WEFT_INVALID, "found the character U+001B");
    assert_refused("weft-ir 1 \xff", WEFT_INVALID, "found a byte that is not UTF-8");
}

static void the_manual_is_complete_and_its_example_reads(void **state)
{
    (void)state;
    const char *manual = project_text("docs/ir.md"), *example = strstr(manual, "weft-ir 1");
    for (uint32_t op = 0; op < OP_COUNT; op++)
        if (!strstr(manual, formatted("`%s`", op_table[op].name)) &&
            !strstr(manual, formatted("`%s [", op_table[op].name)))
            fail_msg("docs/ir.md does not describe '%s'", op_table[op].name);
    Blob spirv = translated(copy_blob(example, strcspn(example, "`")).data, WEFT_SPIRV);
    uint32_t total = 0;
    gpu_compute(&(GpuCompute){.shader = {.code = spirv.data, .size = spirv.size},
                              .resources = {.bindings = &(GpuBinding){.data = &total, .size = 4}, .binding_count = 1}});
    assert_int_equal(total, 45);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(printing_and_parsing_lose_nothing),
        cmocka_unit_test(version_1_reads_whole),
        cmocka_unit_test(no_word_of_version_1_is_lost),
        cmocka_unit_test(how_a_file_was_saved_does_not_matter),
        cmocka_unit_test(every_cut_is_read_or_refused_with_a_place),
        cmocka_unit_test(a_later_version_is_refused_by_name),
        cmocka_unit_test(an_invisible_character_is_named),
        cmocka_unit_test(the_manual_is_complete_and_its_example_reads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
