/* What is an error only once overrides have their values. */
#include <stdio.h>
#include <string.h>

#include "wgsl/verdict.h"

typedef struct Case {
    const char *body;
    double value;      /* Of the override `o`. */
    const char *cause; /* A part of the error, or VALID. */
} Case;

static const Case cases[] = {
    {"n /= o;", 1, VALID},
    {"n /= o;", 0, "integer division by zero"},
    {"n <<= u32(o);", 32, "cannot shift a 32-bit value by 32"},
    {"n = vec2(n)[o];", 2, "index 2 is out of bounds"},
    {"n = i32(sqrt(f32(o)));", -1, "infinite or not a number"},
    {"sized[1] = 1;", 2, VALID},
    {"sized[2] = 1;", 2, "index 2 is out of bounds"},
    {"sized[n] = 1;", 0, "must be positive"},
    {"", 1 << 30, "a workgroup has too many invocations"},
    {"if o != 0 && 8 / o == 1 { n++; }", 0, VALID},
    {"if o != 0 && n / o == 1 { n++; }", 0, VALID},
    {"if o == 0 || n == 8 / o { n++; }", 0, VALID},
    {"if false && n == 8 / o { n++; }", 0, VALID},
    {"if n != 0 && n == 8 / o { n++; }", 0, "integer division by zero"},
    {"if guarded { n++; }", 0, VALID},
    {"if unguarded { n++; }", 0, "integer division by zero"},
};

static void values_are_checked(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[512];
        (void)snprintf(text, sizeof text,
                       "override o: i32;\n"
                       "override guarded = o != 0 && 8 / o == 1;\n"
                       "override unguarded = o == 0 && 8 / o == 1;\n"
                       "var<private> n: i32;\n"
                       "var<workgroup> sized: array<i32, o>;\n"
                       "@compute @workgroup_size(max(o, 1), 4) fn main() { %s }",
                       cases[i].body);
        weft_target target = {.overrides = &(weft_override){"o", cases[i].value}, .override_count = 1};
        weft_result result =
            weft_translate(test_context(), &(weft_source){.data = text, .size = strlen(text)}, &target);
        if (result.status != (cases[i].cause ? WEFT_INVALID : WEFT_OK))
            fail_msg("%s: %s\nin: %s", weft_status_name(result.status), result.message, cases[i].body);
        if (cases[i].cause)
            assert_contains(result.message, cases[i].cause);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(values_are_checked)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
