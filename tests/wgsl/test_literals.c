/* Numbers, identifiers and comments. */
#include "wgsl/verdict.h"

static const Verdict bodies[] = {
    {"let a = 0x.8;", VALID},
    {"let a = 0x1.;", VALID},
    {"let a = 0x1.f;", VALID},
    {"let a = 0X1P-1f;", VALID},
    {"let a = 00.0;", VALID},
    {"let a = 0f;", VALID},
    {"let a = 01e1;", VALID},
    {"let a = 01e1f;", VALID},
    {"let a = 1.e1f;", VALID},
    {"let a = .1e-1h;", VALID},
    {"let a = 1e-50f;", VALID},
    {"let a = 1e-400;", VALID},
    {"let a = 0e999999999999999999999;", VALID},
    {"let a = 0x0p999999999999999999999;", VALID},
    {"let a = 0x1p-149f;", VALID},
    {"let a = 0x1p-1080;", VALID},
    {"let a = 0x1p-24h;", VALID},
    {"let a = 65504h;", VALID},
    {"let a = 3.40282346e+38f;", VALID},
    {"let a = 3.402823466e+38;", VALID},
    {"let a = 340282346638528859811704183484516925440.0;", VALID},
    {"let a = 340282346638528859811704183484516925440f;", VALID},
    {"let a = -2147483648;", VALID},
    {"let a = 0xffffffffu;", VALID},
    {"const a = -(-9223372036854775807-1);", VALID},
    {"const a = abs(-9223372036854775807-1);", VALID},
    {"const a = 0x00000000000000000000000001;", VALID},
    {"let _a = 1; let a_ = _a;", VALID},
    {"let a = 0$x;", "a number cannot end in 'x'"},
    {"let a = 1$e;", "a number cannot end in 'e'"},
    {"let a = 1$e+;", "a number cannot end in 'e'"},
    {"let a = 0x1$p;", "a number cannot end in 'p'"},
    {"let a = 0$x.p1;", "a number cannot end in 'x'"},
    {"let a = $00;", "a whole number must not have a leading zero"},
    {"let a = $01f;", "a whole number must not have a leading zero"},
    {"let a = 1.$u;", "a number cannot end in 'u'"},
    {"let a = 1e1$i;", "a number cannot end in 'i'"},
    {"let a = $1e400;", "this number does not fit in abstract-float"},
    {"let a = $0x1p-150f;", "f32 cannot hold this number exactly"},
    {"let a = $0x1p1024;", "this number does not fit in abstract-float"},
    {"let a = $0x1.000001p0f;", "f32 cannot hold this number exactly"},
    {"let a = $0x1p-25h;", "f16 cannot hold this number exactly"},
    {"let a = $65505h;", "this number does not fit in f16"},
    {"let a = $65520h;", "this number does not fit in f16"},
    {"let a = $3.4028235e38f;", "this number does not fit in f32"},
    {"let a = $3.4028235e38;", "3.4028235e38 does not fit in f32"},
    {"let a = $3.40282347e+38f;", "this number does not fit in f32"},
    {"let a = $3.4028236e38f;", "this number does not fit in f32"},
    {"let a = $2147483648i;", "this number does not fit in i32"},
    {"let a = -$2147483648i;", "this number does not fit in i32"},
    {"let a = $0x80000000i;", "this number does not fit in i32"},
    {"const a = $9223372036854775808;", "this number does not fit in abstract-int"},
    {"const a = -$9223372036854775808;", "this number does not fit in abstract-int"},
    {"const a = $0x8000000000000000;", "this number does not fit in abstract-int"},
    {"let a = 1$_000;", "a number cannot end in '_000'"},
    {"let a = 1.0.$x;", "'abstract-float' has no member 'x'"},
    {"let a = 1$lf;", "a number cannot end in 'lf'"},
    {"let $__a = 1;", "an identifier must not start with two underscores"},
    {"let $_ = 1;", "expected a name, found '_'"},
};

static void in_a_function(void **state)
{
    (void)state;
    assert_bodies(bodies, COUNT_OF(bodies));
}

static const Verdict modules[] = {
    {"const Δ = 1; const 検定 = Δ; const _Δ = 2;", VALID},
    {"/* /* */ */ const a = 1; // x", VALID},
    {"const $😀 = 1;", "the character U+1F600 is not part of WGSL"},
    {"$/* /* */ const a = 1;", "this comment is never closed"},
    {"$/*/ const a = 1;", "this comment is never closed"},
    {"const a = 1; $*/", "expected a declaration, found '*'"},
    {"const a = 1;\r\n\tconst Δ = $b;", "'b' is not declared"},
};

static void at_module_scope(void **state)
{
    (void)state;
    assert_modules(modules, COUNT_OF(modules));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(in_a_function), cmocka_unit_test(at_module_scope)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
