/* How the WGSL writer's text reads. Each output is also read back, which checks that it is valid. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"

typedef struct Example {
    const char *source, *expected;
} Example;

static char *to_wgsl(const char *source)
{
    char *text = strdup(translate_text(source, &(weft_target){.language = WEFT_WGSL}).data);
    weft_result result = check_text(text);
    if (result.status != WEFT_OK)
        fail_msg("%s\nin:\n%s", result.message, text);
    return text;
}

static void check_examples(const char *format, const Example *examples, size_t count)
{
    for (const Example *example = examples; example < examples + count; example++) {
        char source[4096];
        assert_in_range(snprintf(source, sizeof source, format, example->source), 1, sizeof source - 1);
        char *text = to_wgsl(source);
        assert_contains(text, example->expected);
        free(text);
    }
}

#define CHECK_EXAMPLES(format, examples) check_examples(format, examples, sizeof(examples) / sizeof(examples)[0])

static const char in_wgsl[] = "@group(0) @binding(0) var<storage, read_write> b: array<i32>;\n"
                              "@group(0) @binding(1) var<storage, read_write> f: array<f32>;\n"
                              "fn bump() -> i32 { b[9] += 1; return b[9]; }\n"
                              "@compute @workgroup_size(1) fn main() { let x = b[0]; let y = b[1]; %s }";

static const char in_ir[] = "weft-ir 1\n"
                            "@b: ptr<private, i32, read_write> \"b\" = global\n"
                            "@f: ptr<private, f32, read_write> \"f\" = global\n"
                            "fn &bump \"bump\" () -> i32 { store @b, i32(7) return i32(1) }\n"
                            "fn &main () -> void { %%x: i32 \"x\" = load @b  %s  return }\n"
                            "entry compute \"main\" &main workgroup_size u32(1), u32(1), u32(1)";

static void brackets_are_few(void **state)
{
    (void)state;
    static const Example examples[] = {
        {"b[2] = ((x * y) + (x / y));", "b[2] = x * y + x / y;"},
        {"b[2] = x - (y - x);", "x - (y - x);"},
        {"b[2] = (x & y) | (x + 1);", "(x & y) | (x + 1);"},
        {"let m = mat2x3f(); let v = vec2f(f[1]); var n = m; f[0] = (v * transpose(n)).x;", "(n * v).x"},
        {"b[2] = -(-x);", "-(-x);"},
        {"b[2] = i32(vec2(x < y, (y > x))[y]);", "vec2<bool>((x < y), y > x)"},
        {"b[2] = i32(x < (y >> 1u));", "x < (y >> 1u)"},
        {"if (x < 1 || y > 2) && x != y { b[2] = 1; }", "if (x < 1 || y > 2) && x != y {"},
        {"f[0] = (vec3(f[1]) * vec3(2.0)).y;", "(vec3f(f[1]) * 2.0).y"},
        {"let v = vec4f(f[1], f[2], 1, 2); f[0] = length(vec3(v.z, v.x, v.w)) + v[x];", "length(vec3f(1.0, "},
    };
    CHECK_EXAMPLES(in_wgsl, examples);
}

static void statements_keep_their_shape(void **state)
{
    (void)state;
    static const Example examples[] = {
        {"for (var i = 0; i < x; i++) { b[i] += y; }", "  for (var i = 0; i < x; i++) {\n    b[i] += y;\n  }\n"},
        {"b[x] = b[x] - y;", "b[x] -= y;"},
        {"b[x] = b[y] - y;", "b[x] = b[y] - y;"},
        {"while b[2] < x { b[2] *= 2; }", "  while b[2] < x {\n"},
        {"loop { b[2]--; continuing { break if b[2] < x; } }", "    continuing {\n      break if b[2] < x;\n"},
        {"if x == 1 { b[2] = 1; } else if x == 2 { b[2] = 2; } else { b[2] = 3; }", "  } else if x == 2 {\n"},
        {"if x == 1 { return; } else { b[2] = 1; }", "    return;\n  }\n  b[2] = 1;\n"},
        {"if x < 1 {} else { b[2] = 1; }", "if x >= 1 {"},
        {"if f[0] < 1 {} else { b[2] = 1; }", "if !(f[0] < 1.0) {"},
        {"switch x { case 1, 2 { b[2] = 1; } case 3, default { b[2] = 2; } }", "    case 3, default {\n"},
        {"loop { var fresh: i32; fresh++; if fresh > x { break; } }", "    var fresh = 0;\n"},
    };
    CHECK_EXAMPLES(in_wgsl, examples);
}

static void effects_stay_in_order(void **state)
{
    (void)state;
    static const Example examples[] = {
        {"%old: i32 = load @b  store @b, i32(1)  %sum: i32 = add %old, %x  store @b, %sum",
         "let _0 = b;\n  b = 1;\n  b = _0 + x;"},
        {"%one: i32 = call &bump  %new: i32 = load @b  %sum: i32 = sub %new, %one  store @b, %sum",
         "let _0 = bump();\n  b -= _0;"},
        {"%old: i32 = load @b  %one: i32 = call &bump  %sum: i32 = sub %one, %old  store @b, %sum",
         "let _0 = b;\n  b = bump() - _0;"},
        {"%g: f32 = load @f  store @b, i32(1)  %h: f32 = neg %g  store @f, %h", "b = 1;\n  f = -f;"},
    };
    CHECK_EXAMPLES(in_ir, examples);
}

static void carried_values_become_variables(void **state)
{
    (void)state;
    static const Example examples[] = {
        {"loop ^l { next ^l, i32(0) } (%i: i32 \"i\") { %go: bool = lt %i, %x  if ^t %go { exit ^t } { exit ^l }"
         "store @b, %i  continue ^l, %i } (%j: i32) { %k: i32 = add %j, i32(1)  next ^l, %k }",
         "for (var i = 0; i < x; i++) {\n    b = i;\n  }"},
        {"%r: i32 = loop ^l { next ^l, i32(1), i32(2) } (%p: i32 \"p\", %q: i32 \"q\") { continue ^l, %p, %q }"
         "(%s: i32, %t: i32) { %done: bool = eq %s, %x  break_if [2] ^l, %done, %t, %s, %t }  store @b, %r",
         "let _1 = p;\n      let _2 = p == x;\n      p = q;\n      q = _1;\n      break if _2;"},
        {"%r: i32 = loop ^l { next ^l, i32(0) } (%i: i32 \"i\") { %go: bool = lt %i, %x  if ^t %go { exit ^t } { exit "
         "^l, %i }"
         "continue ^l, %i } (%j: i32) { %k: i32 = add %j, i32(3)  next ^l, %k }  store @b, %r",
         "var i = 0;\n  for (; i < x; i += 3) {\n  }\n  b = i;"},
        {"loop ^l { next ^l, i32(0) } (%i: i32 \"i\") { %go: bool = lt %i, %x  if ^t %go { exit ^t } { exit ^l }"
         "continue ^l, %i } (%j: i32) { store @b, %j  %k: i32 = add %j, i32(1)  next ^l, %k }",
         "while i < x {\n    b = i;\n    i++;\n  }"},
        {"loop ^l { next ^l } { continue ^l } { next ^l }", "if false { break; }"},
        {"loop ^l { next ^l } { continue ^l } { scope ^s { unreachable }\n next ^l }", "if false { break; }"},
    };
    CHECK_EXAMPLES(in_ir, examples);
}

static void nothing_becomes_a_refused_constant(void **state)
{
    (void)state;
    static const Example in_source[] = {
        {"let zero = 0; b[2] = x / zero;", "x / at_run_time(0)"},
        {"let far = 40u; b[2] = x << far;", "x << at_run_time(40u)"},
        {"let i = 5; var a = array(1, 2); b[2] = a[i];", "a[at_run_time(5)]"},
        {"let i = -1; b[2] = b[i];", "b[at_run_time(-1)]"},
        {"let big = 3e38f; f[0] = big * big;", "at_run_time(3e38) * 3e38"},
        {"let low = 2; b[2] = clamp(x, low, 1);", "clamp(x, at_run_time(2), 1)"},
        {"let most = 2147483647; b[2] = most + 1;", "b[2] = -2147483648;"},
        {"f[0] = 0.1; f[1] = 16777216; f[2] = 1e-7;", "f[0] = 0.1;\n  f[1] = 16777216.0;\n  f[2] = 1e-7;"},
    };
    static const Example in_text_form[] = {
        {"store @f, f32(bits 0x7f800000)", "bitcast<f32>(at_run_time(0x7f800000u))"},
        {"%u: u32 = bitcast %x  %m: u32 = and %u, u32(0xff000000)  %g: f32 = convert %m  store @f, %g",
         "& 0xff000000u"},
        {"store @f, f32(3.4028234e38)", "f = 3.402823466e38;"},
    };
    CHECK_EXAMPLES(in_wgsl, in_source);
    CHECK_EXAMPLES(in_ir, in_text_form);
}

static void names_stay_text(void **state)
{
    (void)state;
    static const Example examples[] = {
        {"%a: i32 \"loop\" = neg %x  store @b, %a", "let loop_1 = -x;"},
        {"%a: i32 \"min\" = neg %x  store @b, %a", "let min_1 = -x;"},
        {"%a: i32 \"b\" = neg %x  store @b, %a", "let b_1 = -x;\n  b = b_1;"},
        {"%a: i32 \"__a.b; }\\0a\" = neg %x  store @b, %a", "let a_b = -x;"},
        {"%a: i32 \"blur(vf2;\" = neg %x  store @b, %a", "let blur = -x;"},
        {"%a: i32 \"_0\" = neg %x  store @b, %a", "let _0 = -x;"},
        {"%a: i32 \"\\c3\\a9t\\c3\\a9\" = neg %x  store @b, %a", "let \xc3\xa9t\xc3\xa9 = -x;"},
    };
    CHECK_EXAMPLES(in_ir, examples);
}

static void interfaces_are_taken_apart(void **state)
{
    (void)state;
    char *text = to_wgsl("weft-ir 1\n"
                         "@m: ptr<input, mat2x2<f32>, read> \"m\" = global location 3\n"
                         "@i: ptr<input, i32, read> \"index\" = global builtin vertex_index\n"
                         "@a: ptr<output, f32, read_write> \"a\" = global location 0\n"
                         "@b: ptr<output, vec2<f32>, read_write> \"b\" = global location 0 component 2\n"
                         "@c: ptr<output, u32, read_write> \"c\" = global location 1\n"
                         "fn &get \"pick\" () -> i32 { %i: i32 = load @i  return %i }\n"
                         "fn &main () -> void { %m: mat2x2<f32> = load @m  %i: i32 = call &get\n"
                         "  %v: vec2<f32> = index %m, %i  store @b, %v  return }\n"
                         "entry vertex \"main\" &main interface @m, @i, @a, @b, @c");
    assert_contains(text, "fn pick(index: i32) -> i32");
    assert_contains(text, "@location(4) m_2: vec2f,");
    assert_contains(text, "let m = mat2x2f(m_1, m_2);\n  let index = i32(index_1);");
    assert_contains(text, "@location(1) @interpolate(flat) c: u32,");
    assert_contains(text, "return VertexOutput(vec4f(a, 0, b), c, vec4f(0, 0, 0, 0));");
    free(text);
}

static void functions_without_an_entry_point_are_kept(void **state)
{
    (void)state;
    char *text =
        to_wgsl("var<private> g: u32; fn a(p: ptr<private, u32>) { *p = 1; } fn b() { a(&g); } fn c() { b(); }");
    assert_contains(text, "fn a() {\n  g = 1u;\n}");
    assert_contains(text, "fn c() {\n  b();\n}");
    free(text);
}

static void what_wgsl_lacks_is_named(void **state)
{
    (void)state;
    static const Example examples[] = {
        {"%d: f64 = convert %x  %e: f32 = convert %d  store @f, %e", "64-bit floats"},
        {"%s: i32 = subgroup_min [inclusive] %x  store @b, %s", "'subgroup_min' in this form"},
        {"%c: bool = lt %x, i32(1)  if ^t %c { barrier [wait_workgroup] exit ^t } { exit ^t }", "a barrier that"},
    };
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) {
        char text[1024];
        weft_source source = {.data = text, .size = (size_t)snprintf(text, sizeof text, in_ir, examples[i].source)};
        weft_result result = weft_translate(test_context(), &source, &(weft_target){.language = WEFT_WGSL});
        assert_int_equal(result.status, WEFT_UNSUPPORTED);
        assert_contains(result.message, examples[i].expected);
    }
}

/* 65500.0h is the shortest, but a compiler that truncates reads it as 65472. */
static void half_floats_are_exact(void **state)
{
    (void)state;
    static const Example examples[] = {{"65504h", "65504.0h"}, {"0.3h", "0.30004883h"}, {"-1.5h", "-1.5h"}};
    CHECK_EXAMPLES("enable f16; fn f() -> f16 { return %s; }", examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(brackets_are_few),
        cmocka_unit_test(statements_keep_their_shape),
        cmocka_unit_test(effects_stay_in_order),
        cmocka_unit_test(carried_values_become_variables),
        cmocka_unit_test(nothing_becomes_a_refused_constant),
        cmocka_unit_test(half_floats_are_exact),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(interfaces_are_taken_apart),
        cmocka_unit_test(functions_without_an_entry_point_are_kept),
        cmocka_unit_test(what_wgsl_lacks_is_named),
    };
    return cmocka_run_group_tests_name("WGSL text", tests, NULL, NULL);
}
