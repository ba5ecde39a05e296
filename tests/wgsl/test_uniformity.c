/* Uniformity analysis and its filters. */
#include "wgsl/verdict.h"

static const Verdict bodies[] = {
    {"if o > 0 { workgroupBarrier(); }", VALID},
    {"if pv > 0 { g(); } workgroupBarrier();", VALID},
    {"return; if pv > 0 { workgroupBarrier(); }", VALID},
    {"if arrayLength(&sb) > 0 { workgroupBarrier(); }", VALID},
    {"if workgroupUniformLoad(&at) > 0 { workgroupBarrier(); }", VALID},
    {"_ = workgroupUniformLoad(&at) > 0 && pv > 0; workgroupBarrier();", VALID},
    {"var a = pv; a = 0; if a > 0 { workgroupBarrier(); }", VALID},
    {"var a = vec2(pv); a.yx = vec2(0); if a.x > 0 { workgroupBarrier(); }", VALID},
    {"var a = pv; let p = &a; *p = 0; if a > 0 { workgroupBarrier(); }", VALID},
    {"loop { if pv > 0 { break; } } workgroupBarrier();", VALID},
    {"loop { workgroupBarrier(); if pv > 0 { return; } break; }", VALID},
    {"for (var i = 0; i < 2; i++) { var a = 0; if a > 0 { workgroupBarrier(); } a = pv; }", VALID},
    {"switch pv { case 0 { break; } default {} } workgroupBarrier();", VALID},
    {"if subgroupAny(o > 0) { _ = subgroupAdd(1); }", VALID},
    {"_ = subgroupShuffle(1, sb[0]);", VALID},
    {"@diagnostic(off, subgroup_uniformity) if pv > 0 { _ = subgroupAdd(1); }", VALID},
    {"if pv > 0 { $workgroupBarrier(); }", "a barrier must be in uniform control flow"},
    {"if pv > 0 { return; } $workgroupBarrier();", "a barrier must be in uniform control flow"},
    {"if sb[0] > 0 { $workgroupBarrier(); }", "a barrier must be in uniform control flow"},
    {"if atomicLoad(&at) > 0 { $workgroupBarrier(); }", "a barrier must be in uniform control flow"},
    {"_ = pv > 0 && $workgroupUniformLoad(&at) > 0;", "a barrier must be in uniform control flow"},
    {"var a = vec2(pv); a.x = 0; a.y = 0; if a.x > 0 { $workgroupBarrier(); }",
     "a barrier must be in uniform control flow"},
    {"var a = 0; if pv > 0 { a = 1; } if a > 0 { $workgroupBarrier(); }", "a barrier must be in uniform control flow"},
    {"var a: array<i32, 2>; a[pv] = 1; if a[0] > 0 { $workgroupBarrier(); }",
     "a barrier must be in uniform control flow"},
    {"loop { $workgroupBarrier(); if pv > 0 { break; } }", "a barrier must be in uniform control flow"},
    {"loop { if pv > 0 { continue; } continuing { $workgroupBarrier(); break if true; } }",
     "a barrier must be in uniform control flow"},
    {"loop { $workgroupBarrier(); continuing { break if pv > 0; } }", "a barrier must be in uniform control flow"},
    {"var a = 0; for (var i = 0; i < 2; i++) { if a > 0 { $workgroupBarrier(); } a = pv; }",
     "a barrier must be in uniform control flow"},
    {"loop { let a = pv; continuing { if a > 0 { $workgroupBarrier(); } break if true; } }",
     "a barrier must be in uniform control flow"},
    {"switch pv { case 0 {} default { $workgroupBarrier(); } }", "a barrier must be in uniform control flow"},
    {"if subgroupAny(o > 0) { $workgroupBarrier(); }", "a barrier must be in uniform control flow"},
    {"if subgroupElect() { _ = $subgroupAdd(1); }", "a subgroup operation must be in uniform control flow"},
    {"_ = $subgroupShuffleUp(1, sb[0]);", "the last argument of this shuffle must be uniform"},
    {"@diagnostic(off, derivative_uniformity) if pv > 0 { _ = $subgroupAdd(1); }",
     "a subgroup operation must be in uniform control flow"},
    {"@diagnostic(off, subgroup_uniformity) {} if pv > 0 { _ = $subgroupAdd(1); }",
     "a subgroup operation must be in uniform control flow"},
    {"@diagnostic(off, subgroup_uniformity) if pv > 0 { $workgroupBarrier(); }",
     "a barrier must be in uniform control flow"},
    {"if pv > 0 { @diagnostic(warning, subgroup_uniformity) { _ = subgroupAdd(1); } _ = $subgroupMul(1); }",
     "a subgroup operation must be in uniform control flow"},
};

static const Verdict modules[] = {
    {"@compute @workgroup_size(4) fn m(@builtin(global_invocation_index) i: u32, @builtin(global_invocation_id) "
     "j: vec3u, @builtin(num_workgroups) k: vec3u) { }",
     VALID},
    {"enable subgroups; @compute @workgroup_size(4) fn m(@builtin(subgroup_size) i: u32) { if i > 1 { "
     "workgroupBarrier(); } } @fragment fn n(@builtin(subgroup_size) i: u32) { }",
     VALID},
    {"var<private> n: f32; @diagnostic(off, derivative_uniformity) fn f() { _ = dpdx(n); } "
     "fn g() { if n > 0 { f(); } }",
     VALID},
    {"var<private> n: f32; fn f() { if n > 0 { discard; } _ = dpdx(n); }", VALID},
    {"var<private> n: i32; fn f(a: i32) -> i32 { return 1; } fn g() { if f(n) > 0 { workgroupBarrier(); } }", VALID},
    {"var<private> n: i32; fn f(p: ptr<function, i32>) { *p = 0; } fn g() { var a = n; f(&a); "
     "if a > 0 { workgroupBarrier(); } }",
     VALID},
    {"@compute @workgroup_size(4) fn m(@builtin(workgroup_id) i: vec3u) { if i.x > 1 { workgroupBarrier(); } }", VALID},
    {"@compute @workgroup_size(4) fn m(@builtin(workgroup_index) i: u32, @builtin(workgroup_id) j: vec3u) { if "
     "j.x > 1 { workgroupBarrier(); } }",
     VALID},
    {"enable subgroups; @compute @workgroup_size(4) fn m(@builtin(subgroup_id) i: u32) { if i > 1 { _ = "
     "subgroupAdd(1); } }",
     VALID},
    {"@compute @workgroup_size(4) fn m(@builtin(workgroup_index) i: u32, @builtin(workgroup_id) j: vec3u, "
     "@builtin(num_workgroups) k: vec3u) { if i > 1 { $workgroupBarrier(); } }",
     "a barrier must be in uniform control flow"},
    {"enable subgroups; @fragment fn m(@builtin(subgroup_size) i: u32) { if i > 1 { _ = $subgroupAdd(1); } }",
     "a subgroup operation must be in uniform control flow"},
    {"enable subgroups; @fragment fn m(@builtin(subgroup_size) i: u32) { if i > 1 { _ = $dpdx(1); } }",
     "this takes a derivative, so it must be in uniform control flow"},
    {"var<private> n: f32; fn f() { @diagnostic(warning, derivative_uniformity) { _ = dpdx(n); } _ = $dpdy(n); } "
     "fn g() { if n > 0 { f(); } }",
     "this takes a derivative, so it must be in uniform control flow"},
    {"var<private> n: f32; fn f() { _ = $dpdx(n); } "
     "@diagnostic(off, derivative_uniformity) fn g() { if n > 0 { f(); } }",
     "this takes a derivative, so it must be in uniform control flow"},
    {"var<private> n: i32; fn f(a: i32) { if a > 0 { $workgroupBarrier(); } } fn g() { f(1); f(n); }",
     "a barrier must be in uniform control flow"},
    {"var<private> n: i32; fn f(p: ptr<function, i32>) { *p = n; } fn g() { var a = 0; f(&a); "
     "if a > 0 { $workgroupBarrier(); } }",
     "a barrier must be in uniform control flow"},
    {"var<workgroup> a: array<i32, 2>; fn f() { _ = $workgroupUniformLoad(&a[a[0]]); }",
     "the pointer of a uniform load must be uniform"},
    {"struct S { @builtin(workgroup_id) a: vec3u, @builtin(local_invocation_id) b: vec3u } "
     "@compute @workgroup_size(4) fn m(s: S) { if s.a.x > 1 { $workgroupBarrier(); } }",
     "a barrier must be in uniform control flow"},
    {"enable subgroups; @compute @workgroup_size(4) fn m(@builtin(subgroup_id) i: u32) { if i > 1 { "
     "$workgroupBarrier(); } }",
     "a barrier must be in uniform control flow"},
};

static void a_warning_leaves_the_program_valid(void **state)
{
    (void)state;
    weft_result result = check_text("diagnostic(warning, derivative_uniformity);\n"
                                    "fn f() { _ = dpdx(1f); }\n"
                                    "@fragment fn m(@location(0) a: f32) {\n"
                                    "  if a > 0 { f(); }\n"
                                    "}");
    assert_int_equal(result.status, WEFT_OK);
    assert_contains(result.message, "2:14: warning: this takes a derivative");
    assert_contains(result.message, "4:14: note: it is reached through this call");
    assert_contains(result.message, "3:29: note: it depends on this");
}

int main(void)
{
    const struct CMUnitTest tests[] = {VERDICT_TEST(in_a_function, bodies), VERDICT_TEST(at_module_scope, modules),
                                       cmocka_unit_test(a_warning_leaves_the_program_valid)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
