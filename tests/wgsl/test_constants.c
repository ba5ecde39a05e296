/* What a constant expression may not compute, and what a short circuit leaves unevaluated. */
#include "wgsl/verdict.h"

static const Verdict bodies[] = {
    {"const_assert(true); const_assert 1 < 2;", VALID},
    {"const a = false && 1/0 == 1;", VALID},
    {"const a = true || array(1)[2] == 1;", VALID},
    {"const a = true || i32(5000000000) == 1;", VALID},
    {"const a = true || 1i == 5000000000;", VALID},
    {"const a = true || sqrt(-1) == 1;", VALID},
    {"const a = true || (false || 1i<<40 == 1);", VALID},
    {"const a = true || clamp(1,3,2) == 1;", VALID},
    {"const a = true || vec2(1)[2] == 1;", VALID},
    {"const a = true || vec2(1)[-1] == 1;", VALID},
    {"const a = (true || 1/0 == 1) || 1/0 == 1;", VALID},
    {"let a = true || pv/0 == 1;", VALID},
    {"let a = true || pv == 1/0;", VALID},
    {"var v: array<i32,2>; let a = true || v[2] == 1;", VALID},
    {"var v: vec2i; let a = true || v[-2] == 1;", VALID},
    {"var v: vec2i; let w = v; let a = true || w[2] == 1;", VALID},
    {"var v: vec3i; let a = true || v.xy[2] == 1;", VALID},
    {"let a = true || o/0 == 1;", VALID},
    {"let z = 0; let a = 1/z; let b = 1.0/f32(z); var v: vec2f; let i = 5; v[i] = v.xy[i]; "
     "sb[0] = u32(a) + u32(b) + u32(array(1,2)[i]) + (1u << u32(i*10));",
     VALID},
    {"const_assert $o > 1;", "an assertion must be a constant expression"},
    {"const_assert $vec2(true);", "an assertion must be 'bool', not 'vec2<bool>'"},
    {"const_assert $true || o > 1;", "an assertion must be a constant expression"},
    {"const a = false && 1 $== true;", "there is no operator '==' for 'abstract-int' and 'bool'"},
    {"const a = true || array<i32,1/$0>()[0] == 1;", "integer division by zero"},
    {"const a = true || array<i32,$-1>()[0] == 1;", "an array's count must be positive"},
    {"const a = true || vec2(1).$z == 1;", "'vec2<abstract-int>' has no component or swizzle 'z'"},
    {"const a = true | (1/$0 == 1);", "integer division by zero"},
    {"let a = true || textureSampleLevel(t, s, vec2f(), 0, $vec2(9)).x == 1;",
     "the offset must be from -8 to 7, not 9"},
    {"let a = o > 1 || 1/$0 == 1;", "integer division by zero"},
    {"let a = pv > 1 || 1/$0 == 1;", "integer division by zero"},
};

static const Verdict modules[] = {
    {"const a = 9223372036854775807 $+ 1;", "this constant expression overflows"},
    {"const a = 1 $<< 63;", "this constant expression overflows"},
    {"const a = 1i $<< 31;", "this constant expression overflows"},
    {"const a = 2u $<< 31;", "this constant expression overflows"},
    {"const a = i32(-2147483648) $/ -1;", "this constant expression overflows"},
    {"const a = 1.0 $/ 0.0;", "this constant expression is infinite or not a number"},
    {"const a = 3e38f $* 2;", "this constant expression is infinite or not a number"},
    {"const a = $sqrt(-1);", "this constant expression is infinite or not a number"},
    {"const a = $normalize(vec2f());", "as 'vec2<f32>', the result of this constant expression is infinite or"},
    {"const a = $pow(-1.0, 2.0);", "this constant expression is not defined for these operands"},
    {"const a = u32($-1);", "-1 does not fit in u32"},
    {"const a = $quantizeToF16(70000f);", "this constant expression is infinite or not a number"},
    {"const a = $pack2x16float(vec2f(70000));", "this constant expression is infinite or not a number"},
    {"const a = $bitcast<f32>(0x7f800000u);", "this constant expression is infinite or not a number"},
    {"const a = array(1, 2)[$2];", "index 2 is out of bounds: the last is 1"},
};

int main(void)
{
    const struct CMUnitTest tests[] = {VERDICT_TEST(in_a_function, bodies), VERDICT_TEST(at_module_scope, modules)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
