/* Stages, their inputs and outputs, and their resources. */
#include <string.h>

#include "wgsl/verdict.h"

static const Verdict modules[] = {
    {"@compute @workgroup_size(1,) fn m() {}", VALID},
    {"@compute @workgroup_size(1,2,3,) fn m() {}", VALID},
    {"@compute @workgroup_size(3000000000,1u) fn m() {}", VALID},
    {"@ fragment fn m() {}", VALID},
    {"@must_use @fragment fn m() -> @location(0) f32 { return 1; }", VALID},
    {"@fragment fn m() { loop { continuing { discard; break if true; } } }", VALID},
    {"@group(0) @binding(0) var<uniform> a: i32; @group(0) @binding(0) var<uniform> b: i32; "
     "@fragment fn m() { _ = a; } @fragment fn n() { _ = b; }",
     VALID},
    {"struct S { @builtin(position) a: vec4f, @builtin(position) b: vec4f }", VALID},
    {"struct S { @location(0) @size(32) @align(32) a: f32 } @fragment fn m(t: S) -> S { return t; }", VALID},
    {"@fragment fn m(@location(4294967295u) a: f32) {}", VALID},
    {"@fragment fn m(@builtin(sample_mask) a: u32) -> @builtin(sample_mask) u32 { return a; }", VALID},
    {"@fragment fn m() -> @builtin(frag_depth,less,) f32 { return 1; }", VALID},
    {"@fragment fn m() -> @builtin(frag_depth,) f32 { return 1; }", VALID},
    {"enable dual_source_blending; struct S { @location(0) @blend_src(0) a: vec4f, @location(0) @blend_src(1) b: "
     "vec4f, @builtin(frag_depth) d: f32 } @fragment fn m() -> S { return S(); }",
     VALID},
    {"struct S { @builtin(position) @location(0) a: vec4f }", VALID},
    {"@compute @workgroup_size(1,2,3,$4) fn m() {}", "expected ')', found a number"},
    {"@compute @workgroup_size($) fn m() {}", "expected an expression, found ')'"},
    {"@compute @workgroup_size(1,2u,$3i) fn m() {}", "the workgroup sizes must be all i32 or all u32"},
    {"@compute @workgroup_size($0) fn m() {}", "a workgroup size must be positive"},
    {"@compute @workgroup_size($1.0) fn m() {}", "the workgroup sizes must be all i32 or all u32"},
    {"@compute @workgroup_size($3000000000) fn m() {}", "3000000000 does not fit in i32"},
    {"@compute @workgroup_size(65536,$65536) fn m() {}", "the workgroup has more than 4294967295 invocations"},
    {"@compute$() @workgroup_size(1) fn m() {}", "expected 'fn', found '('"},
    {"@compute @workgroup_size(1) fn m() -> $i32 { return 1; }",
     "each output of an entry point needs @location or @builtin"},
    {"@compute @workgroup_size(1) fn m() -> $@location(0) i32 { return 1; }",
     "a compute shader cannot have @location outputs"},
    {"@compute @$compute @workgroup_size(1) fn m() {}", "@compute is given twice"},
    {"$@workgroup_size(1) fn m() {}", "only a compute shader has a workgroup size or a subgroup size"},
    {"@$const fn m() {}", "'const' is not an attribute"},
    {"@must_use fn f() -> i32 { return 1; } fn m() { $f(); }", "the result of 'f' must be used"},
    {"@must_use fn f() -> i32 { return 1; } fn m() { for ($f();;) { break; } }", "the result of 'f' must be used"},
    {"@vertex fn $m() {}", "a vertex shader must return @builtin(position)"},
    {"fn f() { $discard; } @vertex fn m() -> @builtin(position) vec4f { return vec4f(); f(); }",
     "the vertex shader 'm' cannot use discard"},
    {"@group(0) @binding(0) var<storage,read_write> a: i32; @vertex fn m() -> @builtin(position) vec4f { _ = $a; "
     "return vec4f(); }",
     "the vertex shader 'm' cannot use a read_write storage buffer"},
    {"@group(0) @binding(0) var a: texture_storage_2d<r32float,write>; "
     "@vertex fn m() -> @builtin(position) vec4f { _ = $a; return vec4f(); }",
     "the vertex shader 'm' cannot use a writable storage texture"},
    {"var<workgroup> a: i32; @fragment fn m() { _ = &$a; }", "the fragment shader 'm' cannot use workgroup memory"},
    {"@group(0) @binding(0) var<uniform> a: i32; @group(0) @binding(0) var<uniform> b: i32; fn f() { _ = &$b; } "
     "@fragment fn m() { _ = a; f(); }",
     "'m' uses both 'a' and 'b', which have the same group and binding"},
    {"var<immediate> a: i32; var<immediate> b: i32; @fragment fn m() { _ = a; _ = $b; }",
     "'m' uses both 'a' and 'b', which are both immediate data"},
    {"struct S { @location(0) a: i32, $@location(0) b: i32 }", "@location(0) is used twice"},
    {"struct S { $@builtin(position) a: vec3f }", "position must have the type 'vec4<f32>'"},
    {"struct S { $@location(0) a: bool }", "@location needs a numeric scalar or vector, not 'bool'"},
    {"struct S { $@location(0) @interpolate(linear) a: i32 }", "an integer's interpolation must be flat"},
    {"struct S { @location(0) a: f32 } struct T { s: S } @fragment fn m($t: T) {}",
     "each member of 'T' needs @location or @builtin"},
    {"struct S { a: f32, @location(0) b: f32 } @fragment fn m($t: S) {}",
     "each member of 'S' needs @location or @builtin"},
    {"struct S { @location(0) a: f32, $b: f32 } @fragment fn m(t: S) {}",
     "each input of an entry point needs @location or @builtin"},
    {"struct S { $@location(0) a: f32 } @fragment fn m(t: S, u: S) {}", "@location(0) is used twice"},
    {"@vertex fn m($@location(0) @interpolate(linear) a: i32) -> @builtin(position) vec4f { return vec4f(); }",
     "an integer's interpolation must be flat"},
    {"@fragment fn m() -> @builtin(frag_depth,$any) f32 { return 1; }", "'any' is not a depth mode"},
    {"@fragment fn m(@builtin(position,$less) p: vec4f) { }", "expected ')', found 'less'"},
    {"enable dual_source_blending; struct S { $@location(0) @blend_src(0) a: vec4f, @location(0) @blend_src(1) b: "
     "vec4f } @fragment fn m(s: S) { }",
     "@blend_src is only for the outputs of a fragment shader"},
    {"enable dual_source_blending; struct S { $@location(0) @blend_src(0) a: vec4f }",
     "dual-source blending needs @blend_src(0), @blend_src(1) and no other"},
    {"enable clip_distances; struct S { @builtin(position) p: vec4f, $@builtin(clip_distances) c: array<f32,9> }",
     "clip_distances must be an array of at most 8 f32"},
    {"@fragment fn m($@builtin(position) @location(0) a: vec4f) {}",
     "each input of an entry point needs @location or @builtin, not both"},
    {"@fragment fn m($@location(0) a: i32) {}", "an integer passed between stages needs @interpolate(flat)"},
    {"@fragment fn m($@builtin(vertex_index) a: u32) {}", "vertex_index is not an input of a fragment shader"},
    {"@fragment fn m(@location(0) @interpolate(flat, $center) a: f32) {}",
     "flat interpolation cannot have the sampling 'center'"},
    {"@fragment fn m($@location(0) @invariant a: f32) {}", "@invariant needs @builtin(position)"},
    {"@fragment fn m(@builtin($primitive_index) a: u32) {}", "primitive_index needs 'enable primitive_index;'"},
    {"fn f(@$location(0) a: f32) {}", "@location cannot be applied to a parameter of a function that is not"},
    {"@fragment fn m() {} fn f() { $m(); }", "'m' is an entry point, and cannot be called"},
};

static void dropped_code_still_uses_resources(void **state)
{
    (void)state;
    weft_result result = translate_text("@group(0) @binding(0) var<uniform> unused: i32;\n"
                                        "@group(0) @binding(1) var<uniform> pointed_to: i32;\n"
                                        "@group(0) @binding(2) var<uniform> after_return: i32;\n"
                                        "@group(0) @binding(3) var<uniform> in_callee: i32;\n"
                                        "fn f() -> i32 { return in_callee; }\n"
                                        "@fragment fn m() { let p = &pointed_to; return; _ = after_return + f(); }",
                                        &(weft_target){.language = WEFT_IR});
    assert_contains(result.data, "  keep @1\n  keep @2\n  keep @3\n  return\n");
    assert_null(strstr(result.data, "keep @0"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {VERDICT_TEST(at_module_scope, modules),
                                       cmocka_unit_test(dropped_code_still_uses_resources)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
