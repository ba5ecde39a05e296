/* What users type. */
#include "command.h"

static void the_extension_or_a_flag_picks_the_target(void **state)
{
    (void)state;
    Blob spirv = translated_file("blur.wgsl", WEFT_SPIRV), ir = translated_file("blur.wgsl", WEFT_IR);
    assert_same_blob(succeeds("weft blur.wgsl -o a.spv && cat a.spv"), spirv);
    assert_same_blob(succeeds("weft -o a.IR blur.wgsl && cat a.IR"), ir);
    assert_same_blob(succeeds("weft blur.wgsl --format=ir --output b.spv && cat b.spv"), ir);
    assert_same_blob(succeeds("weft blur.wgsl -o a.wgsl && cat a.wgsl"), translated_file("blur.wgsl", WEFT_WGSL));
    assert_same_blob(succeeds("weft blur.wgsl -f spirv"), spirv);
    assert_same_blob(succeeds("weft blur.wgsl -f ir -o -"), ir);
}

static void content_then_extension_or_a_flag_picks_the_source(void **state)
{
    (void)state;
    Blob spirv = translated_file("sum.wgsl", WEFT_SPIRV);
    assert_same_blob(succeeds("cat sum.wgsl | weft - -f spirv"), spirv);
    assert_same_blob(succeeds("weft sum.wgsl -f ir | weft - -f spirv"), spirv);
    assert_same_blob(succeeds("weft sum.wgsl -f ir >ir.wgsl && weft ir.wgsl -f spirv"), spirv);
    assert_same_blob(succeeds("{ echo; cat ir.wgsl; } >late.IR && weft late.IR -f spirv"), spirv);
    assert_same_blob(succeeds("weft --from ir - -f spirv <late.IR"), spirv);
    fails("weft check --from wgsl ir.wgsl", 1, "ir.wgsl:");
}

static void options_reach_the_translation(void **state)
{
    (void)state;
    const char *text = succeeds("weft lit.wgsl -f ir -e shade --override alpha_cutoff=0.125").data;
    assert_contains(text, "f32(0.125)");
    assert_true(strstr(text, "\"shade\"") && !strstr(text, "\"place\"") && !strstr(text, "override"));
    assert_string_equal(succeeds("weft lit.wgsl -f ir -e shade --override 0=9 --override 0=1.25e-1f").data, text);
    save_text("flag.wgsl", "override on = false; @fragment fn f() { if on { discard; } }");
    assert_contains(succeeds("weft flag.wgsl -f ir --override on=true").data, "bool(true)");
    assert_true(succeeds("weft sum.wgsl -f spirv --no-bounds-checks").size < succeeds("weft sum.wgsl -f spirv").size);
}

static void check_only_reports(void **state)
{
    (void)state;
    save_text("library.wgsl", "fn helper() {}");
    assert_int_equal(succeeds("weft check blur.wgsl lit.wgsl library.wgsl").size, 0);
    fails("weft check *.wgsl", 1, "weft: 1 of 5 files failed");
    fails("weft check .", 1, "./bad.wgsl:2:11: error: ");
    fails("weft check - <bad.wgsl", 1, "<stdin>:2:11: error: ");
    fails("weft check bad.wgsl", 1, "\nconst b = oops;\n          ^\n");
    fails("echo 'diagnostic(off, odd);' | weft check -", 0, "<stdin>:1:17: warning: ");
}

static void the_manual_has_every_option_in_the_help(void **state)
{
    (void)state;
    assert_string_equal(succeeds("weft --version").data, "weft " WEFT_VERSION "\n");
    assert_contains(succeeds("weft --help").data, "--out-dir DIR");
    succeeds("for option in $(weft --help | grep -oe '--[a-z-]*'); do "
             "grep -qe $option \"$ROOT\"/docs/*.md || echo the manual lacks $option >&2; done");
}

static void a_wrong_command_line_is_status_2(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "there is no input"},
        {"blur.wgsl", "choose a target with -o or -f"},
        {"blur.wgsl -o out.txt", "choose a target with -f"},
        {"blur.wgsl -f cobol", "'cobol' is not a language"},
        {"blur.wgsl -o", "'-o' needs a value"},
        {"blur.wgsl -o out.spv --fast", "'--fast' is not an option"},
        {"blur.wgsl -o out.spv -j 0", "-j needs a number"},
        {"blur.wgsl sum.wgsl -o out.spv", "several inputs need --out-dir"},
        {"blur.wgsl -o out.spv --out-dir out", "cannot go together"},
        {". -o out.spv", "is a folder"},
        {"- -f ir --out-dir out", "has no name"},
        {"check blur.wgsl -o out.spv", "writes nothing"},
        {"missing.wgsl -o out.spv", "cannot read 'missing.wgsl'"},
        {"blur.wgsl -o out/a.spv", "cannot write 'out/a.spv'"},
        {"blur.wgsl -f ir >/dev/full", "cannot write 'standard output'"},
        {"lit.wgsl -o out.spv -e main", "it has place, shade"},
        {"blur.wgsl -o out.spv --override radius", "NAME=VALUE"},
        {"blur.wgsl -o out.spv --override radius=1,5", "must be a number"},
        {"blur.wgsl -o out.spv --override size=1", "it has radius"},
        {"check bad.wgsl missing.wgsl", "2 of 2 files failed"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        fails(formatted("weft %s", cases[i][0]), 2, cases[i][1]);
    assert_string_equal(succeeds("ls -A").data, "bad.wgsl\nblur.wgsl\nlit.wgsl\nsum.wgsl\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        command_test(the_extension_or_a_flag_picks_the_target),
        command_test(content_then_extension_or_a_flag_picks_the_source),
        command_test(options_reach_the_translation),
        command_test(check_only_reports),
        command_test(the_manual_has_every_option_in_the_help),
        command_test(a_wrong_command_line_is_status_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
