/* The limits that a host sets. */
#include "support/check.h"
#include "support/shell.h"

static const char shader[] = "@group(0) @binding(0) var<storage, read_write> b: array<array<u32, 40>, 3>;"
                             "override o = 1u;"
                             "@compute @workgroup_size(1) fn main() {"
                             "  var a: array<u32, 20>;"
                             "  if b[0][0] > 1 { if b[0][1] > 2 { if b[0][2] > 3 { b[1][1] = a[b[2][2]] + o; } } }"
                             "}";

static weft_result translate_within(weft_context *context, weft_limits limits, const char *text)
{
    assert_int_equal(weft_set_limits(context, &limits), WEFT_OK);
    return weft_translate(context, &(weft_source){.data = text, .size = strlen(text)}, NULL);
}

static void each_limit_refuses_and_the_context_goes_on(void **state)
{
    (void)state;
    static const struct {
        weft_limits limits;
        const char *cause;
    } rows[] = {{{.memory = 1000}, "more than 1000 bytes of memory"},
                {{.output_size = 100}, "output is larger than 100 bytes"},
                {{.value_size = 79}, "is 79"},
                {{.source_size = 50}, "source is larger than 50 bytes"},
                {{.type_size = 479}, "479"},
                {{.nesting = 3}, "more than 3 deep"}};
    for (uint32_t i = 0; i < COUNT_OF(rows); i++) {
        weft_context *context = weft_create(NULL);
        weft_result refused = translate_within(context, rows[i].limits, shader);
        assert_int_equal(refused.status, WEFT_LIMIT);
        assert_contains(refused.message, rows[i].cause);
        assert_int_equal(
            translate_within(context, (weft_limits){.value_size = 80, .type_size = 480, .memory = 2 << 20}, shader)
                .status,
            WEFT_OK);
        weft_destroy(context);
    }
}

static void growth_and_values_can_be_raised_or_lowered(void **state)
{
    (void)state;
    const char *large = "var<private> a: array<u32, 5000000>; @compute @workgroup_size(1) fn main() { a[1] = 2; }";
    weft_context *context = weft_create(NULL);
    assert_int_equal(translate_within(context, (weft_limits){0}, large).status, WEFT_LIMIT);
    assert_int_equal(translate_within(context, (weft_limits){.value_size = 20000000}, large).status, WEFT_OK);
    /* Copying this to a buffer takes an instruction for each of its 4,096 words. */
    const char *wide = "struct S0 { a: u32 }";
    for (int i = 1; i <= 6; i++)
        wide = formatted("%s struct S%d { a: S%d, b: S%d, c: S%d, d: S%d }", wide, i, i - 1, i - 1, i - 1, i - 1);
    wide = formatted("%s @group(0) @binding(0) var<storage, read_write> b: S6; var<private> p: S6;"
                     "@compute @workgroup_size(1) fn main() { b = p; }",
                     wide);
    assert_int_equal(translate_within(context, (weft_limits){0}, wide).status, WEFT_OK);
    assert_int_equal(translate_within(context, (weft_limits){.growth = 1}, wide).status, WEFT_LIMIT);
    weft_destroy(context);
}

static void what_cannot_be_had_changes_nothing(void **state)
{
    (void)state;
    weft_context *context = weft_create(NULL);
    assert_int_equal(weft_set_limits(context, &(weft_limits){.output_size = 100}), WEFT_OK);
    assert_int_equal(weft_set_limits(context, &(weft_limits){.nesting = 5000}), WEFT_BAD_OPTION);
    assert_int_equal(weft_set_limits(context, &(weft_limits){.source_size = 1 << 30}), WEFT_BAD_OPTION);
    weft_source source = {.data = shader, .size = sizeof shader - 1};
    assert_int_equal(weft_translate(context, &source, NULL).status, WEFT_LIMIT);
    assert_int_equal(weft_set_limits(context, NULL), WEFT_OK);
    assert_int_equal(weft_translate(context, &source, NULL).status, WEFT_OK);
    weft_destroy(context);
}

static void the_command_takes_them(void **state)
{
    (void)state;
    save_text("a.wgsl", shader);
    assert_int_equal(shell("weft a.wgsl -o a.spv --limit nesting=9 --limit memory=5000000000").status, 0);
    Outcome refused = shell("weft a.wgsl -o a.spv --limit nesting=3");
    assert_int_equal(refused.status, 1);
    assert_contains(refused.err.data, "more than 3 deep");
    assert_int_equal(shell("weft a.wgsl -o a.spv --limit nesting=5000").status, 2);
    assert_int_equal(shell("weft a.wgsl -o a.spv --limit speed=1").status, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_limit_refuses_and_the_context_goes_on),
        cmocka_unit_test(growth_and_values_can_be_raised_or_lowered),
        cmocka_unit_test(what_cannot_be_had_changes_nothing),
        test_in_folder(the_command_takes_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
