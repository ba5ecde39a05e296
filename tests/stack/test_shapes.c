/* The deepest nesting that the limits allow fits a small thread's stack, and one level more is refused. */
#include "base/limits.h"
#include "stack/small_stack.h"

typedef const char *Shape(uint32_t depth);

static const char *compute(const char *declarations, const char *body)
{
    return formatted(
        "@group(0) @binding(0) var<storage, read_write> x: array<u32, 2>; fn f(a: u32) -> u32 { return a; }"
        "%s @compute @workgroup_size(1) fn main() { %s }",
        declarations, body);
}

static const char *expression(const char *open, const char *close, uint32_t depth)
{
    return compute("", formatted("x[0] = %s;", nest(open, "x[1]", close, depth)));
}

static const char *operators(uint32_t depth)
{
    return expression("u32(x[0] == 1 || 1 < 1 + 2 * ", ")", depth);
}

static const char *builtins(uint32_t depth)
{
    return expression("max(1, ", ")", depth);
}

static const char *calls(uint32_t depth)
{
    return expression("f(", ")", depth);
}

static const char *indices(uint32_t depth)
{
    return expression("x[", "]", depth);
}

static const char *textures(uint32_t depth)
{
    return replaced(expression("textureLoad(t, ", ", 0).x", depth), "fn f",
                    "@group(0) @binding(1) var t: texture_1d<u32>; fn f");
}

static const char *statements(uint32_t depth)
{
    return compute("", nest("for (; x[0] < 1;) { ", "x[1]++;", "}", depth));
}

static const char *switches(uint32_t depth)
{
    return compute("", nest("switch x[0] { default { ", "return;", "} }", depth));
}

static const char *else_ifs(uint32_t depth)
{
    return compute("", formatted("%s { x[1]++; }", chain("if x[0] == # { x[1] = ~; } else ", depth)));
}

static const char *structs(uint32_t depth)
{
    return compute(
        formatted("struct S0 { m: mat2x2f } %s alias S = S%u; var<workgroup> w: S;"
                  "@group(0) @binding(1) var<uniform> u: S; @group(0) @binding(2) var<storage, read_write> s: S;",
                  chain("struct S# { m: S~ }", depth), depth),
        "w = u; s = w; s = S();");
}

static const char *arrays(uint32_t depth)
{
    return compute(formatted("const c0 = 1; %s", chain("const c# = array(c~);", depth)),
                   formatted("var v = c%u; x[0] = u32(v%s);", depth, repeated("[x[1]]", depth)));
}

static const char *overrides(uint32_t depth)
{
    return compute(formatted("override n = 1u; var<workgroup> w: array<u32, n%s>;", repeated(" + n", depth)),
                   "x[0] = w[1];");
}

static const char *defaults(uint32_t depth)
{
    return compute(formatted("override n0 = 1u; %s", chain("override n# = n~;", depth)),
                   formatted("x[0] = n%u;", depth));
}

static const char *ir_scopes(uint32_t depth)
{
    return formatted("weft-ir 1 fn &f () -> void { %s exit ^1 %s return } entry vertex \"main\" &f",
                     chain("scope ^# { ", depth), nest("", "}", "unreachable }", depth - 1));
}

static const char *ir_types(uint32_t depth)
{
    const char *type = nest("array<", "u32", ", 1>", depth);
    return formatted("weft-ir 1 @z: %s = zero @s: ptr<storage, %s, write> = global group 0 binding 0 "
                     "fn &f () -> void { store @s, @z return } entry fragment \"main\" &f",
                     type, type);
}

static weft_status verdict(const char *text, weft_language language)
{
    return on_small_stack(text_source(text, language));
}

static void the_deepest_shader_of_each_shape_fits(void **state)
{
    (void)state;
    /* What surrounds a shape uses a few levels. */
    enum { SLACK = 6 };
    static const struct {
        Shape *shape;
        uint32_t limit;
    } cases[] = {
        {operators, LIMIT_SYNTAX_DEPTH},  {builtins, LIMIT_SYNTAX_DEPTH},      {calls, LIMIT_SYNTAX_DEPTH},
        {indices, LIMIT_SYNTAX_DEPTH},    {textures, LIMIT_SYNTAX_DEPTH},      {statements, LIMIT_SYNTAX_DEPTH},
        {switches, LIMIT_SYNTAX_DEPTH},   {else_ifs, LIMIT_CONTROL_DEPTH},     {structs, LIMIT_TYPE_DEPTH},
        {arrays, LIMIT_TYPE_DEPTH},       {overrides, LIMIT_EXPRESSION_DEPTH}, {defaults, LIMIT_EXPRESSION_DEPTH},
        {ir_scopes, LIMIT_CONTROL_DEPTH}, {ir_types, LIMIT_TYPE_DEPTH},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t depth = cases[i].limit + 1;
        while (depth > cases[i].limit - SLACK && verdict(cases[i].shape(depth), WEFT_AUTO) == WEFT_LIMIT)
            depth--;
        if (depth > cases[i].limit || depth == cases[i].limit - SLACK)
            fail_msg("shape %zu does not stop near a depth of %u", i, cases[i].limit);
    }
}

static void a_chain_of_calls_takes_no_stack(void **state)
{
    (void)state;
    const char *functions = formatted("%s fn f0(p: ptr<function, u32>) { workgroupBarrier(); }",
                                      chain("fn f#(p: ptr<function, u32>) { f~(p); }", 20000));
    assert_int_equal(verdict(compute(functions, "var v = 0u; f20000(&v);"), WEFT_AUTO), WEFT_OK);
}

static const char *wsl(const char *declarations, const char *body)
{
    return formatted("%s uint f(uint a) { return a; } fragment float4 fs(device uint[] x) { %s return float4(); }",
                     declarations, body);
}

static const char *wsl_expression(const char *open, const char *close, uint32_t depth)
{
    return wsl("uint g(device uint[] x, uint a) { return x[a]; }",
               formatted("x[0] = %s;", nest(open, "x[1]", close, depth)));
}

static void the_deepest_wsl_fits(void **state)
{
    (void)state;
    enum { DEEP = LIMIT_SYNTAX_DEPTH - 6, TOO_DEEP = 5000 };
    static const char *const expressions[][2] = {
        {"f(1 + ", ")"}, {"x[", "]"}, {"~", ""}, {"g(x, ", ")"}, {"x[0] += ", ""}};
    static const char *const statements[][2] = {{"for (; x[0] < 1; x[0]++) ", ""}, {"switch (x[0]) { default: ", "}"}};
    for (uint32_t depth = DEEP; depth <= TOO_DEEP; depth += TOO_DEEP - DEEP) {
        const char *texts[COUNT_OF(expressions) + COUNT_OF(statements) + 7] = {
            wsl("", formatted("%s x[1]++;", chain("if (x[0] == #) x[1] = ~; else ", depth * 3))),
            wsl("", formatted("uint2 v; x[0] = v%s.x;", repeated(".yx.yx", depth))),
            wsl("", formatted("%s v;", nest("vec2<", "uint[0]", ">", depth > DEEP ? depth : 16))),
            wsl("", formatted("uint%s v; thread uint* p; p = &v%s; *p = 1;", repeated("[1]", depth),
                              repeated("[0]", depth))),
            wsl(formatted("struct S0 { bool b; } %s", chain("struct S# { S~ s; }", depth)),
                formatted("S%u s; s = s;", depth)),
            wsl(formatted("typedef T0 = T%u; typedef U = uint; %s", depth,
                          replaced(chain("typedef T# = T~;", depth), "T1 = T0", "T1 = U")),
                ""),
            wsl("protocol P { uint g(P); } struct W<T> { T t; } uint g(uint a) { return a; } uint g<T:P>(W<T> w) { "
                "return g(w.t); }",
                formatted("%s w; x[0] = g(w);", nest("W<", "uint", ">", depth)))};
        size_t count = 7;
        for (size_t i = 0; i < COUNT_OF(expressions); i++)
            texts[count++] = wsl_expression(expressions[i][0], expressions[i][1], depth);
        for (size_t i = 0; i < COUNT_OF(statements); i++)
            texts[count++] = wsl("", nest(statements[i][0], "x[1]++;", statements[i][1], depth));
        for (size_t i = 0; i < count; i++)
            if (verdict(texts[i], WEFT_WSL) != (depth == DEEP ? WEFT_OK : WEFT_LIMIT))
                fail_msg("shape %zu has the wrong verdict at a depth of %u", i, depth);
    }
}

static void long_chains_in_wsl_take_no_stack(void **state)
{
    (void)state;
    const char *functions = formatted("void f0(thread uint* p) { *p += 1; } struct S0 { } %s",
                                      chain("void f#(thread uint* p) { f~(p); } struct S# { thread S~* s; }", 5000));
    const char *body = formatted("uint v = x[0]; f5000(&v); x[0] = v%s;", repeated(" + v", 5000));
    assert_int_equal(verdict(wsl(functions, body), WEFT_WSL), WEFT_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_deepest_shader_of_each_shape_fits),
        cmocka_unit_test(a_chain_of_calls_takes_no_stack),
        cmocka_unit_test(the_deepest_wsl_fits),
        cmocka_unit_test(long_chains_in_wsl_take_no_stack),
        test_in_folder(spirv_fits),
        cmocka_unit_test(dxbc_fits),
        cmocka_unit_test(rdna_nesting_fits),
        cmocka_unit_test(long_chains_in_rdna_take_no_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
