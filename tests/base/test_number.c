/* Reading and printing numbers, against the C library's own conversions. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "support/check.h"
#include "support/scratch.h"

static const char *printed(double value, uint32_t width)
{
    static Text text;
    text.arena = scratch_arena();
    text.size = 0;
    text_float(&text, value, width);
    return text_finish(&text);
}

static bool reads_back(const char *text, double value, uint32_t width)
{
    double back = strtod(text, NULL);
    return fabs(back) <= float_max(width) && float_round(back, width) == value;
}

static int significant_digits(const char *text)
{
    int digits = 0, zeros = 0;
    for (text += strspn(text, "-0."); *text && *text != 'e'; text++) {
        digits += *text != '.';
        zeros = *text == '0' ? zeros + 1 : *text == '.' ? zeros : 0;
    }
    return digits - zeros;
}

static void check_shortest(uint64_t bits, uint32_t width)
{
    double value = float_from_bits(bits, width);
    if (!isfinite(value))
        return;
    const char *text = printed(value, width);
    if (!reads_back(text, value, width) || (width == 32 && strtof(text, NULL) != (float)value))
        fail_msg("%a is printed as %s", value, text);
    assert_int_equal(float_to_bits(scan_numeral(text + (*text == '-')).real, width), bits & low_bits(width - 1));
    int digits = significant_digits(text);
    char shorter[48];
    snprintf(shorter, sizeof shorter, "%.*e", digits - 2, value);
    if (digits > 1 && reads_back(shorter, value, width))
        fail_msg("%s is shorter than %s", shorter, text);
}

static void floats_print_short_and_read_back(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (uint64_t bits = 0; bits <= UINT16_MAX; bits++)
        check_shortest(bits, 16);
    for (int i = 0; i < 10000; i++) {
        check_shortest(next_random(&seed) >> 32, 32);
        check_shortest(next_random(&seed), 64);
    }
    /* A power of two has a nearer neighbour below than above. */
    for (uint64_t exponent = 1; exponent < 2048; exponent++)
        for (uint64_t below = 0; below < 2; below++) {
            check_shortest((exponent << 52) - below, 64);
            check_shortest(((exponent % 255 + 1) << 23) - below, 32);
        }
}

static void floats_are_spelt_as_floats(void **state)
{
    (void)state;
    static const struct {
        double value;
        uint32_t width;
        const char *text;
    } cases[] = {
        {0, 32, "0.0"},
        {-0.0, 32, "-0.0"},
        {1, 32, "1.0"},
        {-0.25, 32, "-0.25"},
        {0.1f, 32, "0.1"},
        {0.1f, 64, "0.10000000149011612"},
        {1200, 32, "1200.0"},
        {1e-9f, 32, "1e-9"},
        {1.5e20f, 32, "1.5e20"},
        {0.00025f, 32, "0.00025"},
        {65504, 16, "65500.0"},
        {0x1p-24, 16, "6e-8"},
        {0x1p-1074, 64, "5e-324"},
        {FLT_MAX, 32, "3.402823466e38"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(printed(cases[i].value, cases[i].width), cases[i].text);
}

static void halves_round_to_nearest_even(void **state)
{
    (void)state;
    assert_true(float_from_bits(0x3c00, 16) == 1 && float_from_bits(0xc000, 16) == -2);
    assert_true(float_from_bits(1, 16) == 0x1p-24 && float_from_bits(0x7bff, 16) == 65504);
    for (uint64_t bits = 0; bits < 0x7bff; bits++) {
        double low = float_from_bits(bits, 16), middle = (low + float_from_bits(bits + 1, 16)) / 2;
        assert_int_equal(float_to_bits(low, 16), bits);
        assert_int_equal(float_to_bits(nextafter(middle, 0), 16), bits);
        assert_int_equal(float_to_bits(middle, 16), bits + bits % 2);
        assert_int_equal(float_to_bits(-nextafter(middle, INFINITY), 16), 0x8001 + bits);
    }
    assert_int_equal(float_to_bits(nextafter(65520, 0), 16), 0x7bff);
    assert_int_equal(float_to_bits(65520, 16), 0x7c00);
    assert_true(isnan(float_from_bits(float_to_bits(NAN, 16), 16)));
}

static void check_scan(const char *text)
{
    char *end;
    double expected = strtod(text, &end);
    Numeral numeral = scan_numeral(text);
    if (numeral.real != expected || numeral.end != end)
        fail_msg("%s is read as %a, not %a", text, numeral.real, expected);
}

static void numerals_round_correctly(void **state)
{
    (void)state;
    static const char *const cases[] = {"0",
                                        ".5",
                                        "5.",
                                        "1e",
                                        "1e+",
                                        "1.5e-3x",
                                        "0x",
                                        "0x1f",
                                        "0x.8p1",
                                        "0X1.8P+3",
                                        "1e400",
                                        "1e-400",
                                        "1e99999999999",
                                        "0x1p-1074",
                                        "0x1p99999999999",
                                        "0.000000000000000000000000000000000000001",
                                        "0x1.00000000000008000001p0",
                                        "9007199254740993",
                                        "123456789012345678901234567890",
                                        "2.2250738585072011e-308"};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_scan(cases[i]);
    uint64_t seed = 2;
    for (int i = 0; i < 20000; i++) {
        char text[64];
        double value = fabs(float_from_bits(next_random(&seed) % 0x7ff0000000000000u, 64));
        snprintf(text, sizeof text, "%.*e", (int)(next_random(&seed) % 30), i % 2 ? value : fmod(value, 1000));
        check_scan(text);
    }
}

static void numerals_say_what_they_are(void **state)
{
    (void)state;
    Numeral most = scan_numeral("18446744073709551615u");
    assert_true(most.integer == UINT64_MAX && !most.overflows && *most.end == 'u');
    assert_true(scan_numeral("18446744073709551616").overflows);
    assert_true(scan_numeral("0x10000000000000000").overflows);
    assert_true(scan_numeral("1.").has_point && !scan_numeral("1.").has_exponent);
    assert_true(scan_numeral("0x1e3").integer == 0x1e3 && !scan_numeral("0x1e3").has_exponent);
    assert_true(scan_numeral("0x1.0000000000001p0").is_exact);
    assert_false(scan_numeral("0x1.00000000000008p0").is_exact);
}

static void integers_print_whole(void **state)
{
    (void)state;
    Text text = {.arena = scratch_arena()};
    text_signed(&text, INT64_MIN);
    text_char(&text, ' ');
    text_unsigned(&text, UINT64_MAX);
    text_char(&text, ' ');
    text_signed(&text, sign_extend(0x180, 8));
    assert_string_equal(text_finish(&text), "-9223372036854775808 18446744073709551615 -128");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(floats_print_short_and_read_back), cmocka_unit_test(floats_are_spelt_as_floats),
        cmocka_unit_test(halves_round_to_nearest_even),     cmocka_unit_test(numerals_round_correctly),
        cmocka_unit_test(numerals_say_what_they_are),       cmocka_unit_test(integers_print_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
