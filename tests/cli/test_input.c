/* Bad input, and good input as people save it. */
#include "command.h"

static void refuses(Blob input, const char *part)
{
    save_blob("in.wgsl", input);
    fails("weft in.wgsl -o out.spv", 1, part);
    succeeds("test ! -e out.spv");
}

static void bad_input_gets_a_clear_error_and_no_output(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        {"@compute @workgroup_size(1) fn main() { let x = ", "in.wgsl:1:49: error: "},
        {"fn f() {} /* open", "in.wgsl:1:11: error: "},
        {"", "no entry point"},
        {"fn helper() {}", "no entry point"},
        {"const a\xff = 1;", "UTF-8"},
        {"// \xc3\n", "UTF-8"},
        {"\xff\xfe/", "UTF-16; save it as UTF-8"},
        {formatted("const a = %s1%s;", repeated("(", 100000), repeated(")", 100000)), "error: limit: "},
        {formatted("const a = %s", repeated("(", 100000)), "error: "},
        {formatted("fn f() %s%s", repeated("{", 100000), repeated("}", 100000)), "error: limit: "},
        {formatted("alias A = %sf32%s;", repeated("array<", 100000), repeated(",1>", 100000)), "error: limit: "},
        {formatted("const a = %s1;", repeated("~", 100000)), "error: limit: "},
        {"var<private> a: array<array<f32, 1000000>, 1000000>;", "error: limit: "},
        {"const a = array<f32, 500000000>();", "error: limit: "},
        {"weft-ir 1 fn &f (", "in.wgsl:1:18: error: expected ')', found the end of the file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        refuses((Blob){cases[i][0], strlen(cases[i][0])}, cases[i][1]);
    static const char picture[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR", zero[] = "fn f() {}\0fn g() {}";
    refuses((Blob){picture, sizeof picture - 1}, "in.wgsl:1:1: error: ");
    refuses((Blob){zero, sizeof zero - 1}, "in.wgsl:1:10: error: ");
    fails("weft check - </dev/zero", 1, "larger than 64 MiB");
}

static void how_a_file_was_saved_does_not_matter(void **state)
{
    (void)state;
    const char *text = load_blob("lit.wgsl").data;
    const char *variants[] = {replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"), replaced(text, "    ", "\t"),
                              formatted("\xef\xbb\xbf%s", text), formatted("%s// no final newline", text)};
    for (size_t i = 0; i < COUNT_OF(variants); i++) {
        save_text("My Shader.WGSL", variants[i]);
        assert_same_blob(succeeds("weft 'My Shader.WGSL' -o OUT.SPV && cat OUT.SPV"), translated(text, WEFT_SPIRV));
    }
    save_text("marked.wgsl", "\xef\xbb\xbf?");
    fails("weft check marked.wgsl", 1, "marked.wgsl:1:1: error: ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        command_test(bad_input_gets_a_clear_error_and_no_output),
        command_test(how_a_file_was_saved_does_not_matter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
