/* WEFT_MINIFY changes names and blanks, and nothing else. */
#include "command.h"

static const char *minified(const char *text)
{
    return keep_output(translate_text(text, &(weft_target){.language = WEFT_WGSL, .flags = WEFT_MINIFY})).data;
}

static const char *nameless_ir(const char *text)
{
    Text out = {.arena = scratch_arena()};
    for (const char *at = translated(text, WEFT_IR).data; *at; at++)
        if (*at == '"')
            at = strchr(at + 1, '"');
        else
            text_char(&out, *at);
    return text_finish(&out);
}

static void assert_means_the_same(const char *text)
{
    assert_string_equal(nameless_ir(minified(text)), nameless_ir(translated(text, WEFT_WGSL).data));
}

static void the_projects_shaders_mean_the_same(void **state)
{
    (void)state;
    Texts shaders = project_shaders();
    array_for (const char *const, shader, &shaders)
        assert_means_the_same(*shader);
    assert_string_equal(minified(""), "");
}

static void what_a_pipeline_names_is_kept(void **state)
{
    (void)state;
    const char *text = "struct Parts { fract: f32, x: f32, a: f32, position: f32 }\n"
                       "override a = 1.0; @id(7) override gain = 0.5;\n"
                       "@group(0) @binding(0) var<uniform> parts: Parts;\n"
                       "fn flat(position: f32) -> f32 { return modf(position).fract - -position * parts.fract; }\n"
                       "@fragment fn b(@location(0) @interpolate(flat) value: f32) -> @location(0) f32 {\n"
                       "  return flat(value) * a * gain + parts.position + parts.a + parts.x;\n"
                       "}";
    assert_means_the_same(text);
    const char *parts[] = {"{fract:f32,x:f32,a:f32,b:f32}", "override a:f32=1.;", "@id(7)override gain:f32=.5;",
                           "@fragment fn b(@location(0)@interpolate(flat)", "- -"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_contains(minified(text), parts[i]);
    assert_null(strstr(minified(text), "position"));
}

/* Enough of each kind of name to reach `as`, `do`, `fn` and `if`. */
static void no_short_name_is_a_keyword_or_hides_another(void **state)
{
    (void)state;
    Text members = {.arena = scratch_arena()}, globals = members, body = members;
    for (int i = 0; i < 1500; i++) {
        text_format(&members, "member%d: u32,", i);
        text_format(&globals, "var<private> global%d: u32;", i);
        text_format(&body, "var local%d = global%d; s.member%d = local%d;", i, i - i % 2, i, i);
    }
    assert_means_the_same(formatted("struct S { %s } @group(0) @binding(0) var<storage, read_write> s: S; %s\n"
                                    "@compute @workgroup_size(1) fn main() { %s }",
                                    text_finish(&members), text_finish(&globals), text_finish(&body)));
}

static void the_command_has_the_option(void **state)
{
    (void)state;
    assert_string_equal(succeeds("weft blur.wgsl -f wgsl --minify").data, minified(load_blob("blur.wgsl").data));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_projects_shaders_mean_the_same),
        cmocka_unit_test(what_a_pipeline_names_is_kept),
        cmocka_unit_test(no_short_name_is_a_keyword_or_hides_another),
        command_test(the_command_has_the_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
