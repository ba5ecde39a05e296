#include "support/scratch.h"

#include "api/context.h"
#include "support/check.h"

Job *scratch_job(void)
{
    static weft_context *context;
    if (!context) {
        context = weft_create(NULL);
        job_reset(&context->job);
    }
    return &context->job;
}

Arena *scratch_arena(void)
{
    return &scratch_job()->arena;
}

const char *repeated(const char *text, size_t count)
{
    Text out = {.arena = scratch_arena()};
    while (count--)
        text_string(&out, text);
    return text_finish(&out);
}

const char *replaced(const char *text, const char *from, const char *to)
{
    Text out = {.arena = scratch_arena()};
    assert_contains(text, from);
    for (const char *found; (found = strstr(text, from)); text = found + strlen(from)) {
        text_bytes(&out, text, (size_t)(found - text));
        text_string(&out, to);
    }
    text_string(&out, text);
    return text_finish(&out);
}

Blob copy_blob(const void *data, size_t size)
{
    return (Blob){arena_string(scratch_arena(), size ? data : "", size), size};
}

Blob keep_output(weft_result result)
{
    if (result.status != WEFT_OK)
        fail_msg("%s", result.message);
    return copy_blob(result.data, result.size);
}

Blob translated(const char *text, weft_language language)
{
    return keep_output(translate_text(text, &(weft_target){.language = language}));
}

void assert_same_blob(Blob actual, Blob expected)
{
    assert_int_equal(actual.size, expected.size);
    assert_memory_equal(actual.data, expected.data, actual.size);
}

uint64_t next_random(uint64_t *state)
{
    return hash_mix(hash_mix(0, ++*state), 0x243f6a8885a308d3u);
}
