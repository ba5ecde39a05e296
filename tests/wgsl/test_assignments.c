/* Compound, phony and swizzle assignments. */
#include "wgsl/verdict.h"

static const Verdict bodies[] = {
    {"var a = 1.0; a /= 0;", VALID},
    {"var a = vec2(1); a += 1;", VALID},
    {"var a = vec2f(); a *= mat2x2f();", VALID},
    {"var a = mat2x2f(); a *= 2; a += a; a *= a;", VALID},
    {"var a = true; a &= false; a |= a;", VALID},
    {"_ = t; _ = s; _ = &sb; _ = &pv;", VALID},
    {"_ = 5000000000;", VALID},
    {"_ = 1e100;", VALID},
    {"_ = array(1, 5000000000);", VALID},
    {"_ = &at;", VALID},
    {"var v: vec4f; v.xy = vec2(1); v.zyx.xy = vec2(2); v.wzyx = v; v.xy *= 2; v.yx[pv] = 1; (v.xy).y = 1;", VALID},
    {"var v: vec4f; v.xx.x = 1;", VALID},
    {"var v: vec4f; v.xx[0] = 1;", VALID},
    {"var v: vec4f; v.xx[pv] = 1;", VALID},
    {"var v: vec4f; v.xxy.yz = vec2(1);", VALID},
    {"var v: vec4f; let p = &v; p.xy = p.zw; (*p).rg += vec2(1); p[0] = 1;", VALID},
    {"var v: mat2x2f; let p = &v[0]; p.x = 1;", VALID},
    {"var a = 1; a /= $0;", "integer division by zero"},
    {"var a = vec2(1); a %= $vec2(1,0);", "integer division by zero"},
    {"var a = 1; a <<= $32;", "cannot shift a 32-bit value by 32"},
    {"var a = 1; a $<<= 1i;", "there is no operator '<<' for 'i32' and 'i32'"},
    {"var a = vec2(1); a $<<= 1;", "there is no operator '<<' for 'vec2<i32>' and 'abstract-int'"},
    {"var a = 1; a $+= vec2(1);", "the assigned value must be 'i32', not 'vec2<i32>'"},
    {"var a = mat2x2f(); a $*= vec2f();", "the assigned value must be 'mat2x2<f32>', not 'vec2<f32>'"},
    {"var a = true; a $^= false;", "there is no operator '^' for 'bool' and 'bool'"},
    {"var a = 1.0; a$++;", "'++' needs i32 or u32, not 'f32'"},
    {"var a = vec2(1); a$++;", "'++' needs i32 or u32, not 'vec2<i32>'"},
    {"_ $+= 1;", "expected '=', found '+='"},
    {"_ = $g();", "this call returns no value"},
    {"_ = $g;", "expected a value, but 'g' is a function"},
    {"_ = $sb;", "'array<u32>' cannot be used as a value; '&' gives a pointer to it"},
    {"_ = $&t;", "a texture or sampler has no address"},
    {"_ = $at;", "'atomic<u32>' cannot be used as a value; '&' gives a pointer to it,"},
    {"($_) = 1;", "expected an expression, found '_'"},
    {"var v: vec4f; $v.xx = vec2(1);", "cannot assign to a swizzle that repeats a component"},
    {"var v: vec4f; $v.xy.xx = vec2(1);", "cannot assign to a swizzle that repeats a component"},
    {"var v: vec4f; v.xy = $1;", "the assigned value must be 'vec2<f32>', not 'abstract-int'"},
    {"var v: vec4f; let p = $&v.xy;", "a vector's component has no address"},
    {"var v: vec4f; let p = $&v.xy.x;", "a vector's component has no address"},
    {"var v: vec4f; v.xy.$z = 1;", "'vec2<f32>' has no component or swizzle 'z'"},
    {"var v: vec4f; v.$xg = vec2(1);", "a swizzle cannot mix xyzw with rgba"},
    {"var v: vec4f; let a = v.$xyzwx;", "'vec4<f32>' has no component or swizzle 'xyzwx'"},
    {"let v = vec4f(); $v.xy = vec2(1);", "cannot assign to this: it is a value, and only a 'var' can change"},
    {"var v: vec4f; let p = $&v[0];", "a vector's component has no address"},
};

int main(void)
{
    const struct CMUnitTest tests[] = {VERDICT_TEST(in_a_function, bodies)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
