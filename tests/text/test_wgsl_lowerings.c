/* Lowerings for WGSL whose fault would be a hang or a refusal by the browser, which executing a case cannot show. */
#include <stdio.h>
#include <string.h>

#include "support/check.h"

#define COMPUTE "entry compute \"main\" &main workgroup_size u32(8), u32(1), u32(1)"
#define FLOAT_VARIABLE "@f: ptr<private, f32, read_write> \"f\" = global\n"

static weft_result attempt(const char *text)
{
    weft_source source = {.data = text, .size = strlen(text)};
    return weft_translate(test_context(), &source, &(weft_target){.language = WEFT_WGSL});
}

static const char *to_wgsl(const char *source)
{
    static char text[1 << 16];
    const char *written = translate_text(source, &(weft_target){.language = WEFT_WGSL}).data;
    assert_in_range(snprintf(text, sizeof text, "%s", written), 1, sizeof text - 1);
    weft_result result = check_text(text);
    if (result.status != WEFT_OK)
        fail_msg("%s\nin:\n%s", result.message, text);
    return text;
}

static void assert_unsupported(const char *source, const char *reason)
{
    weft_result result = attempt(source);
    assert_int_equal(result.status, WEFT_UNSUPPORTED);
    assert_contains(result.message, reason);
}

static void loops_end_after_a_callee_kills(void **state)
{
    (void)state;
    const char *text = to_wgsl("weft-ir 1\n" FLOAT_VARIABLE "fn &end \"end\" () -> void { kill }\n"
                               "fn &spin \"spin\" () -> void { loop ^l { next ^l } { continue ^l } { next ^l }"
                               "  unreachable }\n"
                               "fn &main () -> void {"
                               "  loop ^l { next ^l } { store @f, f32(1) exit ^l } { next ^l }"
                               "  call &end  call &spin  return }\n"
                               "entry fragment \"main\" &main");
    assert_contains(text, "killed = true;\n  discard;");
    assert_contains(text, "fn spin() {\n  while !killed {");
    assert_contains(text, "fn main() {\n  loop {\n    f = 1.0;");
}

static void a_library_keeps_initializers_over_overrides(void **state)
{
    (void)state;
    const char *source = "override a = 3; var<private> x = a * 2; var<private> unused = a; fn f() -> i32 { return x; }";
    assert_contains(to_wgsl(source), "var<private> x: i32 = a * 2;");
    assert_contains(translate_text(source, &(weft_target){.language = WEFT_HLSL}).data, "static int x = 6;");
}

static void overrides_may_share_an_id(void **state)
{
    (void)state;
    const char *source = "weft-ir 1\n"
                         "@a: u32 \"a\" = override id 3 initially u32(1)\n"
                         "@b: i32 \"b\" = override id 3 initially i32(64)\n"
                         "@v: ptr<private, i32, read_write> \"v\" = global\n"
                         "fn &main () -> void { store @v, @b  return }\n"
                         "entry compute \"main\" &main workgroup_size @a, u32(1), u32(1)";
    assert_contains(to_wgsl(source), "@id(3) override id_3: i32 = 2139062143;\n"
                                     "override a: u32 = select(u32(id_3), 1u, id_3 == 2139062143);\n"
                                     "override b: i32 = select(i32(id_3), 64, id_3 == 2139062143);\n");
    weft_target both = {.language = WEFT_WGSL, .overrides = &(weft_override){"3", 7}, .override_count = 1};
    assert_contains(translate_text(source, &both).data, "@workgroup_size(7)\nfn main() {\n  v = 7;");
}

static void floats_over_overrides_wait_for_run_time(void **state)
{
    (void)state;
    assert_contains(
        to_wgsl("weft-ir 1\n" FLOAT_VARIABLE "@k: f32 \"k\" = override id 0 initially f32(0)\n"
                "fn &main () -> void { %l: f32 = log @k  %s: f32 = sqrt %l  store @f, %s  return }" COMPUTE),
        "f = sqrt(log(at_run_time(k)));");
    assert_unsupported("weft-ir 1\n" FLOAT_VARIABLE "@d: f32 = div f32(1), f32(0)\n"
                       "@k: f32 = override id 0 initially @d\n"
                       "fn &main () -> void { store @f, @k  return }" COMPUTE,
                       "undefined or not finite");
    assert_unsupported("weft-ir 1\n" FLOAT_VARIABLE "@n: u32 = override id 0\n@far: u32 = shr @n, u32(256)\n"
                       "@d: f32 = convert @far\n@k: f32 = override id 1 initially @d\n"
                       "fn &main () -> void { store @f, @k  return }" COMPUTE,
                       "undefined or not finite");
}

static void a_vertex_shader_has_no_subgroups(void **state)
{
    (void)state;
    assert_unsupported(
        "weft-ir 1 fn &main () -> void { %e: bool = subgroup_elect  return } entry vertex \"main\" &main",
        "in a vertex shader");
}

static void a_cube_has_no_fetch(void **state)
{
    (void)state;
    assert_unsupported("weft-ir 1 @t: ptr<handle, image<cube, f32>, read> = global group 0 binding 0"
                       " @o: ptr<storage, vec4<f32>, read_write> = global group 0 binding 1"
                       " fn &main () -> void { %t: image<cube, f32> = load @t"
                       "  %x: vec4<f32> = image_load [coordinate level] %t, vec3<i32>(0, 0, 0), i32(0)"
                       "  store @o, %x  return }" COMPUTE,
                       "texel fetch from cubes");
}

static void a_uniform_load_is_a_barrier_too(void **state)
{
    (void)state;
    assert_unsupported("weft-ir 1 @w: ptr<workgroup, u32, read_write> = global"
                       " @o: ptr<storage, u32, read_write> = global group 0 binding 0"
                       " fn &main () -> void { %old: u32 = atomic_add @o, u32(1)  %first: bool = eq %old, u32(0)"
                       "  if ^a %first { %x: u32 = uniform_load @w  exit ^a } { exit ^a }  return }" COMPUTE,
                       "cannot prove all invocations reach");
}

static void constants_stay_in_range(void **state)
{
    (void)state;
    assert_contains(to_wgsl("@compute @workgroup_size(1, 2147483648u) fn main() {}"), "(1, 0x80000000u)");
    assert_contains(to_wgsl("weft-ir 1 @o: ptr<storage, f32, read_write> = global group 0 binding 0"
                            " fn &main () -> void { %a: f32 = shuffle f32(1), i32(-1)"
                            "  %b: f32 = quad_broadcast %a, u32(6)  store @o, %b  return }" COMPUTE),
                    "127");
    assert_contains(to_wgsl("weft-ir 1 @a: ptr<storage, vec2<u32>, read_write> = global group 0 binding 0"
                            " fn &main () -> void {"
                            "  %p: ptr<storage, u32, read_write> = access.checked @a, i32(2)"
                            "  store %p, u32(1)  return }" COMPUTE),
                    "[at_run_time(2)]");
}

static void an_implicit_id_may_be_shared(void **state)
{
    (void)state;
    assert_contains(to_wgsl("weft-ir 1 " FLOAT_VARIABLE "@a: f32 \"a\" = override id 1"
                            " @b: f32 = override implicit id 1"
                            " fn &main () -> void { %s: f32 = max @a, @b  store @f, %s  return }" COMPUTE),
                    "@id(1) override id_1");
}

/* to_wgsl reads its output back, which checks uniformity. */
static void unreachable_code_does_not_spoil_a_barrier(void **state)
{
    (void)state;
    assert_contains(to_wgsl("weft-ir 1 @i: ptr<input, u32, read> = global builtin local_invocation_index"
                            " fn &main () -> void { %i: u32 = load @i  %far: bool = gt %i, u32(8)"
                            "  if ^c %far { unreachable } { exit ^c }"
                            "  barrier [wait_workgroup workgroup]  return }" COMPUTE " interface @i"),
                    "workgroupBarrier();");
}

static void a_kept_input_has_no_address(void **state)
{
    (void)state;
    assert_contains(to_wgsl("weft-ir 1 @a: ptr<input, f32, read> \"given\" = global location 0"
                            " fn &main () -> void { keep @a return } entry fragment \"main\" &main interface @a"),
                    "_ = given;");
}

static void outputs_that_wgsl_lacks_are_refused(void **state)
{
    (void)state;
    assert_unsupported("weft-ir 1 @a: ptr<output, f32, read_write> = global location 0 blend_source 1"
                       " fn &main () -> void { return } entry fragment \"main\" &main interface @a",
                       "dual-source blending");
    assert_unsupported("weft-ir 1 @a: ptr<output, array<f32, 9>, read_write> = global builtin clip_distances"
                       " fn &main () -> void { keep @a return } entry vertex \"main\" &main interface @a",
                       "more than 8 clip distances");
}

#define FENCE_IN_A_BRANCH(before) \
    "weft-ir 1 @i: ptr<input, u32, read> = global builtin local_invocation_index\n" \
    "@s: ptr<workgroup, u32, read_write> = global\n" \
    "fn &main () -> void { %i: u32 = load @i  %c: bool = eq %i, u32(0) " before \
    "  if ^t %c { barrier [storage] exit ^t } { exit ^t }  barrier [wait_workgroup workgroup]  return }" COMPUTE \
    " interface @i"

static void a_wait_does_the_work_of_a_fence(void **state)
{
    (void)state;
    assert_contains(to_wgsl(FENCE_IN_A_BRANCH("")), "  }\n  workgroupBarrier();\n  storageBarrier();\n");
    assert_unsupported(FENCE_IN_A_BRANCH("atomic_store @s, %i"), "a barrier that");
}

static void an_endless_loop_does_not_seem_to_return_before_a_barrier(void **state)
{
    (void)state;
    const char *text = to_wgsl("weft-ir 1 @i: ptr<input, u32, read> = global builtin local_invocation_index\n"
                               "fn &main () -> void { %i: u32 = load @i  %c: bool = eq %i, u32(99)\n"
                               "  if ^t %c { loop ^l { next ^l } { continue ^l } { next ^l }  exit ^t } { exit ^t }\n"
                               "  barrier [wait_workgroup workgroup]  return }" COMPUTE " interface @i");
    assert_null(strstr(text, "return"));
}

#define DEVICE_FENCE(flags) \
    "weft-ir 1 @b: ptr<storage, u32, read_write> = global" flags " group 0 binding 0\n" \
    "fn &main () -> void { store @b, u32(1)  barrier [storage device]  return }" COMPUTE

static void a_fence_that_loses_its_reach_is_reported(void **state)
{
    (void)state;
    assert_contains(attempt(DEVICE_FENCE(".coherent")).message, "warning: WGSL has no coherent memory");
    assert_string_equal(attempt(DEVICE_FENCE("")).message, "");
}

static void a_vertex_shader_has_no_subgroup(void **state)
{
    (void)state;
    assert_unsupported("weft-ir 1 @n: ptr<input, u32, read> = global builtin subgroup_size\n"
                       "@o: ptr<output, u32, read_write> = global location 0\n"
                       "fn &f () -> void { %n: u32 = load @n  store @o, %n  return }\n"
                       "entry vertex \"main\" &f interface @n, @o",
                       "'subgroup_size' as an input of this stage");
}

static void long_chains_do_not_nest(void **state)
{
    (void)state;
    static const char *const links[][2] = {{"if x == 1 { x = 2; } else ", ""}, {"if x > 1 { x--; ", "}"}};
    for (size_t kind = 0; kind < 2; kind++) {
        char source[4096];
        int size = sprintf(source, "var<private> x: i32; fn f() { ");
        for (int i = 0; i <= 100; i++)
            size += sprintf(source + size, "%s", i < 50 ? links[kind][0] : i == 50 ? "{ x = 9; }" : links[kind][1]);
        sprintf(source + size, "}");
        const char *text = to_wgsl(source);
        assert_null(strstr(text, "else"));
        assert_null(strstr(text, "                    "));
    }
}

static void an_output_belongs_to_the_entry_point_that_writes_it(void **state)
{
    (void)state;
    const char *text = to_wgsl("weft-ir 1 @d: ptr<output, f32, read_write> = global builtin frag_depth\n"
                               "fn &a () -> void { store @d, f32(1)  return }  fn &b () -> void { return }\n"
                               "entry fragment \"a\" &a interface @d  entry fragment \"b\" &b interface @d");
    assert_contains(text, "fn a() -> @builtin(frag_depth) f32 {");
    assert_contains(text, "fn b() {");
}

static void a_use_that_cannot_be_reached_still_counts(void **state)
{
    (void)state;
    assert_contains(to_wgsl("@group(0) @binding(0) var s: sampler;\n"
                            "fn k(c: bool) -> i32 { if c { return 1; } else { return 2; } _ = s; }"),
                    "_ = s;");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(loops_end_after_a_callee_kills),
        cmocka_unit_test(overrides_may_share_an_id),
        cmocka_unit_test(an_endless_loop_does_not_seem_to_return_before_a_barrier),
        cmocka_unit_test(a_fence_that_loses_its_reach_is_reported),
        cmocka_unit_test(a_vertex_shader_has_no_subgroup),
        cmocka_unit_test(a_library_keeps_initializers_over_overrides),
        cmocka_unit_test(floats_over_overrides_wait_for_run_time),
        cmocka_unit_test(a_vertex_shader_has_no_subgroups),
        cmocka_unit_test(a_cube_has_no_fetch),
        cmocka_unit_test(a_uniform_load_is_a_barrier_too),
        cmocka_unit_test(constants_stay_in_range),
        cmocka_unit_test(unreachable_code_does_not_spoil_a_barrier),
        cmocka_unit_test(an_implicit_id_may_be_shared),
        cmocka_unit_test(a_kept_input_has_no_address),
        cmocka_unit_test(outputs_that_wgsl_lacks_are_refused),
        cmocka_unit_test(a_wait_does_the_work_of_a_fence),
        cmocka_unit_test(long_chains_do_not_nest),
        cmocka_unit_test(an_output_belongs_to_the_entry_point_that_writes_it),
        cmocka_unit_test(a_use_that_cannot_be_reached_still_counts),
    };
    return cmocka_run_group_tests_name("WGSL lowerings", tests, NULL, NULL);
}
