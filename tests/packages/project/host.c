/* A user's program: translates the file that its first argument names into the file that its second does. */
#include <stdio.h>
#include <weft.h>

/* The library has functions of these names, which must not clash. */
int arena_open, text_format, job_fail;

int main(int count, char **arguments)
{
    static char text[1 << 16];
    FILE *input = count == 3 ? fopen(arguments[1], "rb") : NULL;
    if (!input)
        return 2;
    weft_source source = {.data = text, .size = fread(text, 1, sizeof text, input), .name = arguments[1]};
    weft_context *weft = weft_create(NULL);
    weft_result r = weft_translate(weft, &source, &(weft_target){.language = weft_language_from_path(arguments[2])});
    fputs(r.message, stderr);
    FILE *output = r.status == WEFT_OK ? fopen(arguments[2], "wb") : NULL;
    bool is_written = output && fwrite(r.data, 1, r.size, output) == r.size && !fclose(output);
    weft_destroy(weft);
    return !is_written || fclose(input);
}
