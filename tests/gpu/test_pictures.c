/* The picture check passes a right translation, and fails each of several wrong ones. */
#include "support/check.h"
#include "support/picture.h"
#include "support/shell.h"

static const char vertex_shader[] =
    "#version 450\n"
    "layout(binding = 0) uniform Camera { layout(row_major) mat4 view; float near, far; } camera;\n"
    "layout(location = 0) in vec3 place;\n"
    "layout(location = 1) in ivec2 cell;\n"
    "layout(location = 0) out mat2 basis;\n"
    "layout(location = 3) flat out int kind;\n"
    "void main() {\n"
    "  gl_Position = camera.view * vec4(place, 1);\n"
    "  basis = mat2(place.xy, sin(place.z), camera.near);\n"
    "  kind = cell.x ^ cell.y;\n"
    "}\n";

static const char fragment_shader[] =
    "#version 450\n"
    "layout(binding = 1) uniform sampler2D layers[2];\n"
    "layout(push_constant) uniform Light { float gain, bias; } light;\n"
    "layout(location = 2) noperspective in vec2 uv;\n"
    "layout(location = 1) out vec4 colour;\n"
    "void main() {\n"
    "  if (fract(uv.x * 9) > 0.8) discard;\n"
    "  colour = textureLod(layers[0], uv, 0) - textureLod(layers[1], uv * 3, 1) * light.gain;\n"
    "  gl_FragDepth = sin(uv.y);\n"
    "}\n";

typedef struct Mistake {
    const char *right, *wrong;
} Mistake;

/* The list of mistakes ends with an empty one. */
static void check_pictures(const char *stage, const char *glsl, PictureOutcome expected, const Mistake *mistakes)
{
    save_text("shader", glsl);
    assert_int_equal(shell(formatted("glslangValidator -V -S %s shader -o shader.spv", stage)).status, 0);
    Blob spirv = load_blob("shader.spv");
    weft_context *context = weft_create(NULL);
    weft_source source = {.data = spirv.data, .size = spirv.size};
    weft_result result = weft_reflect(context, &source, &(weft_target){.language = WEFT_WGSL});
    const char *wgsl = keep_output(result).data;
    PictureVerdict verdict = compare_pictures(spirv, wgsl, result.reflection);
    if (verdict.outcome != expected)
        fail_msg("the outcome is %d: %s\n%s", verdict.outcome, verdict.detail, wgsl);
    for (const Mistake *mistake = mistakes; mistake->right; mistake++) {
        const char *spoiled = replaced(wgsl, mistake->right, mistake->wrong);
        if (compare_pictures(spirv, spoiled, result.reflection).outcome != PICTURE_DIFFERENT)
            fail_msg("'%s' in place of '%s' does not show", mistake->wrong, mistake->right);
    }
    weft_destroy(context);
}

static void shows_mistakes_in_a_vertex_shader(void **state)
{
    (void)state;
    const Mistake mistakes[] = {{"vec4f(place, 1.0) * camera.view", "camera.view * vec4f(place, 1.0)"},
                                {"sin(", "cos("},
                                {".near", ".far"},
                                {" ^ ", " | "},
                                {0}};
    check_pictures("vert", vertex_shader, PICTURE_SAME, mistakes);
}

static void shows_mistakes_in_a_fragment_shader(void **state)
{
    (void)state;
    const Mistake mistakes[] = {{".gain", ".bias"},           {"discard;", ""},
                                {"(linear", "(perspective"},  {"sin(", "cos("},
                                {"(layers_1,", "(layers_0,"}, {0}};
    check_pictures("frag", fragment_shader, PICTURE_SAME, mistakes);
}

static void does_not_count_a_flat_picture(void **state)
{
    (void)state;
    check_pictures("frag", replaced(fragment_shader, "colour = ", "colour = 0.5 + 0 * light.bias + vec4(0); "),
                   PICTURE_FLAT, &(Mistake){0});
    check_pictures("vert", replaced(vertex_shader, "place, 1", "place, -9"), PICTURE_FLAT, &(Mistake){0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {test_in_folder(shows_mistakes_in_a_vertex_shader),
                                       test_in_folder(shows_mistakes_in_a_fragment_shader),
                                       test_in_folder(does_not_count_a_flat_picture)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
