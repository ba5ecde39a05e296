/* Abstract types, and when they become concrete. */
#include "wgsl/verdict.h"

static const Verdict bodies[] = {
    {"const a = frexp(1.5); let b = a; var c = frexp(1.5f); c = a; var d = frexp(1h); d = a; "
     "const_assert a.exp == 1; let e = array(a, c)[pv];",
     VALID},
    {"const a = modf(vec2(1.5)); var c = modf(vec2(1.5f)); c = a; let z = array(a,a)[pv].whole;", VALID},
    {"const a = array(array(1,2),array(1.0,2)); let b: array<array<f16,2>,2> = a; let c = a[pv][pv];", VALID},
    {"let a: u32 = array(1,2)[1i];", VALID},
    {"let a: u32 = select(1,2,true);", VALID},
    {"let a: u32 = 1 << 2u;", VALID},
    {"let a: f32 = 1 << 2u;", VALID},
    {"let a: f16 = ldexp(1.0, 2);", VALID},
    {"let a: f16 = exp(1.0) + log2(3) + pow(2.0, 0.5) + sin(1.0) + atan2(1.0, 2.0) + radians(1.0);", VALID},
    {"var c = modf(1.5f); c = $frexp(1.5);", "the assigned value must be '__modf_result_f32', not"},
    {"var c: $__modf_result_f32;", "an identifier must not start with two underscores"},
    {"const a = array(1,2); let b: array<u32,3> = $a;",
     "the initializer must be 'array<u32, 3>', not 'array<abstract-int, 2>'"},
    {"let a = array(1, 1u, $1i);", "this value must be 'u32', not 'i32'"},
    {"let a = $array();", "there is no form of 'array' that takes ()"},
    {"let a = $array<i32>(1);", "'array<i32>' is not constructible"},
    {"let a = $array<i32,o>();", "'array<i32, o>' is not constructible"},
    {"let a = $array<i32,2>(1);", "'array<i32, 2>' takes 2 values, not 1"},
    {"let a = $atomic<i32>();", "'atomic<i32>' is not constructible"},
    {"let a = $sampler();", "'sampler' is not constructible"},
    {"let a = $ptr<function,i32>();", "'ptr<function, i32, read_write>' is not constructible"},
    {"let a: u32 = $array(1,2)[pv];", "the initializer must be 'u32', not 'i32'"},
    {"let a: u32 = $array(1,2)[o];", "the initializer must be 'u32', not 'i32'"},
    {"let a: u32 = $select(1,2,pv>1);", "the initializer must be 'u32', not 'i32'"},
    {"let a: u32 = $1 << u32(pv);", "the initializer must be 'u32', not 'i32'"},
    {"let a: f16 = $ldexp(1.0, 2i);", "the initializer must be 'f16', not 'f32'"},
    {"let a: f16 = $ldexp(1.0, pv);", "the initializer must be 'f16', not 'f32'"},
    {"let a = ldexp(1f, $5000000000);", "5000000000 does not fit in i32"},
};

int main(void)
{
    const struct CMUnitTest tests[] = {VERDICT_TEST(in_a_function, bodies)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
