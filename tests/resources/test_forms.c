/* What glslang never writes, from IR text to WGSL. */
#include "support/check.h"
#include "support/scratch.h"

#define IMAGE "image<d2, f32 combined>"

static const char *module_with(const char *rest)
{
    return formatted("weft-ir 1 @a: ptr<handle, " IMAGE ", read> \"a\" = global group 0 binding 0\n"
                     "@b: ptr<handle, " IMAGE ", read> \"b\" = global group 0 binding 0\n"
                     "@n: ptr<private, i32, read_write> \"n\" = global\n"
                     "@out: ptr<private, vec4<f32>, read_write> \"out\" = global\n"
                     "@uv: vec2<f32> = composite f32(0.5), f32(0.5) @far: vec2<i32> = composite i32(8), i32(0)\n%s",
                     rest);
}

static const char *doing(const char *operation)
{
    return module_with(formatted("fn &main () -> void { %%t: " IMAGE " = load @a %%n: i32 = load @n\n"
                                 "%%x: vec4<f32> = %s store @out, %%x return } entry fragment \"main\" &main",
                                 operation));
}

static weft_result lower(const char *text)
{
    return weft_translate(test_context(), &(weft_source){.data = text, .size = strlen(text)},
                          &(weft_target){.language = WEFT_WGSL});
}

/* The WGSL, once Weft's reader has accepted it. */
static const char *wgsl_of(const char *text)
{
    const char *wgsl = keep_output(lower(text)).data;
    assert_string_equal(check_text(wgsl).message, "");
    return wgsl;
}

static void handles_passed_by_value(void **state)
{
    (void)state;
    const char *wgsl = wgsl_of(module_with(
        "fn &inner (%t: " IMAGE ", %idle: " IMAGE ") -> void {\n"
        "    %x: vec4<f32> = sample [coordinate] %t, @uv store @out, %x return }\n"
        "fn &outer (%t: " IMAGE ") -> void { %b: " IMAGE " = load @b call &inner %t, %b return }\n"
        "fn &main () -> void { %a: " IMAGE " = load @a call &outer %a return } entry fragment \"main\" &main"));
    assert_contains(wgsl, "textureSample(a, a_sampler,");
    assert_null(strstr(wgsl, "var b"));
}

static void only_one_entry_points_resources_clash(void **state)
{
    static const char users[] =
        "fn &use_a () -> void { %t: " IMAGE " = load @a %x: vec4<f32> = sample [coordinate] %t, @uv return }\n"
        "fn &use_b () -> void { %t: " IMAGE " = load @b %x: vec4<f32> = sample [coordinate] %t, @uv return }\n";
    (void)state;
    const char *apart =
        wgsl_of(module_with(formatted("%s entry fragment \"x\" &use_a entry fragment \"y\" &use_b", users)));
    assert_contains(apart, "@binding(0) var b:");
    assert_contains(apart, "@binding(500) var a_sampler:");
    assert_contains(apart, "@binding(500) var b_sampler:");
    const char *together = wgsl_of(module_with(
        formatted("%s fn &main () -> void { call &use_b call &use_a return } entry fragment \"x\" &main", users)));
    assert_contains(together, "@binding(0) var a:");
    assert_contains(together, "@binding(100) var b:");
    assert_contains(together, "@binding(600) var b_sampler:");
}

static void operands_that_wgsl_lacks(void **state)
{
    (void)state;
    assert_contains(wgsl_of(doing("sample [coordinate min_level] %t, @uv, f32(0)")), "textureSample(a, a_sampler,");
    assert_contains(wgsl_of(doing("sample_level [coordinate level offset] %t, @uv, f32(0), @far")),
                    "textureDimensions");
    assert_contains(wgsl_of(doing("gather [coordinate component] %t, @uv, %n")), "textureGather(3");
}

static void operands_that_cannot_be_rewritten(void **state)
{
    static const char *const rows[][2] = {
        {"sample [coordinate min_level] %t, @uv, f32(1)", "MinLod"},
        {"sample [coordinate offset] %t, @uv, @far", "texel offsets"},
        {"sample_level [coordinate level offset] %t, @uv, f32(1), @far", "texel offsets"},
    };
    (void)state;
    for (uint32_t i = 0; i < COUNT_OF(rows); i++) {
        weft_result result = lower(doing(rows[i][0]));
        assert_contains(result.message, rows[i][1]);
        assert_int_equal(result.status, WEFT_UNSUPPORTED);
    }
}

static void geometry_shaders_flip_each_vertex(void **state)
{
    (void)state;
    const char *ir = translate_text("weft-ir 1 @p: ptr<output, vec4<f32>, read_write> = global builtin position\n"
                                    "fn &give () -> void { emit_vertex [0] return }\n"
                                    "fn &main () -> void { call &give call &give return }\n"
                                    "entry geometry \"main\" &main interface @p",
                                    &(weft_target){.language = WEFT_IR, .flags = WEFT_FLIP_Y})
                         .data;
    assert_contains(ir, " neg ");
    assert_contains(strstr(ir, " neg "), "emit_vertex");
    assert_null(strstr(strstr(ir, "emit_vertex"), " neg "));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handles_passed_by_value),           cmocka_unit_test(only_one_entry_points_resources_clash),
        cmocka_unit_test(operands_that_wgsl_lacks),          cmocka_unit_test(operands_that_cannot_be_rewritten),
        cmocka_unit_test(geometry_shaders_flip_each_vertex),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
