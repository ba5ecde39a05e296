/* compare_recompiled SPIRV...: runs each shader beside SPIRV.original, from which its machine code was compiled, and
 * prints a line for it, as draw_pictures does. A shader that cannot be run ends the program. */
#include "support/check.h"
#include "support/picture.h"
#include "support/shell.h"

static void compares_each(void **state)
{
    weft_context *context = weft_create(NULL);
    for (char **path = *state; *path; path++) {
        Blob original = load_blob(formatted("%s.original", *path)), recompiled = load_blob(*path);
        weft_source source = {.data = original.data, .size = original.size, .name = *path};
        weft_result result = weft_reflect(context, &source, &(weft_target){.language = WEFT_SPIRV});
        keep_output(result);
        bool is_compute = result.reflection->entry_points[0]->stage == WEFT_STAGE_COMPUTE;
        print_verdict((is_compute ? compare_recompiled_dispatches : compare_recompiled_pictures)(original, recompiled,
                                                                                                 result.reflection));
    }
    weft_destroy(context);
}

int main(int count, char **arguments)
{
    (void)count;
    return run_tool(compares_each, arguments, "compare_recompiled SPIRV...");
}
