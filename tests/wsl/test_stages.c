/* Entry points: their rules, their interfaces and buffers, and what they draw. */
#include <math.h>

#include "support/cases.h"
#include "wsl/table.h"

#define POINT "struct P { float4 wsl_Position; } vertex P vs() { P p; p.wsl_Position.w = 1; return p; } "

static const Row rules_rows[] = {
    {POINT "fragment P vs(P stageIn) { return stageIn; } void vs(int) { }", "ok"},
    {POINT "vertex P vs(P p) { return p; }", "is already an entry point of this stage"},
    {POINT "P g() { return vs(); }", "is an entry point, and cannot be called"},
    {POINT "void vs(int) { } P g() { return vs(); }", "no overload"},
    {POINT "vertex P g<T>() { return P(); }", "cannot be an entry point"},
    {"vertex void g() { }", "must return a struct"},
    {"struct S { thread int* p; } vertex S g() { return S(); }", "must return a struct that holds no reference"},
    {POINT "vertex P g(int wsl_vertexID) { return P(); }", "takes only array references, and structs"},
    {POINT "fragment P g(P in) { return in; }", "must be named 'stageIn'"},
    {POINT "compute P g() { return P(); }", "syntax:"},
    {POINT "vertex P g(thread int*[] a) { return P(); }", "unsupported: a buffer cannot hold references"},
};
TABLE_TEST(rules, check_rows)

static const char *described(const weft_varying *const *varyings, size_t count)
{
    const char *text = "";
    for (size_t i = 0; i < count; i++)
        text = formatted("%s%s %s %s%s; ", text, varyings[i]->name, varyings[i]->type->id,
                         *varyings[i]->builtin ? varyings[i]->builtin : formatted("%u", varyings[i]->location),
                         strcmp(varyings[i]->interpolation, "flat") ? "" : " flat");
    return text;
}

static void structs_are_flattened_and_reflected(void **state)
{
    (void)state;
    const char *text = "enum E { A } struct Empty { } struct Inner { int2 n; uint8[2] b; Empty none; }"
                       "struct In { float3 p; Inner inner; } struct More { E e; }"
                       "struct Out { bool on; float4 wsl_Position; float[1] t; } struct Colour { float4 wsl_Color; }"
                       "vertex Out v(In a, constant float[] weights, More b) { Out o; o.t[0] = weights[0]; return o; }"
                       "fragment Colour f(device Inner[] log, Out stageIn) { log[0].n.x = 1; return Colour(); }";
    Blob spirv = wsl_translated(text, (weft_target){0});
    gpu_validate(spirv.data, spirv.size);
    weft_source source = wsl_source(text);
    const weft_reflection *reflection = weft_reflect(test_context(), &source, NULL).reflection;
    const weft_entry_point *vertex = reflection->entry_points[0], *fragment = reflection->entry_points[1];
    assert_string_equal(
        described(vertex->inputs, vertex->input_count),
        "v.a.p vec3<f32> 0; v.a.inner.n vec2<i32> 1; v.a.inner.b[0] u32 2; v.a.inner.b[1] u32 3; v.b.e i32 4; ");
    assert_string_equal(described(vertex->outputs, vertex->output_count),
                        "v.on u32 0 flat; v.wsl_Position vec4<f32> position; v.t[0] f32 1; ");
    assert_string_equal(described(fragment->inputs, fragment->input_count),
                        "f.stageIn.on u32 0 flat; f.stageIn.wsl_Position vec4<f32> frag_coord; f.stageIn.t[0] f32 1; ");
    assert_string_equal(described(fragment->outputs, fragment->output_count), "f.wsl_Color vec4<f32> 0; ");
    assert_int_equal(reflection->binding_count, 2);
    for (uint32_t i = 0; i < 2; i++) {
        const weft_descriptor *buffer = reflection->bindings[i]->source;
        assert_string_equal(buffer->name, i ? "log" : "weights");
        assert_int_equal(buffer->slot.binding, i);
        assert_int_equal(buffer->access, i ? WEFT_READ_WRITE : WEFT_READ);
        assert_int_equal(buffer->stages, i ? WEFT_STAGE_FRAGMENT : WEFT_STAGE_VERTEX);
    }
}

static void references_choose_among_buffers(void **state)
{
    (void)state;
    const char *text =
        POINT "struct Cell { bool on; uint8 n; int v; } thread int* operator&.alias(thread Cell* c) { return &c->v; }"
              "fragment float4 fs(device Cell[] a, device Cell[] b, constant uint[] order) {"
              "  constant uint[] steps; steps = order;"
              "  for (uint i = 0; i < steps.length; i++) {"
              "    device Cell[] chosen = a; if (steps[i] & 1) chosen = b;"
              "    device Cell* cell = &chosen[steps[i] >> 1];"
              "    cell->on = !cell->on; cell->alias += int(cell->n) + int(chosen.length) * 100; }"
              "  return float4(1, 1, 1, 1); }";
    Blob spirv = wsl_translated(text, (weft_target){0});
    uint32_t a[] = {7, 0x102, 1}, b[] = {0, 3, 0, 0, 4, 10}, order[] = {3, 0, 2, 1};
    GpuBinding buffers[] = {{.binding = 0, .data = a, .size = sizeof a},
                            {.binding = 1, .data = b, .size = sizeof b},
                            {.binding = 2, .data = order, .size = sizeof order}};
    float colour[4] = {-1, -1, -1, -1};
    draw_one_fragment(spirv.data, spirv.size, buffers, 3, colour);
    /* The third step is past the end of `a`. The stores before it stay. */
    assert_memory_equal(a, ((uint32_t[]){0, 0x102, 103}), sizeof a);
    assert_memory_equal(b, ((uint32_t[]){0, 3, 0, 1, 4, 214}), sizeof b);
    assert_memory_equal(colour, ((float[4]){0}), sizeof colour);
}

static void no_store_follows_a_deferred_trap(void **state)
{
    (void)state;
    const char *text = formatted(POINT "fragment float4 fs(device uint[] a) { uint i; %s return float4(1, 1, 1, 1); }",
                                 repeated("a[a[i]] += 4; i++;", 20));
    Blob spirv = wsl_translated(text, (weft_target){0});
    uint32_t words[] = {3, 9, 0, 0};
    float colour[4] = {-1, -1, -1, -1};
    draw_one_fragment(spirv.data, spirv.size, &(GpuBinding){.data = words, .size = sizeof words}, 1, colour);
    assert_memory_equal(words, ((uint32_t[]){3, 9, 0, 4}), sizeof words);
    assert_memory_equal(colour, ((float[4]){0}), sizeof colour);
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void each_type_is_declared_once(void **state)
{
    (void)state;
    const char *text = "struct Box<T, uint n> { T[n] items; } typedef Three<T> = Box<T, 3>; enum E : uint { A }"
                       "struct Out { float4 wsl_Color; } T first<T>(thread T[] all) { return all[0]; }"
                       "fragment Out fs() { Box<uint, 3u> a; Three<uint32> b; E[3] e; thread uint*[3] p; Out o;"
                       "  p[1] = &b.items[1]; o.wsl_Color.x = float(first(@a.items) + first(@e).value + *first(@p));"
                       "  return o; }";
    save_blob("types.spv", wsl_translated(text, (weft_target){0}));
    const char *listing = shell("spirv-val types.spv && spirv-dis types.spv").out.data;
    assert_int_equal(occurrences(listing, "OpTypeArray"), 1);
    assert_int_equal(occurrences(listing, "OpTypeStruct"), 2);
}

static void a_known_base_needs_no_address(void **state)
{
    (void)state;
    const char *ir = wsl_translated("thread int* at(thread int[] a, uint i) { return &a[i]; }"
                                    "int f(uint i) { int[4] a; thread int* p = at(@a, i); *p = 1; return a[0]; }",
                                    (weft_target){.language = WEFT_IR})
                         .data;
    assert_int_equal(occurrences(ir, "call"), 0);
    assert_int_equal(occurrences(ir, " if "), 1);
}

enum { SIDE = 16 };

/* The palette has three of the four rings, so the fourth traps. The tint's green rises from left to right. */
static void draw_rings(Blob spirv)
{
    static const float corners[] = {-1, -1, 3, -1, -1, 3}, tints[] = {1, 0, 1, 1, 2, 1, 1, 0, 1};
    float palette[3][4] = {{1, 0.5F, 0, 9}, {0, 1, 0.25F, 9}, {0.5F, 0.75F, 1, 9}}, pixels[SIDE * SIDE][4];
    memset(pixels, 0x7f, sizeof pixels);
    GpuVertexInput inputs[] = {{0, VK_FORMAT_R32G32_SFLOAT, corners, sizeof corners, false},
                               {1, VK_FORMAT_R32G32B32_SFLOAT, tints, sizeof tints, false}};
    gpu_draw(&(GpuDraw){.vertex = {.code = spirv.data, .size = spirv.size, .entry_point = "vs"},
                        .fragment = {.code = spirv.data, .size = spirv.size, .entry_point = "fs"},
                        .resources = {.bindings = &(GpuBinding){.data = palette, .size = sizeof palette}, 1},
                        .inputs = inputs,
                        .input_count = 2,
                        .vertex_count = 3,
                        .width = SIDE,
                        .height = SIDE,
                        .targets[0] = {.format = VK_FORMAT_R32G32B32A32_SFLOAT, .pixels = pixels}});
    for (uint32_t i = 0; i < SIDE * SIDE * 4; i++) {
        uint32_t column = i / 4 % SIDE, row = i / 4 / SIDE, channel = i % 4;
        double x = (column + 0.5) * 2 / SIDE - 1, y = (row + 0.5) * 2 / SIDE - 1;
        uint32_t ring = (uint32_t)(hypot(x, y) * 4);
        double expected = ring > 2 ? 0
                          : channel == 3
                              ? 1
                              : palette[ring][channel] * (channel == 1 ? (x + 1) / 2 : 1) * (y > 0 ? 0.5 : 1);
        if (!(fabs(pixels[i / 4][channel] - expected) < 1e-4))
            fail_msg("(%u, %u) has %g in channel %u, not %g", column, row, pixels[i / 4][channel], channel, expected);
    }
}

static void the_example_draws_rings(void **state)
{
    (void)state;
    const char *text = project_text("examples/rings.wsl");
    draw_rings(wsl_translated(text, (weft_target){0}));
    draw_rings(wsl_translated(text, (weft_target){.flags = WEFT_OPTIMIZE}));
    draw_rings(translated(wsl_translated(text, (weft_target){.language = WEFT_WGSL}).data, WEFT_SPIRV));
    /* What the benchmark calls the same program. */
    draw_rings(translated(project_text("bench/rings.wgsl"), WEFT_SPIRV));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(rules),
                                       cmocka_unit_test(structs_are_flattened_and_reflected),
                                       cmocka_unit_test(references_choose_among_buffers),
                                       cmocka_unit_test(no_store_follows_a_deferred_trap),
                                       test_in_folder(each_type_is_declared_once),
                                       cmocka_unit_test(a_known_base_needs_no_address),
                                       cmocka_unit_test(the_example_draws_rings)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
