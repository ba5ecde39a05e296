#include "input.h"

#include <stdio.h>
#include <stdlib.h>

void die(const char *subject, const char *cause)
{
    fprintf(stderr, "%s: %s\n", subject, cause);
    exit(1);
}

weft_source load_source(const char *path)
{
    FILE *file = fopen(path, "rb");
    long size = file && !fseek(file, 0, SEEK_END) ? ftell(file) : 0;
    void *data = size > 0 ? malloc((size_t)size) : NULL;
    if (!data || fseek(file, 0, SEEK_SET) || fread(data, (size_t)size, 1, file) != 1)
        die(path, "cannot be read");
    fclose(file);
    return (weft_source){.data = data, .size = (size_t)size, .name = path};
}

size_t translate(weft_context *weft, const weft_source *source, weft_language language)
{
    weft_result result = weft_translate(weft, source, &(weft_target){.language = language});
    /* GLSL asks which of several entry points is wanted. */
    if (result.status != WEFT_OK && result.status != WEFT_UNSUPPORTED && result.status != WEFT_BAD_OPTION)
        die(weft_status_name(result.status), result.message);
    return result.size;
}
