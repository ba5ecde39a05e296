/* A host's locale changes nothing, though the C library then reads and writes 0.5 as "0,5". */
#include <locale.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/samples.h"

/* Few machines have such a locale installed, and a whole one takes seconds to compile. */
static void make_comma_locale(void)
{
    char folder[4096];
    save_text("numbers", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
    shell("localedef --force -i ./numbers ./comma"); /* It warns of the other categories. */
    assert_non_null(getcwd(folder, sizeof folder));
    assert_int_equal(setenv("LOCPATH", folder, 1), 0);
}

static uint64_t digest_in(const char *locale, const weft_source *source, const weft_target *target)
{
    assert_non_null(setlocale(LC_NUMERIC, locale));
    assert_string_equal(formatted("%.1f", 0.5), strcmp(locale, "C") ? "0,5" : "0.5");
    return digest(weft_translate(test_context(), source, target));
}

static void a_decimal_comma_changes_no_output_or_message(void **state)
{
    (void)state;
    /* Numbers that are too long for a fast path, and numbers that a message quotes. */
    static const char *const texts[] = {
        "@fragment fn f() -> @location(0) vec4f { return vec4(0.12345678901234567890123, 1.5e-40, 0x1.8p3, 3.4e38); }",
        "const a: f32 = 1.5e300;", "const a = sqrt(-1.5);", "const a = clamp(1.5, 2.5, 0.5);",
        "override gain: u32; @compute @workgroup_size(gain) fn f() { }"};
    static const weft_override gain = {"gain", -2.5};
    Sources sources = sample_sources();
    Targets targets = every_target();
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *array_add(scratch_arena(), &sources) = text_source(texts[i], WEFT_WGSL);
    *array_add(scratch_arena(), &targets) = (weft_target){.overrides = &gain, .override_count = 1};
    make_comma_locale();
    array_for (const weft_source, source, &sources)
        array_for (const weft_target, target, &targets)
            if (digest_in("C", source, target) != digest_in("comma", source, target))
                fail_msg("source %td differs as %s: %s", source - sources.items, weft_language_name(target->language),
                         weft_translate(test_context(), source, target).message);
    assert_non_null(setlocale(LC_NUMERIC, "C"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {test_in_folder(a_decimal_comma_changes_no_output_or_message)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
