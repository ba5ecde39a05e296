/* Stages and features that nothing here can run. Weft's output must be valid, and must still say what the source did.
 */
#include "spirv/assembly.h"
#include "support/gpu.h"
#include "support/gpu_tool.h"

static Blob compile(const Piece *piece)
{
    save_text("shader", formatted("#version 460\n%s", piece->text));
    Outcome outcome =
        shell(formatted("glslangValidator -S %.4s --target-env vulkan1.2 -o shader.spv shader", piece->name));
    if (outcome.status)
        fail_msg("%s", outcome.out.data);
    return load_blob("shader.spv");
}

static const char *disassemble(Blob spirv)
{
    static char text[1 << 16];
    const char *arguments[] = {"spirv-dis", "-", NULL};
    return copy_blob(text, filter_through(arguments, spirv.data, spirv.size, text, sizeof text)).data;
}

static void check_lines(const Piece *piece, const char *key, const char *output, bool is_wanted)
{
    for (const char *at = piece->text; (at = strstr(at, key));) {
        at += strlen(key);
        const char *part = copy_blob(at, strcspn(at, "\n")).data;
        if ((strstr(output, part) != NULL) != is_wanted)
            fail_msg("%s: not true that it %s%s\n%s", piece->name, key + 3, part, output);
    }
}

static void features_survive(void **state)
{
    (void)state;
    Pieces pieces = load_pieces("features.glsl");
    array_for (const Piece, piece, &pieces) {
        Blob source = compile(piece), spirv = keep_output(translate_blob(source, WEFT_SPIRV));
        gpu_validate(spirv.data, spirv.size);
        const char *output = disassemble(spirv);
        check_lines(piece, "// has: ", output, true);
        check_lines(piece, "// lacks: ", output, false);
        Blob ir = keep_output(translate_blob(source, WEFT_IR));
        assert_same_blob(translated(ir.data, WEFT_IR), ir);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {test_in_folder(features_survive)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
