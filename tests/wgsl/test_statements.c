/* Control flow, behaviours and continuing blocks. */
#include "wgsl/verdict.h"

static const Verdict bodies[] = {
    {"if true {} else if (false) {} else {} ;", VALID},
    {"switch 1 { default {} }", VALID},
    {"switch 1 { case 1, default, 2,: {} }", VALID},
    {"switch 1 { case 1u {} default {} }", VALID},
    {"switch 1 { case 4294967295, 1u {} default {} }", VALID},
    {"switch o { case 1 {} default {} }", VALID},
    {"switch 1 @diagnostic(off,derivative_uniformity) { default @diagnostic(off,derivative_uniformity) { } "
     "case 1: @diagnostic(off,a.b) {} }",
     VALID},
    {"loop { break; continuing {} }", VALID},
    {"loop { continuing { break if true; } }", VALID},
    {"loop { continuing { break if true;; } }", VALID},
    {"loop { continuing { switch 1 { default { break; } } break if true; } }", VALID},
    {"loop { continuing { loop { if true { continue; } break; } break if true; } }", VALID},
    {"for (;;) { break; }", VALID},
    {"for (;true;) {}", VALID},
    {"while true {}", VALID},
    {"loop { return; continuing { break if true; } }", VALID},
    {"loop { if o>1 {continue;} var a = 1; continuing { let a = 2; break if a>1; } }", VALID},
    {"loop { loop { if o>1 {continue;} break; } let a = 1; continuing { break if a>1; } }", VALID},
    {"var v: array<i32,4>; loop { break; let p = &v[pv]; continuing { *p = 1; break if true; } }", VALID},
    {"loop { break; let t2 = t; continuing { _ = textureDimensions(t2); } }", VALID},
    {"var v: array<array<i32,4>,4>; loop { let p = &v[pv]; let q = &p[pv+1]; let t2 = t; if o>1 {continue;} "
     "continuing { *q = p[1]; sb[0] = textureDimensions(t2).x; break if true; } }",
     VALID},
    {"var v: vec4f; loop { var w = 1; let x = w; let y = x > 1 && pv > 2; switch x { case 1 {continue;} "
     "default {} } continuing { w++; break if y; } }",
     VALID},
    {"loop { let x = pv; if x > 1 { continue; } continuing { loop { let y = x + 1; continuing { break if x > y; } "
     "} break if x > 2; } }",
     VALID},
    {"loop { let x = pv; continue; continue; continuing { break if x > 2; } }", VALID},
    {"loop { let x = pv; loop { let y = pv; if y > 1 { continue; } continuing { break if x > y; } } "
     "continuing { break if x > 2; } }",
     VALID},
    {"loop { let x = pv; for (;x>2;) { break; } loop { break; continuing { loop { let z = pv; "
     "continuing { break if z > x; } } } } continuing { break if x > 2; } }",
     VALID},
    {"for (var i = 0; i < 2; i++) { var i = 1; }", VALID},
    {"for (let i = 0; i < 2;) { break; } for (const i = 0;;) { break; }", VALID},
    {"for (g(); ; g()) { break; } for (_ = 1; ; _ = 2) { break; }", VALID},
    {"for (var i = 0; i < 2; i++) { return; }", VALID},
    {"for (var i = 0; i < 2; i += i32(i > 1 && pv > 2)) { }", VALID},
    {"for (var i = i32(pv > 1 || pv < 0); i < 2 && pv > 1; i++) { }", VALID},
    {"for (var i = 0; i < 2; i++) @diagnostic(off, a.b) { }", VALID},
    {"if true {} else {} $else {}", "expected a statement, found 'else'"},
    {"if true $;", "expected '{', found ';'"},
    {"switch 1 { case default, $default {} }", "this switch already has a default"},
    {"switch 1 { case 1,$, {} default {} }", "expected an expression, found ','"},
    {"switch 1 { case ${} default {} }", "expected an expression, found '{'"},
    {"switch 1 { default$, {} }", "expected '{', found ','"},
    {"$switch 1 { }", "a switch needs a default"},
    {"switch 1i { case $1u {} default {} }", "a switch's selector and cases must be all i32 or all u32"},
    {"switch 1 { case 1u, $2i {} default {} }", "a switch's selector and cases must be all i32 or all u32"},
    {"switch 1u { case $-1 {} default {} }", "-1 does not fit in u32"},
    {"switch 1 { case $4294967295 {} default {} }", "4294967295 does not fit in i32"},
    {"switch 1 { case 1, $1i {} default {} }", "this switch already has this case"},
    {"switch $1.0 { default {} }", "a switch's selector and cases must be all i32 or all u32"},
    {"switch $true { default {} }", "a switch's selector and cases must be all i32 or all u32"},
    {"switch $vec2(1) { default {} }", "a switch's selector and cases must be all i32 or all u32"},
    {"switch 1 { case $o {} default {} }", "a case must be a constant expression"},
    {"switch 1 { default { break; } $; }", "expected 'case' or 'default', found ';'"},
    {"switch 1 { default { $fallthrough; } }", "expected a statement, found 'fallthrough', which is a reserved word"},
    {"switch 1 { default { $continue; } }", "'continue' must be in a loop"},
    {"switch 1 { $@diagnostic(off,derivative_uniformity) default { } }", "expected 'case' or 'default', found '@'"},
    {"$loop {}", "this loop has no way to end"},
    {"$loop { continue; }", "this loop has no way to end"},
    {"loop { break; continuing {} $; }", "expected '}', as 'continuing' must come last, found ';'"},
    {"loop { break; continuing {} $break; }", "expected '}', as 'continuing' must come last, found 'break'"},
    {"loop { continuing { break if true $} }", "expected ';', found '}'"},
    {"loop { continuing { { $break if true; } } }", "'break if' can only be the last statement of a continuing block"},
    {"loop { continuing { $break; } }", "'break' cannot leave a continuing block; end it with 'break if'"},
    {"loop { continuing { if true { $break; } } }", "'break' cannot leave a continuing block; end it with 'break if'"},
    {"loop { continuing { switch 1 { default { $continue; } } break if true; } }",
     "'continue' cannot be in a continuing block"},
    {"loop { continuing { loop { $return; } break if true; } }", "'return' cannot be in a continuing block"},
    {"loop { continuing { $return; } }", "'return' cannot be in a continuing block"},
    {"loop { continuing { break if $1; } }", "a condition must be 'bool', not 'abstract-int'"},
    {"loop { $break if true; }", "'break if' can only be the last statement of a continuing block"},
    {"for (;;) { $continuing {} }", "'continuing' can only be the last part of a 'loop'"},
    {"$for (;;) {}", "this loop has no way to end"},
    {"return; $loop {}", "this loop has no way to end"},
    {"loop { if o>1 {continue;} let a = 1; continuing { break if $a>1; } }",
     "a 'continue' can skip the declaration of 'a'"},
    {"loop { if o>1 {continue;} const a = 1; continuing { break if $a>1; } }",
     "a 'continue' can skip the declaration of 'a'"},
    {"loop { if o>1 {continue;} const a = 1; continuing { var b: array<i32,$a>; break if true; } }",
     "a 'continue' can skip the declaration of 'a'"},
    {"loop { if o>1 {continue;} var a = 1; continuing { let a = $a; break if a>1; } }",
     "a 'continue' can skip the declaration of 'a'"},
    {"loop { break; continue; let a = 1; continuing { break if $a>1; } }",
     "a 'continue' can skip the declaration of 'a'"},
    {"loop { if o>1 {continue;} let a = 1; continuing { loop { continuing { break if $a>1; } } break if true; } }",
     "a 'continue' can skip the declaration of 'a'"},
    {"for (var i = 0; i < 2; $var j = 1) { }", "expected a statement, found 'var'"},
    {"for (var i = 0; i < 2; $j++) { var j = 1; }", "'j' is not declared"},
    {"for ($const_assert true;;) { break; }", "expected a statement, found 'const_assert'"},
    {"for (;;$;) { break; }", "expected a statement, found ';'"},
    {"for (var i = 0; i < 2; i++ ${ }", "expected ')', found '{'"},
    {"for (var i = 0; i < 2$) { }", "expected ';', found ')'"},
};

static void in_a_function(void **state)
{
    (void)state;
    assert_bodies(bodies, COUNT_OF(bodies));
}

static const Verdict modules[] = {
    {"fn f() -> i32 { loop { return 1; } }", VALID},
    {"fn f() -> i32 { loop { if true { return 1; } } }", VALID},
    {"fn f() -> i32 { for (;;) { return 1; } }", VALID},
    {"fn f() -> i32 { switch 1 { default { return 1; } } }", VALID},
    {"fn f() -> i32 { loop { return 1; break; } }", VALID},
    {"fn f() -> i32 { loop { return 1; continuing { break if true; } } }", VALID},
    {"fn f() -> i32 { loop { if true { return 1; } continue; break; } }", VALID},
    {"fn f() -> i32 { $}", "'f' can reach its end without returning a value"},
    {"fn f() -> i32 { discard; $}", "'f' can reach its end without returning a value"},
    {"fn f() -> i32 { while true { return 1; } $}", "'f' can reach its end without returning a value"},
    {"fn f() -> i32 { switch 1 { default { break; return 1; } } $}", "'f' can reach its end without returning a value"},
    {"fn f() -> i32 { return 1; return $1.5; }", "the returned value must be 'i32', not 'abstract-float'"},
    {"fn f() -> i32 { return 1; $return; }", "this function must return 'i32'"},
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
