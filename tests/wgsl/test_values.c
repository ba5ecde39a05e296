/* The values of constant expressions, worked out from the specification. */
#include <stdio.h>

#include "wgsl/verdict.h"

static const struct {
    const char *expression, *value;
} cases[] = {
    {"0x1.8p1", "3.0"},
    {"0x.8", "0.5"},
    {"0x1f", "31"},
    {"0x1p-1f", "0.5f"},
    {"1e-400", "0.0"},
    {".5e1h", "5h"},
    {"1--2", "3"},
    {"--2", "2"},
    {"2 + 3 * 4 - 5 % 3", "12"},
    {"-7 / 2", "-3"},
    {"-7 % 2", "-1"},
    {"-7.5 % 2", "-1.5"},
    {"7 / 2.0", "3.5"},
    {"2147483647 + 1", "2147483648"},
    {"2147483647i + 1", "i32(-2147483648)"},
    {"0u - 1", "4294967295u"},
    {"-i32(-2147483648)", "i32(-2147483648)"},
    {"abs(i32(-2147483648))", "i32(-2147483648)"},
    {"1 << 62", "4611686018427387904"},
    {"0 << 100", "0"},
    {"-8 >> 100", "-1"},
    {"-8i >> 1", "-4i"},
    {"0x80000000u >> 31", "1u"},
    {"~5", "-6"},
    {"~5u", "4294967290u"},
    {"16777217 - 16777216.0", "1.0"},
    {"16777217 - 16777216f", "0f"},
    {"2049h", "2048h"},
    {"i32(-3.9)", "-3i"},
    {"i32(1e20f)", "2147483520i"},
    {"i32(1e20)", "2147483647i"},
    {"u32(1e20f)", "4294967040u"},
    {"u32(-1f)", "0u"},
    {"u32(-1i)", "4294967295u"},
    {"i32(4294967295u)", "-1i"},
    {"f32(true)", "1f"},
    {"bool(-0.0)", "false"},
    {"bitcast<u32>(1.0)", "0x3f800000u"},
    {"bitcast<u32>(4294967295)", "4294967295u"},
    {"bitcast<u32>(-13)", "4294967283u"},
    {"bitcast<f32>(0x3f800000)", "1f"},
    {"bitcast<f16>(1.5)", "1.5h"},
    {"bitcast<u32>(vec2(1.0, -2.0))", "0xc0003c00u"},
    {"bitcast<vec2h>(0xc0003c00u)", "vec2h(1, -2)"},
    {"vec4(vec2(1, 2), 3, 4.5).wzx", "vec3(4.5, 3.0, 1.0)"},
    {"10 - vec2(1, 2)", "vec2(9, 8)"},
    {"vec2(1, 2) < vec2(2, 2)", "vec2(true, false)"},
    {"array(array(1, 2), array(3, 4))[1][0]", "3"},
    {"array<vec2u, 3>()[2]", "vec2u(0)"},
    {"mat2x3(1, 2, 3, 4, 5, 6) * vec2(1, 10)", "vec3(41.0, 52.0, 63.0)"},
    {"vec3(1, 10, 100) * mat2x3(1, 2, 3, 4, 5, 6)", "vec2(321.0, 654.0)"},
    {"(mat2x2(1, 2, 3, 4) * mat2x2(5, 6, 7, 8))[1]", "vec2(31.0, 46.0)"},
    {"transpose(mat2x3(1, 2, 3, 4, 5, 6))[2]", "vec2(3.0, 6.0)"},
    {"determinant(mat3x3(2, 0, 1, 1, 3, 2, 1, 1, 4))", "18.0"},
    {"select(vec2(1, 2), vec2(3, 4), vec2(true, false))", "vec2(3, 2)"},
    {"round(vec3(0.5, 1.5, -2.5))", "vec3(0.0, 2.0, -2.0)"},
    {"fract(-0.25)", "0.75"},
    {"sign(-5)", "-1"},
    {"step(1, 1)", "1.0"},
    {"smoothstep(2, 0, 0.5)", "0.84375"},
    {"mix(vec2(0, 10), vec2(4, 20), 0.25)", "vec2(1.0, 12.5)"},
    {"cross(vec3(1, 0, 0), vec3(0, 1, 0))", "vec3(0.0, 0.0, 1.0)"},
    {"dot(vec2(3, 4), vec2(5, 6))", "39"},
    {"length(vec2(3, 4))", "5.0"},
    {"reflect(vec2(1, -1), vec2(0, 1))", "vec2(1.0, 1.0)"},
    {"refract(vec2(1, 0), vec2(0, 1), 2)", "vec2(0.0)"},
    {"frexp(12.0).fract", "0.75"},
    {"frexp(12f).exp", "4i"},
    {"modf(-2.5).whole", "-2.0"},
    {"modf(vec2(-2.5, 0.25)).fract", "vec2(-0.5, 0.25)"},
    {"ldexp(1.5, 200)", "0x1.8p200"},
    {"quantizeToF16(2048.5f)", "2048f"},
    {"countLeadingZeros(1)", "31i"},
    {"countTrailingZeros(0u)", "32u"},
    {"firstLeadingBit(vec3(0, -1, -8))", "vec3i(-1, -1, 2)"},
    {"firstTrailingBit(0u)", "4294967295u"},
    {"reverseBits(1u)", "0x80000000u"},
    {"extractBits(0xf0, 4, 4)", "-1i"},
    {"extractBits(0xf0u, 4, 4)", "15u"},
    {"insertBits(0u, 0xffu, 28, 4)", "0xf0000000u"},
    {"pack4x8snorm(vec4(1, -1, 0, 2))", "0x7f00817fu"},
    {"pack4x8unorm(vec4(1, 0.5, 0, -1))", "0x000080ffu"},
    {"pack4xI8Clamp(vec4(200, -200, 1, -1))", "0xff01807fu"},
    {"unpack4xI8(0xff01807fu)", "vec4i(127, -128, 1, -1)"},
    {"unpack2x16snorm(0x7fff8000u)", "vec2f(-1, 1)"},
    {"dot4I8Packed(0xff01u, 0x0203u)", "1i"},
};

static void assert_comparison(const char *expression, const char *comparison, const char *value, const char *cause)
{
    char text[256];
    (void)snprintf(text, sizeof text, "all((%s) %s (%s));", expression, comparison, value);
    assert_verdict(cause ? "enable f16; const_assert $" : "enable f16; const_assert ", &(Verdict){text, cause}, "");
}

/* Each is also asserted to differ, which shows that the assertion was evaluated. */
static void constant_values(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_comparison(cases[i].expression, "==", cases[i].value, VALID);
        assert_comparison(cases[i].expression, "!=", cases[i].value, "this assertion is false");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(constant_values)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
