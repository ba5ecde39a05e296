#include "wsl/table.h"

#include <stdlib.h>

#include "support/cases.h"

enum { MOST_CALLS = 16 };

typedef struct Call {
    const char *argument, *result;
} Call;

weft_source wsl_source(const char *text)
{
    return (weft_source){.data = text, .size = strlen(text), .name = "test.wsl"};
}

weft_result wsl_call_text(const char *text, const char *function, const char *argument)
{
    weft_source source = wsl_source(text);
    weft_invocation invocation = {.function = function, .arguments = &argument, .argument_count = argument != NULL};
    return weft_call(test_context(), &source, &invocation);
}

Blob wsl_translated(const char *text, weft_target target)
{
    weft_source source = wsl_source(text);
    return keep_output(weft_translate(test_context(), &source, &target));
}

static size_t parse_calls(const char *text, Call *calls)
{
    size_t count = 0;
    for (const char *arrow; (arrow = strstr(text, "=> ")); text += strspn(text, "; ")) {
        size_t length = strcspn(arrow + 3, ";");
        assert_true(count < MOST_CALLS);
        calls[count++] = (Call){arrow == text ? NULL : formatted("%.*s", (int)(arrow - text), text),
                                formatted("%.*s", (int)length, arrow + 3)};
        text = arrow + 3 + length;
    }
    return count;
}

static bool holds(const Row *row)
{
    Call calls[MOST_CALLS];
    size_t count = parse_calls(row->expected, calls);
    for (size_t i = 0; i < count; i++) {
        weft_result result = wsl_call_text(row->program, "f", calls[i].argument);
        const char *got = result.status == WEFT_TRAP ? "trap\n" : result.data ? result.data : result.message;
        if (strcmp(got, formatted("%s\n", calls[i].result)) != 0) {
            print_error("%s\nexpected %s, got %s\n", row->program, calls[i].result, got);
            return false;
        }
    }
    weft_source source = wsl_source(row->program);
    weft_result result = weft_check(test_context(), &source);
    bool is_right = count || !strcmp(row->expected, "ok")
                        ? result.status == WEFT_OK
                        : result.status != WEFT_OK && result.diagnostics->line && result.diagnostics->column &&
                              strstr(result.diagnostics->text, row->expected);
    if (!is_right)
        print_error("%.400s\nexpected %s, got %s\n", row->program, row->expected,
                    result.status ? result.message : "ok\n");
    return is_right;
}

void check_rows(const Row *rows, size_t count)
{
    size_t failures = 0;
    for (size_t i = 0; i < count; i++)
        failures += !holds(&rows[i]);
    assert_int_equal(failures, 0);
}

/* Each call replaces its argument with its result. A trap leaves the rest, and the colour is then zeros. */
static void run_on_gpu(const Row *row)
{
    Call calls[MOST_CALLS];
    int32_t words[MOST_CALLS] = {0}, expected[MOST_CALLS] = {0};
    size_t count = parse_calls(row->expected, calls);
    bool has_trapped = false;
    for (size_t i = 0; i < count; i++) {
        has_trapped |= !strcmp(calls[i].result, "trap");
        words[i] = (int32_t)strtol(calls[i].argument, NULL, 10);
        expected[i] = has_trapped ? words[i] : (int32_t)strtol(calls[i].result, NULL, 10);
    }
    const char *text = formatted("%s\n"
                                 "vertex Point vs() { Point p; p.wsl_Position.w = 1; return p; }\n"
                                 "struct Point { float4 wsl_Position; }\n"
                                 "fragment float4 fs(device int[] io) {\n"
                                 "    for (uint i = 0; i < io.length; i++) io[i] = f(io[i]);\n"
                                 "    return float4(1, 1, 1, 1); }",
                                 row->program);
    Blob spirv = wsl_translated(text, (weft_target){.language = WEFT_SPIRV});
    float colour[4] = {-1, -1, -1, -1};
    draw_one_fragment(spirv.data, spirv.size, &(GpuBinding){.data = words, .size = count * sizeof *words}, 1, colour);
    for (size_t i = 0; i < count; i++)
        if (words[i] != expected[i] || colour[0] != (has_trapped ? 0.0F : 1.0F))
            fail_msg("%s\ncall %zu left %d, not %d, and the colour is %g", row->program, i, words[i], expected[i],
                     colour[0]);
    translate_text(wsl_translated(text, (weft_target){.language = WEFT_WGSL}).data, NULL);
}

void run_rows(const Row *rows, size_t count)
{
    check_rows(rows, count);
    for (size_t i = 0; i < count; i++)
        run_on_gpu(&rows[i]);
}
