/* Reflection through weft.h. Sizes and offsets are worked out from the WGSL specification's rules. */
#include "support/check.h"
#include "support/scratch.h"

static const weft_reflection *reflect(const char *text, weft_target target)
{
    weft_result result = weft_reflect(test_context(), &(weft_source){.data = text, .size = strlen(text)}, &target);
    if (result.status != WEFT_OK)
        fail_msg("%s", result.message);
    return result.reflection;
}

static const weft_binding *binding_named(const weft_reflection *reflection, const char *name)
{
    for (size_t i = 0; i < reflection->binding_count; i++)
        if (!strcmp(reflection->bindings[i]->source->name, name))
            return reflection->bindings[i];
    fail_msg("there is no binding '%s'", name);
    return reflection->bindings[0];
}

static void buffer_layouts(void **state)
{
    (void)state;
    const weft_reflection *r = reflect("struct Light { colour: vec3f, @align(32) turn: mat3x2f, }"
                                       "struct Scene { count: u32, lights: array<Light>, }"
                                       "@group(1) @binding(2) var<storage> scene: Scene;"
                                       "@compute @workgroup_size(1) fn main() { _ = scene.count; }",
                                       (weft_target){0});
    const weft_binding *scene = binding_named(r, "scene");
    assert_int_equal(scene->source->kind, WEFT_STORAGE_BUFFER);
    assert_int_equal(scene->source->access, WEFT_READ);
    assert_int_equal(scene->source->min_size, 96);
    assert_string_equal(scene->type->name, "Scene");
    const weft_member *lights = scene->type->members[1];
    assert_int_equal(lights->offset, 32);
    assert_int_equal(lights->type->count, 0);
    assert_int_equal(lights->type->stride, 64);
    const weft_member *turn = lights->type->element->members[1];
    assert_string_equal(turn->type->id, "mat3x2<f32>");
    assert_int_equal(turn->offset, 32);
    assert_int_equal(turn->matrix_stride, 8);
    assert_ptr_equal(r->types[r->type_count - 1], scene->type);
}

/* Vulkan's uniform layout cannot hold this matrix, so the target reads it as whole rows of 16 bytes. */
static void the_target_may_need_more_bytes(void **state)
{
    (void)state;
    const weft_reflection *r = reflect("@group(0) @binding(0) var<uniform> m: mat3x2f; var<private> p: mat3x2f;"
                                       "@compute @workgroup_size(1) fn main() { p = m; }",
                                       (weft_target){.language = WEFT_SPIRV});
    assert_int_equal(r->bindings[0]->source->min_size, 24);
    assert_int_equal(r->bindings[0]->targets[0]->min_size, 32);
    assert_string_equal(r->bindings[0]->type->id, "mat3x2<f32>");
}

static const char pipeline[] =
    "@group(0) @binding(0) var<uniform> both: vec4f; @group(0) @binding(1) var<uniform> mentioned: f32;"
    "@group(0) @binding(2) var<uniform> idle: f32;   @group(0) @binding(3) var ignored: texture_3d<u32>;"
    "fn ignore(t: texture_3d<u32>) {}"
    "@vertex fn place(@location(3) p: vec2f) -> @builtin(position) vec4f { _ = &mentioned; return both * p.x; }"
    "@fragment fn shade(@location(1) @interpolate(linear, centroid) uv: vec2f, @location(2) @interpolate(flat) n: u32)"
    "    -> @location(0) vec4f { ignore(ignored); return both; }";

static void static_access_counts(void **state)
{
    (void)state;
    const weft_reflection *r = reflect(pipeline, (weft_target){0});
    assert_int_equal(binding_named(r, "both")->targets[0]->stages, WEFT_STAGE_VERTEX | WEFT_STAGE_FRAGMENT);
    assert_int_equal(binding_named(r, "mentioned")->targets[0]->stages, WEFT_STAGE_VERTEX);
    assert_int_equal(binding_named(r, "ignored")->targets[0]->entry_point_count, 1);
    assert_int_equal(binding_named(r, "ignored")->targets[0]->entry_points[0], 1);
    assert_int_equal(binding_named(r, "idle")->source->stages, 0);
    assert_int_equal(binding_named(r, "idle")->target_count, 0);
    r = reflect(pipeline, (weft_target){.entry_point = "shade", .language = WEFT_SPIRV});
    assert_int_equal(r->entry_point_count, 1);
    assert_int_equal(binding_named(r, "both")->targets[0]->stages, WEFT_STAGE_FRAGMENT);
    assert_int_equal(binding_named(r, "mentioned")->target_count, 0);
}

static void inputs_and_outputs(void **state)
{
    (void)state;
    const weft_reflection *r = reflect(pipeline, (weft_target){.language = WEFT_SPIRV});
    const weft_entry_point *place = r->entry_points[0], *shade = r->entry_points[1];
    assert_int_equal(place->inputs[0]->location, 3);
    assert_int_equal(place->output_count, 1);
    assert_string_equal(place->outputs[0]->builtin, "position");
    assert_string_equal(shade->inputs[0]->type->id, "vec2<f32>");
    assert_string_equal(shade->inputs[0]->interpolation, "linear");
    assert_string_equal(shade->inputs[0]->sampling, "centroid");
    assert_string_equal(shade->inputs[1]->sampling, "first");
}

static void sample_types_follow_use_through_calls(void **state)
{
    (void)state;
    const weft_reflection *r = reflect(
        "@group(0) @binding(0) var filtered: texture_2d_array<f32>; @group(0) @binding(1) var fetched: texture_2d<f32>;"
        "@group(0) @binding(2) var depth: texture_depth_cube;       @group(0) @binding(3) var soft: sampler;"
        "@group(0) @binding(4) var hard: sampler;                   @group(0) @binding(5) var less: sampler_comparison;"
        "@group(0) @binding(6) var out: texture_storage_1d<rg32sint, write>;"
        "fn look(t: texture_2d_array<f32>, s: sampler) -> vec4f { return textureSample(t, s, vec2f(), 0); }"
        "@fragment fn main() -> @location(0) vec4f { textureStore(out, 0, vec4i());"
        "    return look(filtered, soft) + textureLoad(fetched, vec2i(), 0) + textureSample(depth, hard, vec3f())"
        "        + textureSampleCompare(depth, less, vec3f(), 0); }",
        (weft_target){0});
    assert_int_equal(binding_named(r, "filtered")->targets[0]->sample_type, WEFT_SAMPLE_FLOAT);
    assert_int_equal(binding_named(r, "filtered")->targets[0]->dimension, WEFT_DIMENSION_2D_ARRAY);
    assert_int_equal(binding_named(r, "fetched")->targets[0]->sample_type, WEFT_SAMPLE_UNFILTERABLE_FLOAT);
    assert_int_equal(binding_named(r, "depth")->targets[0]->sample_type, WEFT_SAMPLE_DEPTH);
    assert_int_equal(binding_named(r, "soft")->targets[0]->sampler_type, WEFT_SAMPLER_FILTERING);
    assert_int_equal(binding_named(r, "hard")->targets[0]->sampler_type, WEFT_SAMPLER_NON_FILTERING);
    assert_int_equal(binding_named(r, "less")->targets[0]->sampler_type, WEFT_SAMPLER_COMPARISON);
    const weft_descriptor *out = binding_named(r, "out")->targets[0];
    assert_int_equal(out->kind, WEFT_STORAGE_TEXTURE);
    assert_int_equal(out->access, WEFT_WRITE);
    assert_string_equal(out->format, "rg32sint");
}

static const char tunable[] = "override width = 4u; override height = width * 2; @id(7) override depth: u32;"
                              "override deeper = depth + 1; override idle = -1.5;"
                              "@compute @workgroup_size(width, height, deeper) fn main() {}";

static void overrides_and_their_defaults(void **state)
{
    (void)state;
    const weft_reflection *r = reflect(tunable, (weft_target){0});
    assert_memory_equal(r->entry_points[0]->workgroup_size, ((uint32_t[]){4, 8, 0}), 3 * sizeof(uint32_t));
    assert_true(r->entry_points[0]->is_workgroup_size_overridable);
    const weft_override_info *const *overrides = r->overrides;
    assert_true(overrides[1]->has_default_value && overrides[1]->default_value == 8);
    assert_string_equal(overrides[1]->target_key, "height");
    assert_true(overrides[2]->is_required && overrides[2]->is_id_explicit);
    assert_string_equal(overrides[2]->target_key, "7");
    assert_false(overrides[3]->is_required || overrides[3]->has_default_value);
    assert_true(overrides[4]->default_value == -1.5);
    assert_int_equal(overrides[4]->entry_point_count, 0);
}

static void fixed_overrides_are_not_in_the_target(void **state)
{
    (void)state;
    const weft_reflection *r = reflect(
        tunable, (weft_target){.language = WEFT_SPIRV, .overrides = &(weft_override){"depth", 2}, .override_count = 1});
    assert_int_equal(r->entry_points[0]->workgroup_size[2], 3);
    assert_string_equal(r->overrides[0]->target_key, "0");
    assert_string_equal(r->overrides[1]->target_key, "");
    assert_string_equal(r->overrides[2]->target_key, "");
}

static void immediate_data_is_push_constants(void **state)
{
    (void)state;
    const weft_reflection *r = reflect("var<immediate> tint: vec3f; @compute @workgroup_size(1) fn other() {}"
                                       "@fragment fn main() -> @location(0) vec3f { return tint; }",
                                       (weft_target){.language = WEFT_SPIRV});
    assert_int_equal(r->bindings[0]->targets[0]->kind, WEFT_PUSH_CONSTANTS);
    assert_int_equal(r->entry_points[0]->push_constant_size, 0);
    assert_int_equal(r->entry_points[1]->push_constant_size, 12);
}

static void only_a_successful_request_reflects(void **state)
{
    (void)state;
    assert_null(translate_text(pipeline, NULL).reflection);
    weft_source source = {.data = pipeline, .size = strlen(pipeline)};
    assert_null(weft_reflect(test_context(), &source, &(weft_target){.entry_point = "absent"}).reflection);
    Blob plain = keep_output(translate_text(pipeline, NULL));
    weft_module *module;
    weft_read(test_context(), &source, &module);
    weft_result result = weft_write(test_context(), module, &(weft_target){.flags = WEFT_REFLECT});
    weft_release(module);
    assert_string_equal(result.reflection->entry_points[1]->target_name, "shade");
    assert_same_blob(keep_output(result), plain);
}

/* A field added later must not land in what was an older struct's padding. */
#define assert_ends_with(T, field) assert_int_equal(offsetof(T, field) + sizeof((T *)NULL)->field, sizeof(T))

static void structs_have_no_tail_padding(void **state)
{
    (void)state;
    assert_ends_with(weft_target, glsl_version);
    assert_ends_with(weft_source, flags);
    assert_ends_with(weft_result, statistics);
    assert_ends_with(weft_shader_info, ps_input_addr);
    assert_ends_with(weft_shader_descriptor, record_format);
    assert_ends_with(weft_member, reserved);
    assert_ends_with(weft_type, size);
    assert_ends_with(weft_descriptor, sampler_element);
    assert_ends_with(weft_binding, register_name);
    assert_ends_with(weft_varying, is_per_patch);
    assert_ends_with(weft_override_info, has_default_value);
    assert_ends_with(weft_entry_point, user_register_count);
    assert_ends_with(weft_reflection, target_version);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(buffer_layouts),
        cmocka_unit_test(the_target_may_need_more_bytes),
        cmocka_unit_test(static_access_counts),
        cmocka_unit_test(inputs_and_outputs),
        cmocka_unit_test(sample_types_follow_use_through_calls),
        cmocka_unit_test(overrides_and_their_defaults),
        cmocka_unit_test(fixed_overrides_are_not_in_the_target),
        cmocka_unit_test(immediate_data_is_push_constants),
        cmocka_unit_test(only_a_successful_request_reflects),
        cmocka_unit_test(structs_have_no_tail_padding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
