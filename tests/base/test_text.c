/* UTF-8, scanning, suggestions, and how a message shows its place. */
#include <limits.h>
#include <locale.h>
#include <wchar.h>

#include "base/limits.h"
#include "base/scan.h"
#include "support/check.h"
#include "support/scratch.h"

static void every_code_point_decodes(void **state)
{
    (void)state;
    assert_non_null(setlocale(LC_CTYPE, "C.UTF-8"));
    for (uint32_t value = 0; value <= 0x10ffff; value = value == 0xd7ff ? 0xe000 : value + 1) {
        char bytes[MB_LEN_MAX];
        size_t length = wcrtomb(bytes, (wchar_t)value, NULL);
        CodePoint point = utf8_decode(bytes, bytes + length);
        assert_true(point.value == value && point.length == length);
        assert_true(length == 1 || utf8_decode(bytes, bytes + length - 1).value == INVALID_CODE_POINT);
    }
}

static void malformed_bytes_are_taken_one_at_a_time(void **state)
{
    (void)state;
    static const char *const cases[] = {"\x80\x80",     "\xc0\x80",         "\xc1\xbf",         "\xc3(",
                                        "\xe0\x9f\xbf", "\xed\xa0\x80",     "\xed\xbf\xbf",     "\xe2\x82(",
                                        "\xff\xfe",     "\xf0\x8f\xbf\xbf", "\xf4\x90\x80\x80", "\xf8\x88\x80\x80\x80"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CodePoint point = utf8_decode(cases[i], cases[i] + strlen(cases[i]));
        assert_true(point.value == INVALID_CODE_POINT && point.length == 1);
    }
}

static void identifier_characters_are_unicodes(void **state)
{
    (void)state;
    static const uint32_t letters[] = {'A', 'z', 0xe9, 0x394, 0x4e2d, 0x10400}, marks[] = {'0', '_', 0xb7, 0x301},
                          others[] = {0, '$', '@', 0xd7, 0x2028, 0x1f600, 0x10ffff};
    for (size_t i = 0; i < COUNT_OF(letters); i++)
        assert_true(is_xid_start(letters[i]) && is_xid_continue(letters[i]));
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        assert_true(!is_xid_start(marks[i]) && is_xid_continue(marks[i]));
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_true(!is_xid_start(others[i]) && !is_xid_continue(others[i]));
}

static void a_run_stops_at_the_right_byte(void **state)
{
    (void)state;
    for (int byte = 0; byte < 256; byte++)
        for (size_t length = 0; length < 35; length++) {
            char text[40 + SOURCE_PADDING] = {0};
            memset(text, 'a', length);
            text[length] = (char)byte;
            assert_int_equal(skip_ascii_word(text) - text,
                             strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"));
            assert_int_equal(skip_printable_ascii(text) - text, length + (byte >= ' ' && byte < 128));
            memset(text, ' ', length);
            assert_int_equal(skip_spaces(text) - text, strspn(text, " "));
        }
}

static const char *suggested(const char *word)
{
    static const char *const candidates[] = {"lengths", "length", "normalize", "x"};
    Suggestion suggestion = {.word = word, .length = strlen(word)};
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        suggestion_offer(&suggestion, candidates[i], strlen(candidates[i]));
    return suggestion_text(scratch_job(), &suggestion);
}

static void only_a_near_word_is_suggested(void **state)
{
    (void)state;
    assert_string_equal(suggested("lenght"), "; did you mean 'length'?");
    assert_string_equal(suggested("normalise"), "; did you mean 'normalize'?");
    assert_string_equal(suggested("y"), "");
    assert_string_equal(suggested("width"), "");
    assert_string_equal(suggested(repeated("length", 100)), "");
}

static void a_message_points_at_its_place(void **state)
{
    (void)state;
    const weft_diagnostic *error = check_text("// one\r\n// two\r// three\n\tconst é = ?;\r\n").diagnostics;
    assert_true(error->line == 4 && error->column == 12);
    assert_string_equal(error->excerpt, "\tconst é = ?;\n\t          ^\n");
    error = check_text(formatted("%s?%s", repeated(" ", 5000), repeated(" ", 5000))).diagnostics;
    assert_int_equal(error->column, 5001);
    assert_string_equal(error->excerpt, formatted("...%61s%63s\n%64s\n", "?", "...", "^"));
}

static void a_message_has_nothing_that_a_terminal_obeys(void **state)
{
    (void)state;
    assert_string_equal(check_text("? // \033[2J \xc2\x9b \xff").diagnostics->excerpt, "? // ?[2J ? ?\n^\n");
    assert_string_equal(job_printable(scratch_job(), repeated("é", 500), 1000), formatted("%s...", repeated("é", 120)));
}

static void warnings_are_limited(void **state)
{
    (void)state;
    weft_result result = check_text(repeated("diagnostic(off, no_such_rule);\n", 100));
    size_t count = 0;
    for (const weft_diagnostic *warning = result.diagnostics; warning; warning = warning->next)
        count += warning->severity == WEFT_WARNING;
    assert_int_equal(result.status, WEFT_OK);
    assert_int_equal(count, LIMIT_WARNINGS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_code_point_decodes),
        cmocka_unit_test(malformed_bytes_are_taken_one_at_a_time),
        cmocka_unit_test(identifier_characters_are_unicodes),
        cmocka_unit_test(a_run_stops_at_the_right_byte),
        cmocka_unit_test(only_a_near_word_is_suggested),
        cmocka_unit_test(a_message_points_at_its_place),
        cmocka_unit_test(a_message_has_nothing_that_a_terminal_obeys),
        cmocka_unit_test(warnings_are_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
