/* draw_dxbc DXBC...: draws or dispatches Weft's SPIR-V and WGSL of each shader beside DXBC.vkd3d.spv, and prints a line
 * for it, as draw_pictures does. A shader that cannot be run ends the program. */
#include "support/check.h"
#include "support/picture.h"
#include "support/shell.h"

static PictureVerdict draw_as(weft_context *context, const char *path, weft_language language)
{
    Blob dxbc = load_blob(path), reference = load_blob(formatted("%s.vkd3d.spv", path));
    weft_source source = {.data = dxbc.data, .size = dxbc.size, .name = path};
    weft_result result = weft_reflect(context, &source, &(weft_target){.language = language});
    if (result.status == WEFT_UNSUPPORTED)
        return (PictureVerdict){PICTURE_UNDRAWABLE, result.diagnostics->text};
    Blob output = keep_output(result);
    bool is_compute = result.reflection->entry_points[0]->stage == WEFT_STAGE_COMPUTE;
    return (is_compute ? compare_dispatches : compare_spirv_pictures)(
        reference, language == WEFT_WGSL ? translated(output.data, WEFT_SPIRV) : output, result.reflection);
}

static void draws_each(void **state)
{
    weft_context *context = weft_create(NULL);
    for (char **path = *state; *path; path++) {
        PictureVerdict verdict = draw_as(context, *path, WEFT_SPIRV);
        if (verdict.outcome == PICTURE_SAME) {
            verdict = draw_as(context, *path, WEFT_WGSL);
            verdict.detail = formatted("as WGSL only: %s", verdict.detail);
        }
        print_verdict(verdict);
    }
    weft_destroy(context);
}

int main(int count, char **arguments)
{
    (void)count;
    return run_tool(draws_each, arguments, "draw_dxbc DXBC...");
}
