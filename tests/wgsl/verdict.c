#include "wgsl/verdict.h"

#include <stdio.h>
#include <string.h>

typedef struct Place {
    uint32_t line, column;
} Place;

/* Removes the `$`, and returns where it was. */
static Place take_marker(char *text)
{
    Place place = {1, 1};
    char *marker = strchr(text, '$');
    if (!marker)
        return (Place){0, 0};
    for (const char *at = text; at < marker; at++) {
        bool starts_code_point = (*at & 0xc0) != 0x80;
        place = *at == '\n' ? (Place){place.line + 1, 1} : (Place){place.line, place.column + starts_code_point};
    }
    memmove(marker, marker + 1, strlen(marker));
    return place;
}

static void assert_valid(const char *text, const weft_result *result)
{
    if (result->status != WEFT_OK)
        fail_msg("%s\nin:\n%s", result->message, text);
    if (strstr(text, "@compute") || strstr(text, "@vertex") || strstr(text, "@fragment"))
        translate_text(text, NULL);
}

void assert_verdict(const char *before, const Verdict *verdict, const char *after)
{
    char text[2048];
    assert_in_range(snprintf(text, sizeof text, "%s%s%s", before, verdict->text, after), 0, sizeof text - 1);
    Place place = take_marker(text);
    weft_result result = check_text(text);
    if (!verdict->cause) {
        assert_valid(text, &result);
        return;
    }
    const weft_diagnostic *error = result.diagnostics;
    while (error && error->severity != WEFT_ERROR)
        error = error->next;
    if (result.status != WEFT_INVALID || !error || error->line != place.line || error->column != place.column ||
        !strstr(error->text, verdict->cause))
        fail_msg("expected \"%s\" at %u:%u, got:\n%s\nin:\n%s", verdict->cause, place.line, place.column,
                 result.message, text);
}

void at_module_scope(void **state)
{
    const Verdicts *table = *state;
    for (size_t i = 0; i < table->count; i++)
        assert_verdict("", &table->cases[i], "");
}

void in_a_function(void **state)
{
    static const char before[] = "enable f16, subgroups;\n"
                                 "override o = 2;\n"
                                 "var<private> pv: i32;\n"
                                 "var<workgroup> at: atomic<u32>;\n"
                                 "@group(0) @binding(0) var t: texture_2d<f32>;\n"
                                 "@group(0) @binding(1) var s: sampler;\n"
                                 "@group(0) @binding(2) var<storage, read_write> sb: array<u32>;\n"
                                 "@group(0) @binding(3) var<storage, read_write> buf: buffer<64>;\n"
                                 "fn g() {}\n"
                                 "@compute @workgroup_size(1) fn main() {\n";
    const Verdicts *table = *state;
    for (size_t i = 0; i < table->count; i++)
        assert_verdict(before, &table->cases[i], "\n}");
}
