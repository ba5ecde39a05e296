/* draw_pictures SPIRV...: draws each shader before and after SPIR-V -> WGSL -> SPIR-V, and prints a line for it: its
 * outcome, a tab, and any detail. A shader that cannot be run ends the program. */
#include "support/check.h"
#include "support/picture.h"
#include "support/shell.h"

static void draws_each(void **state)
{
    weft_context *context = weft_create(NULL);
    for (char **path = *state; *path; path++) {
        Blob spirv = load_blob(*path);
        weft_source source = {.data = spirv.data, .size = spirv.size, .name = *path};
        weft_result result = weft_reflect(context, &source, &(weft_target){.language = WEFT_WGSL});
        print_verdict(compare_pictures(spirv, keep_output(result).data, result.reflection));
    }
    weft_destroy(context);
}

int main(int count, char **arguments)
{
    (void)count;
    return run_tool(draws_each, arguments, "draw_pictures SPIRV...");
}
