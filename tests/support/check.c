#include "support/check.h"

#include <stdio.h>
#include <string.h>

weft_context *test_context(void)
{
    static weft_context *context;
    if (!context)
        context = weft_create(NULL);
    return context;
}

weft_result check_text(const char *text)
{
    return weft_check(test_context(), &(weft_source){.data = text, .size = strlen(text), .name = "test"});
}

weft_result translate_text(const char *text, const weft_target *target)
{
    weft_source source = {.data = text, .size = strlen(text), .name = "test"};
    weft_result result = weft_translate(test_context(), &source, target);
    if (result.status != WEFT_OK)
        fail_msg("%s\nin:\n%s", result.message, text);
    return result;
}

void assert_contains(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("expected \"%s\" in:\n%s", part, text);
}

void assert_refused(const char *text, weft_status status, const char *part)
{
    weft_result result = check_text(text);
    if (result.status != status)
        fail_msg("expected %s, got %s: %s\nfor:\n%.2000s", weft_status_name(status), weft_status_name(result.status),
                 result.message, text);
    assert_contains(result.message, part);
}

int run_tool(CMUnitTestFunction test, char **arguments, const char *usage)
{
    if (!arguments[1]) {
        fprintf(stderr, "usage: %s\n", usage);
        return 2;
    }
    const struct CMUnitTest tests[] = {{arguments[0], test, NULL, NULL, arguments + 1}};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
