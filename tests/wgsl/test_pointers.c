/* References, pointers, handles and alias analysis. */
#include "wgsl/verdict.h"

static const Verdict bodies[] = {
    {"let t2 = t; let s2: sampler = s; _ = textureSampleLevel(t2, s2, vec2f(), 0);", VALID},
    {"let a = sb[4000000000u];", VALID},
    {"var v: f32; let a = v.$x;", "'f32' has no member 'x'"},
    {"var v: f32; let p = &v; let q = $&p;", "only a variable, or a part of one, has an address"},
    {"var v: f32; let p = &v; var $q = p;", "a pointer cannot be stored"},
    {"var v: f32; let p = &v; let q = p $== p;", "there is no operator '==' for 'ptr<function, f32, read_write>' and"},
    {"var v: f32; let p = &v; let q = $select(p,p,true);",
     "there is no form of 'select' that takes (ptr<function, f32,"},
    {"var v: f32; let p = &v; let q = $f32(p);",
     "there is no form of 'f32' that takes (ptr<function, f32, read_write>)"},
    {"var v: f32; let p = &v; let q = array($p);", "an array's element cannot have the type 'ptr<function, f32,"},
    {"var v: f32; let p: ptr<function,f32> = &v; let q: ptr<private,f32> = $&v;",
     "the initializer must be 'ptr<private, f32, read_write>', not"},
    {"var v: f32; let p = &*&*&v; **$&p = 1;", "only a variable, or a part of one, has an address"},
    {"var v: f32; $&v = 1;", "cannot assign to this: it is a pointer, so put '*' before it"},
    {"var v: vec2f; (&v).x = 1; *$&v.x = 1;", "a vector's component has no address"},
    {"var $t2 = t;", "textures and samplers are module-scope variables with no address space"},
    {"$t = t;", "cannot assign to 'texture_2d<f32>', which is not constructible"},
    {"let a = $sb;", "'array<u32>' cannot be used as a value; '&' gives a pointer to it"},
    {"let a = sb[$-1];", "index -1 is negative"},
    {"let a = sb[$4000000000];", "4000000000 does not fit in i32"},
    {"let a = arrayLength($sb);", "'array<u32>' cannot be used as a value; '&' gives a pointer to it"},
    {"let a = atomicLoad($at);", "'atomic<u32>' cannot be used as a value; '&' gives a pointer to it,"},
    {"$at = 1;", "cannot assign to 'atomic<u32>'; use atomicStore"},
    {"$at++;", "cannot assign to 'atomic<u32>'; use atomicStore"},
};

static const Verdict modules[] = {
    {"var<private> a: i32; fn f(p: ptr<private,i32>) { _ = *p + a; } fn m() { f(&a); }", VALID},
    {"var<private> a: i32; fn f(p: ptr<private,i32>) { a = 1; _ = p; } fn m() { f(&a); }", VALID},
    {"var<private> a: i32; fn f(p: ptr<private,i32>) { *p = 1; _ = &a; } fn m() { f(&a); }", VALID},
    {"fn f(p: ptr<function,i32>, q: ptr<function,i32>) { *p = 1; } fn m() { var a: i32; f(&a, &a); }", VALID},
    {"@group(0) @binding(0) var<storage,read_write> a: array<u32>; "
     "fn f(p: ptr<storage,array<u32>,read_write>) { p[0] = arrayLength(&a); } fn m() { f(&a); }",
     VALID},
    {"var<private> a: i32; fn f(p: ptr<private,i32>) { *p = a; } fn m() { f($&a); }",
     "the callee reaches 'a' through both this pointer and its own name,"},
    {"var<private> a: i32; fn f(p: ptr<private,i32>) { a = 1; _ = *p; } fn m() { f($&a); }",
     "the callee reaches 'a' through both this pointer and its own name,"},
    {"var<private> a: i32; fn f(p: ptr<private,i32>) { *p = 1; return; a = 1; } fn m() { f($&a); }",
     "the callee reaches 'a' through both this pointer and its own name,"},
    {"var<private> a: i32; fn g(p: ptr<private,i32>) { *p = 1; } fn f(p: ptr<private,i32>) { g(&a); _ = *p; } "
     "fn m() { f($&a); }",
     "the callee reaches 'a' through both this pointer and its own name,"},
    {"var<private> a: i32; fn g(p: ptr<private,i32>) { *p = a; } fn f(p: ptr<private,i32>) { g(p); } "
     "fn m() { f($&a); }",
     "the callee reaches 'a' through both this pointer and its own name,"},
    {"fn f(p: ptr<function,i32>, q: ptr<function,i32>) { *p = *q; } fn m() { var a: array<i32,2>; let r = &a[0]; "
     "f(r, $&a[1]); }",
     "the callee reaches 'a' through both this pointer and another"},
    {"fn f(p: ptr<function,i32>, q: ptr<function,i32>) { *p = *q; } fn m(r: ptr<function,i32>) { f(r, $r); }",
     "the callee reaches 'r' through both this pointer and another"},
    {"fn f(p: ptr<function,vec2i>, q: ptr<function,vec2i>) { p.xy = q.yx; } "
     "fn m(r: ptr<function,vec2i>) { f(r, $r); }",
     "the callee reaches 'r' through both this pointer and another"},
    {"var<workgroup> a: atomic<i32>; fn f(p: ptr<workgroup,atomic<i32>>) { atomicAdd(p, atomicLoad(&a)); } "
     "fn m() { f($&a); }",
     "the callee reaches 'a' through both this pointer and its own name,"},
};

int main(void)
{
    const struct CMUnitTest tests[] = {VERDICT_TEST(in_a_function, bodies), VERDICT_TEST(at_module_scope, modules)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
