/* Scopes, shadowing, the order of declarations, and suggestions. */
#include "wgsl/verdict.h"

static const Verdict bodies[] = {
    {"let i32: i32 = 1; let min = min(1,2); let g = 2;", VALID},
    {"let a = 1; { let a = a; }", VALID},
    {"let i32 = 1; let a: $i32 = 1;", "expected a type, but 'i32' is a value"},
    {"let g = 2; $g();", "expected a function, but 'g' is a value"},
    {"let function = 1; var<$function> a = 1;", "expected an address space, but 'function' is a value"},
    {"let a = $a;", "'a' is not declared"},
    {"let a = 1; let $a = 2;", "'a' is already declared in this scope"},
    {"let colour = 1; _ = $color;", "'color' is not declared; did you mean 'colour'?"},
    {"_ = $normalise(vec2f(1));", "'normalise' is not declared; did you mean 'normalize'?"},
    {"var a: $vec3F;", "'vec3F' is not declared; did you mean 'vec3'?"},
    {"_ = frexp(1.0).$frac;", "'__frexp_result_abstract' has no member 'frac'; did you mean 'fract'?"},
};

static void in_a_function(void **state)
{
    (void)state;
    assert_bodies(bodies, COUNT_OF(bodies));
}

static const Verdict modules[] = {
    {"const a = b; const b = c; const c = 1;", VALID},
    {"struct A { A: i32, b: i32, } const b = A(1,2).b;", VALID},
    {"struct A { @size(n) n: i32 } const n = 8;", VALID},
    {"struct A { a: i32 };", VALID},
    {"fn f() { let f = 1; _ = f; }", VALID},
    {"fn f(f: i32) { _ = f; }", VALID},
    {"fn f(a: i32,) { { let a = 1; } }", VALID},
    {"fn f(T: T, b: T) -> T { return T; } alias T = i32;", VALID},
    {"fn f(n: i32, b: array<i32,n>) { } const n = 2;", VALID},
    {"fn f() { { let g = 1; } g(); } fn g() {}", VALID},
    {"fn f() { for (var g = 0; g < 1; g++) { } g(); } fn g() {}", VALID},
    {"fn f() { for (var g = g(); g < 1; g++) { _ = g; } } fn g() -> i32 { return 1; }", VALID},
    {"fn f() { for (var g = 0; g < 1; g++) { _ = g; } } fn g() { f(); }", VALID},
    {"fn f() { for (var i = 0; i < 1; g()) { let g = 1; } } fn g() { }", VALID},
    {"fn f() { loop { let g = 1; continuing { break if g == 1; } } } fn g() { f(); }", VALID},
    {"fn f() { switch 1 { case c: { let c = 1; } case d: {} default: {} } } const c = 1; const d = 2;", VALID},
    {"fn f() { var g: g; } struct g { a: i32 }", VALID},
    {"fn f() { var<function> g = 1; g++; } fn g() { f(); }", VALID},
    {"fn f() { if true { let g = 1; } else { g(); } } fn g() { }", VALID},
    {"fn f() { let a = S().g; } struct S { g: i32 } fn g() { f(); }", VALID},
    {"fn f() @diagnostic(off, g) { } fn g() { f(); }", VALID},
    {"fn g() { f(); } fn f() { let g = 1; _ = g; }", VALID},
    {"const a: i32 = 1; alias i32 = u32; const b: u32 = a;", VALID},
    {"alias vec2f = vec3f; alias f32 = i32; const a = vec3f(1.5);", VALID},
    {"const position = 1; const flat = 2; @fragment fn m(@builtin(position) p: vec4f, @location(position) "
     "@interpolate(flat) q: i32) {}",
     VALID},
    {"struct S { @builtin(position) p: vec4f } @fragment fn position(s: S) {}", VALID},
    {"@compute @workgroup_size(n) fn m() { let n = 1; } const n = 1;", VALID},
    {"@fragment fn m(@location(n) n: f32) -> @location(n) f32 { return n; } const n = 1;", VALID},
    {"const_assert a == 1; const a = 1;", VALID},
    {"const a = 1; const_assert b == 1; const b = 1;", VALID},
    {"const a = $a;", "'a' depends on itself"},
    {"const a = b; const b = $a;", "'a' depends on itself"},
    {"alias A = array<$A,2>;", "'A' depends on itself"},
    {"struct A { a: B } struct B { a: array<$A,2> }", "'A' depends on itself"},
    {"struct A { a: i32$; }", "expected ',' or '}', found ';'"},
    {"struct A { a: i32,$, }", "expected a name, found ','"},
    {"struct A { $class: i32 }", "expected a name, found 'class', which is a reserved word"},
    {"struct A { $a: array<i32>, b: i32 }", "only the last member may be a runtime-sized array"},
    {"struct A { a: array<i32> } struct B { $a: A }", "a struct member must have a constant size, which 'A' lacks"},
    {"fn f() { $f(); }", "'f' depends on itself"},
    {"fn f(a: i32) { let $a = 1; }", "'a' is already declared in this scope"},
    {"fn f(a: i32, $a: i32) { }", "'a' is already declared in this scope"},
    {"fn f($,) { }", "expected a name, found ','"},
    {"const a = $min(1,2); fn min(a: i32, b: i32) -> i32 { return a; }", "only a function's body can call 'min'"},
    {"alias i32 = $i32;", "'i32' depends on itself"},
    {"var<$private> a: i32; const private = 1;", "expected an address space, but 'private' is a value"},
    {"@compute @workgroup_size($m) fn m() {}", "'m' depends on itself"},
    {"const_assert $a == 2; const a = 1;", "this assertion is false"},
    {"const a = 1; fn $a() {}", "'a' is already declared in this scope"},
    {"@$fragmnt fn m() {}", "'fragmnt' is not an attribute; did you mean 'fragment'?"},
    {"@fragment fn m(@builtin($postion) p: vec4f) {}", "'postion' is not a built-in value; did you mean 'position'?"},
    {"var<$privat> a: i32;", "'privat' is not declared; did you mean 'private'?"},
    {"struct Light { power: f32 } const a = Light().$powr;", "'Light' has no member 'powr'; did you mean 'power'?"},
};

static void at_module_scope(void **state)
{
    (void)state;
    assert_modules(modules, COUNT_OF(modules));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(in_a_function), cmocka_unit_test(at_module_scope)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
