/* Variables, overrides, arrays and layout attributes. */
#include "wgsl/verdict.h"

static const Verdict bodies[] = {
    {"var a: array<i32,65536>;", VALID},
    {"var a: array<i32,$0>;", "an array's count must be positive"},
    {"var a: array<i32,$1.0>;", "an array's count must be i32 or u32, not 'abstract-float'"},
    {"var $a: array<i32,o>;", "only workgroup memory can be sized by an override"},
    {"var a: array<i32,$4294967296>;", "4294967296 does not fit in i32"},
    {"var a: array<i32,$pv>;", "an array's count must be a constant or override expression"},
    {"var $a: atomic<i32>;", "atomics need workgroup memory or a read_write storage buffer"},
    {"var a$;", "expected ':' and a type, or '=' and a value, found ';'"},
    {"let a: i32$;", "expected '=' and a value, found ';'"},
    {"$override a = 1;", "'override' cannot be inside a function; is a '}' missing before it?"},
    {"$alias a = i32;", "'alias' cannot be inside a function; is a '}' missing before it?"},
    {"$struct A { a: i32 }", "'struct' cannot be inside a function; is a '}' missing before it?"},
    {"$fn h() {}", "'fn' cannot be inside a function; is a '}' missing before it?"},
    {"$var<private> a: i32;", "a variable in a function must be in the function address space"},
    {"@$group(0) var a: i32;", "@group cannot be applied to a statement"},
    {"return $1;", "expected ';', as this function returns no value, found a number"},
    {"return $g();", "expected ';', as this function returns no value, found 'g'"},
    {"$g(1);", "'g' takes 0 arguments, not 1"},
    {"$main();", "'main' depends on itself"},
};

static const Verdict modules[] = {
    {"var<private> a = o * 2; override o = 1; @compute @workgroup_size(1) fn m() { a++; }", VALID},
    {"override a = b; override b: i32; @compute @workgroup_size(a) fn m() { }", VALID},
    {"override a = 0; override b = 1 / a;", VALID},
    {"override o = 2; var<workgroup> a: array<i32,o>; fn f(p: ptr<workgroup,array<i32,o>>) { p[1] = 1; } "
     "@compute @workgroup_size(1) fn m() { f(&a); }",
     VALID},
    {"override o = 2; var<workgroup> a: array<i32,(o)>; fn f(p: ptr<workgroup,array<i32,o>>) {} fn m() { f(&a); }",
     VALID},
    {"override o = 2; alias A = array<i32,o+1>; var<workgroup> a: A; fn f(p: ptr<workgroup,A>) { p[0] = 1; } "
     "@compute @workgroup_size(1) fn m() { f(&a); }",
     VALID},
    {"@group(4294967295u) @binding(4294967295u) var<uniform> a: i32;", VALID},
    {"@group(0,) @binding(0u) var<uniform,> a: i32;", VALID},
    {"struct S { @size(5) a: i32, b: i32 } @group(0) @binding(0) var<storage,read_write> a: S; "
     "@fragment fn m() { a = S(); }",
     VALID},
    {"struct S { @align(16) a: array<i32> }", VALID},
    {"const a = $f(); fn f() -> i32 { return 1; }", "only a function's body can call 'f'"},
    {"var<private> a = $b; var<private> b = 1;", "'b' is a variable, and only a function's body can use one"},
    {"override a$;", "expected ':' and a type, or '=' and a value, found ';'"},
    {"override $a: vec2f;", "an override must be a scalar, not 'vec2<f32>'"},
    {"override a = $5000000000;", "5000000000 does not fit in i32"},
    {"override a = 1; const b = $a;", "the value of a 'const' must be a constant expression"},
    {"override a = 0; override b = a / $0;", "integer division by zero"},
    {"@id(1) override a = 0; $@id(1) override b = 0;", "another override has @id(1)"},
    {"@id($65536) override a = 0;", "@id must be at most 65535"},
    {"@id($o) override a = 0; override o = 1;", "an attribute's argument must be a constant expression"},
    {"override o = 2; var<workgroup> a: array<i32,o+1>; fn f(p: ptr<workgroup,array<i32,o+1>>) {} "
     "fn m() { f($&a); }",
     "this argument must be 'ptr<workgroup, array<i32, an override"},
    {"override o = 2; var<workgroup> a: array<i32,o>; var<workgroup> b: array<i32,o>; fn m() { $a = b; }",
     "cannot assign to 'array<i32, o>', which is not constructible"},
    {"override o = 2; var<workgroup> a: array<i32,o>; fn m() { _ = $workgroupUniformLoad(&a); }",
     "there is no form of 'workgroupUniformLoad' that takes (ptr<workgroup,"},
    {"override o = 2; var<workgroup> a: array<i32,o>; fn m() { _ = $a; }",
     "'array<i32, o>' cannot be used as a value; '&' gives a pointer to it"},
    {"override o = 2; var<workgroup> a: array<i32,o>; fn m() { _ = a[$-1]; }", "index -1 is negative"},
    {"override o = 2; var<workgroup> a: array<i32,o>; fn m() { _ = $arrayLength(&a); }",
     "there is no form of 'arrayLength' that takes (ptr<workgroup,"},
    {"@group($4294967295) @binding(0) var<uniform> a: i32;", "4294967295 does not fit in i32"},
    {"@group(0,$1) @binding(0) var<uniform> a: i32;", "expected ')', found a number"},
    {"struct S { $@align(2) a: i32 }", "@align must be a multiple of 4, the alignment of 'i32'"},
    {"struct S { $@align(4) a: vec4f } var<private> a: S;",
     "@align must be a multiple of 16, the alignment of 'vec4<f32>'"},
    {"struct S { $@align(4) a: vec4f } @group(0) @binding(0) var<storage> a: S;",
     "@align must be a multiple of 16, the alignment of 'vec4<f32>'"},
    {"struct S { $@size(16) a: array<i32> }", "@size cannot be applied to a runtime-sized array"},
};

int main(void)
{
    const struct CMUnitTest tests[] = {VERDICT_TEST(in_a_function, bodies), VERDICT_TEST(at_module_scope, modules)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
