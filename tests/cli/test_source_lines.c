/* -g, as SPIRV-Tools reads it. */
#include "command.h"

/* The line in force at each instruction with this opcode. */
static const char *lines_of(const char *file, const char *opcode)
{
    return succeeds(
               formatted("spirv-val --target-env vulkan1.1 %s && spirv-dis %s | awk '$1 == \"OpLine\" { line = $3 }"
                         "/OpLabel|OpNoLine/ { line = 0 } / %s / { printf \"%%d \", line }'",
                         file, file, opcode))
        .data;
}

static void an_instruction_has_its_line_whatever_the_line_ends(void **state)
{
    (void)state;
    succeeds("weft -g sum.wgsl -o a.spv && sed 's/$/\\r/' sum.wgsl | weft -g - -o b.spv");
    assert_string_equal(lines_of("a.spv", "OpAtomicIAdd"), "23 ");
    assert_string_equal(lines_of("b.spv", "OpAtomicIAdd"), "23 ");
    assert_string_equal(lines_of("a.spv", "OpUGreaterThan"), "16 ");
    assert_contains(succeeds("spirv-dis a.spv").data, "OpString \"sum.wgsl\"");
    assert_contains(succeeds("spirv-dis a.spv").data, load_blob("sum.wgsl").data);
}

static void a_long_source_is_continued(void **state)
{
    (void)state;
    save_text("long.wgsl", formatted("//.%s\n%s", repeated("\xc3\xa9", 200000), load_blob("sum.wgsl").data));
    assert_string_equal(succeeds("weft -g long.wgsl -o a.spv && spirv-dis a.spv | grep -c '^ *OpSource'").data, "2\n");
    assert_contains(succeeds("spirv-dis a.spv").data, "OpSourceContinued \"\xc3\xa9");
    assert_string_equal(lines_of("a.spv", "OpAtomicIAdd"), "24 ");
}

static void spirv_passes_on_its_own_lines(void **state)
{
    (void)state;
    save_text("a.comp", "#version 450\nlayout(binding = 0) buffer B { uint n; };\nvoid main() {\n"
                        "  uint twice = n * n;\n  if (twice > 3)\n    atomicAdd(n, twice);\n}\n");
    succeeds("glslangValidator -V -g a.comp -o a.spv && weft -g a.spv -o b.spv");
    assert_string_equal(lines_of("b.spv", "OpIMul"), "4 ");
    assert_string_equal(lines_of("b.spv", "OpAtomicIAdd"), "6 ");
    assert_contains(succeeds("spirv-dis b.spv").data, "atomicAdd(n, twice);");
    fails("weft sum.wgsl -o a.spv && weft -g a.spv -o b.spv", 0, "has no lines to pass on");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        command_test(an_instruction_has_its_line_whatever_the_line_ends),
        command_test(a_long_source_is_continued),
        command_test(spirv_passes_on_its_own_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
