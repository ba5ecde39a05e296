/* Operators, template lists and what is said about a slip in syntax. */
#include "wgsl/verdict.h"

static const Verdict bodies[] = {
    {"let a = 1; let b = a--a;", VALID},
    {"let a = 1; let b = a---a;", VALID},
    {"let a = 1; let b = a----a;", VALID},
    {"let a = 1; let b = --a;", VALID},
    {"let a = 1; let b = - -a;", VALID},
    {"let a = 1; let b = a*--a;", VALID},
    {"let a = 1; let b = a--1*2--3;", VALID},
    {"let a = 1; let b = a<a--a;", VALID},
    {"var a = 1; a--; a ++; (a)++; *&a += 1; (*(&a))--;", VALID},
    {"var a = 1; let b = a&*&a;", VALID},
    {"var a = 1; let b = a**&a;", VALID},
    {"var a = 1; let b = a/ *&a;", VALID},
    {"var a = true; let b = !!a;", VALID},
    {"var a = 1; let b = (a<a)==(a>a);", VALID},
    {"var a = 1; let b = a<a||a>a;", VALID},
    {"var a = 1; let b = a<a&&a>a;", VALID},
    {"var a = 1; let b = vec2(1<a,a>a);", VALID},
    {"var a = 1u; let b = a<(a>>a);", VALID},
    {"var a = 1u; let b = a<<a>a;", VALID},
    {"var a = 1u; let b = a<<a<a;", VALID},
    {"var a = 1u; let b = a&a&a; let c = a^a^a;", VALID},
    {"var a:array<i32,1<<2>=array(1,2,3,4);", VALID},
    {"var a:array<i32,(8>>2)>;", VALID},
    {"var a:array<vec2<i32>,2,>=array<vec2<i32,>,2>();", VALID},
    {"var a:array<i32,select(2,3,1>2)>;", VALID},
    {"var a:array<i32,i32(1<2)>;", VALID},
    {"var a:array<(i32),(2)>;", VALID},
    {"var<function,> a:i32;", VALID},
    {"var<(function)> a:i32;", VALID},
    {"let a = bitcast<i32,>(1,);", VALID},
    {";;;{};{;}", VALID},
    {"let a = 1; let b = a$++a;", "expected ';', found '++'"},
    {"var a = 1; $--a;", "expected a statement, found '--'"},
    {"var a = 1; a$- -;", "expected '=' or another assignment, found '-'"},
    {"var a = 1; a = a--$;", "expected an expression, found ';'"},
    {"var a = 1; let b = $a&&a;", "an operand of && or || must be 'bool', not 'i32'"},
    {"var a = 1; let b = a$<a>a;", "this '<' pairs with a later '>' as a template list; put a comparison"},
    {"var a = 1; let b = vec2(a$<a,a>a);", "this '<' pairs with a later '>' as a template list; put a comparison"},
    {"var a = 1; let b = vec2(a$<a,a>=a);", "this '<' pairs with a later '>' as a template list; put a comparison"},
    {"var a = 1u; let b = a$<a>>a;", "this '<' pairs with a later '>' as a template list; put a comparison"},
    {"var a = 1u; let b = a<<a$+a;", "'+' needs parentheses"},
    {"var a = 1u; let b = a+a$<<a;", "'<<' needs parentheses"},
    {"var a = 1u; let b = a<<a$<<a;", "'<<' needs parentheses"},
    {"var a = 1u; let b = a&a$|a;", "'|' needs parentheses"},
    {"var a = 1u; let b = a&a$==a;", "'==' needs parentheses"},
    {"var a = 1u; let b = a+a$&a;", "'&' needs parentheses"},
    {"var a = true; let b = a&&a$||a;", "'||' needs parentheses"},
    {"var a = true; let b = a&&a$&a;", "'&' needs parentheses"},
    {"var a = true; let b = a&a$&&a;", "'&&' needs parentheses"},
    {"var a = true; let b = a==a$==a;", "'==' needs parentheses"},
    {"var a = true; let b = a$^a;", "there is no operator '^' for 'bool' and 'bool'"},
    {"var a:array<i32,8>$>2>;", "expected ';', found '>'"},
    {"var a:array<vec2<i32>>=$1;", "the initializer must be 'array<vec2<i32>>', not 'abstract-int'"},
    {"var a:$(i32);", "expected a type, found '('"},
    {"var a:array<$>;", "expected a type, found '>'"},
    {"var a:vec2<$>;", "expected a type, found '>'"},
    {"var<function,$read_write> a:i32;", "only the storage address space takes an access mode"},
    {"var<$> a:i32;", "expected an address space, found '>'"},
    {"let a = i32$<i32>(1);", "'i32' takes no template arguments"},
    {"let a = vec2<f32>$;", "expected '(', found ';'"},
    {"let a = $i32;", "expected a value, but 'i32' is a type"},
    {"let a = min$<i32>(1,2);", "expected '(', found '<'"},
    {"let a = bitcast$(1);", "expected '<', found '('"},
    {"let a = bitcast<i32,$i32>(1);", "expected '>', found 'i32'"},
    {"let a = min($,);", "expected an expression, found ','"},
    {"let a = i32($,);", "expected an expression, found ','"},
    {"let a = $read;", "expected a value, but 'read' is an access mode"},
    {"$i32(1);", "the result of 'i32' must be used"},
    {"$min(1,2);", "the result of 'min' must be used"},
    {"$vec2(1).x = 1;", "cannot assign to this: it is a value, and only a 'var' can change"},
};

static void in_a_function(void **state)
{
    (void)state;
    assert_bodies(bodies, COUNT_OF(bodies));
}

static const Verdict modules[] = {
    {"@group(0 $@binding(0) var<uniform> a: i32;", "expected ')', found '@'"},
    {"@group $0) @binding(0) var<uniform> a: i32;", "expected '(', found a number"},
    {"var$<private a: i32;", "this '<' has no matching '>'"},
    {"var<private> a: vec2$<i32;", "this '<' has no matching '>'"},
    {"$let a = 1;", "'let' is only for functions; use 'const' at module scope"},
    {"fn f() { if true { }\n$fn g() {}", "'fn' cannot be inside a function; is a '}' missing before it?"},
    {"fn f() {}\n$}", "expected a declaration, found '}'"},
    {"fn f() { return $}", "expected ';', as this function returns no value, found '}'"},
    {"const a = 1\n$const b = 2;", "expected ';', found 'const'"},
    {"$#define A 1", "'#' is not part of WGSL, which has no preprocessor"},
    {"const a = true $? 1 : 2;", "'?' is not part of WGSL"},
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
