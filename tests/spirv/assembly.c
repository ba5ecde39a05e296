#include "spirv/assembly.h"

#include "support/gpu_tool.h"

static const char *folder_text(const char *file)
{
    return project_text(formatted("tests/spirv/%s", file));
}

static const char *text_between(const char *start, const char *end)
{
    return copy_blob(start, (size_t)(end - start)).data;
}

Pieces load_pieces(const char *file)
{
    Pieces pieces = {0};
    for (const char *at = strstr(folder_text(file), "\n;; "), *next; at; at = next) {
        const char *body = at + 1 + strcspn(at + 1, "\n");
        next = strstr(body, "\n;; ");
        Piece piece = {text_between(at + 4, body), next ? text_between(body, next) : body};
        *array_add(scratch_arena(), &pieces) = piece;
    }
    assert_true(pieces.count > 0);
    return pieces;
}

Blob assemble(const char *text)
{
    static char output[1 << 20];
    const char *arguments[] = {"spirv-as", "--preserve-numeric-ids", "--target-env", "vulkan1.1", "-o", "-", "-", NULL};
    return copy_blob(output, filter_through(arguments, text, strlen(text), output, sizeof output));
}

const char *framed(const char *piece)
{
    static const char *const places[][2] = {{"\n;declarations", "; decorations"}, {"\n;code", "; declarations"}};
    const char *text = folder_text("frame.spvasm");
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *end = strstr(piece, places[i][0]);
        if (end) {
            text = replaced(text, places[i][1], text_between(piece, end));
            piece = end;
        }
    }
    return replaced(text, "; code", piece);
}

weft_result translate_blob(Blob source, weft_language language)
{
    weft_source given = {.data = source.data, .size = source.size, .name = "test.spv"};
    return weft_translate(test_context(), &given, &(weft_target){.language = language});
}
