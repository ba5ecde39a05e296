/* The optimiser's passes. */
#include "expect.h"
#include "pass/optimize.h"

static void simplify(Module *module, Arena *scratch)
{
    simplify_code(module, scratch);
    remove_dead_code(module, scratch);
}

static void promote(Module *module, Arena *scratch)
{
    promote_variables(module, scratch);
    remove_dead_code(module, scratch);
}

#define GLOBALS \
    "@out: " STORAGE("u32") BOUND \
        "@in: " UNIFORM("u32") " = global group 0 binding 1 " \
                               "$pair = struct size 8 align 4 { u32 offset 0 u32 offset 4 } "

/* A function of some values about which nothing is known. */
static const char *function(const char *type, const char *code)
{
    return formatted(GLOBALS "fn &f (%%x: u32, %%y: u32, %%c: bool, %%d: bool, %%v: vec4<u32>, %%z: f32) -> %s { %s }",
                     type, code);
}

static void expect_code(Pass *pass, const char *type, const char *before, const char *after)
{
    expect_rewrite(pass, function(type, before), function(type, after));
}

/* Both define %r, or the second is an operand. */
static void expect_simpler(const char *type, const char *before, const char *after)
{
    expect_code(simplify, type, formatted("%s return %%r", before),
                formatted(strchr(after, '=') ? "%s return %%r" : "return %s", after));
}

static void expect_kept(Pass *pass, const char *type, const char *code)
{
    expect_code(pass, type, code, code);
}

static void integers_have_identities(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"%r: u32 = and u32(0xffffffff), %x", "%x"},
        {"%r: u32 = mul %x, u32(0)", "u32(0)"},
        {"%r: u32 = xor %x, %x", "u32(0)"},
        {"%r: u32 = xor %x, u32(0xffffffff)", "%r: u32 = not %x"},
        {"%n: u32 = not %x  %r: u32 = or %n, %x", "u32(0xffffffff)"},
        {"%a: u32 = add u32(4), %x  %r: u32 = add %a, u32(8)", "%r: u32 = add %x, u32(12)"},
        {"%a: u32 = sub %x, u32(8)  %r: u32 = add %a, u32(3)", "%r: u32 = sub %x, u32(5)"},
        {"%a: u32 = add %x, %y  %r: u32 = sub %a, %x", "%y"},
        {"%a: u32 = shl %x, u32(2)  %r: u32 = shl %a, u32(3)", "%r: u32 = shl %x, u32(5)"},
        {"%a: u32 = shl %x, u32(2)  %r: u32 = shr %a, u32(2)", "%r: u32 = and %x, u32(0x3fffffff)"},
        {"%r: u32 = shl.defined %x, u32(33)", "%r: u32 = shl %x, u32(1)"},
        {"%a: u32 = shr %x, u32(24)  %r: u32 = and %a, u32(255)", "%r: u32 = shr %x, u32(24)"},
        {"%a: u32 = shl %x, u32(2)  %r: u32 = and %a, u32(3)", "u32(0)"},
        {"%f: f32 = bitcast %x  %i: i32 = bitcast %f  %r: u32 = bitcast %i", "%x"},
    };
    for (uint32_t i = 0; i < COUNT_OF(rows); i++)
        expect_simpler("u32", rows[i][0], rows[i][1]);
}

static void what_only_looks_like_an_identity_stays(void **state)
{
    (void)state;
    expect_kept(simplify, "f32", "%r: f32 = add %z, f32(0)  return %r");
    expect_kept(simplify, "bool", "%r: bool = eq %z, %z  return %r");
    expect_kept(simplify, "u32", "%a: u32 = shl %x, u32(20)  %r: u32 = shl %a, u32(20)  return %r");
    expect_kept(simplify, "u32", "%r: u32 = rem.defined %x, u32(0)  return %r");
    expect_kept(simplify, "i32", "%i: i32 = bitcast %x  %a: i32 = shl %i, u32(8)  %r: i32 = shr %a, u32(8)  return %r");
}

static void masks_become_bools(void **state)
{
    (void)state;
    static const char *const rows[][2] = {
        {"%r: bool = select bool(false), %d, %c", "%r: bool = and %c, %d"},
        {"%r: bool = select bool(true), bool(false), %c", "%r: bool = not %c"},
        {"%m: u32 = select u32(0), u32(7), %c  %r: bool = ne %m, u32(0)", "%c"},
        {"%m: u32 = convert %c  %r: bool = eq %m, u32(0)", "%r: bool = not %c"},
        {"%m: u32 = select u32(0), u32(7), %c  %n: u32 = select u32(0), u32(7), %d  %o: u32 = or %m, %n "
         "%r: bool = eq %o, u32(7)",
         "%r: bool = or %c, %d"},
        {"%then: bool = and %c, %d  %else: bool = xor %then, %c  %r: bool = or %then, %else", "%c"},
    };
    for (uint32_t i = 0; i < COUNT_OF(rows); i++)
        expect_simpler("bool", rows[i][0], rows[i][1]);
    expect_simpler("u32", "%n: bool = not %c  %a: u32 = select %x, u32(1), %c  %r: u32 = select %y, %a, %n",
                   "%r: u32 = select %x, %y, %c");
}

static void composites_are_seen_through(void **state)
{
    (void)state;
    expect_simpler("u32", "%s: vec2<u32> = swizzle [wz] %v  %w: vec3<u32> = construct %x, %s  %r: u32 = extract [2] %w",
                   "%r: u32 = extract [2] %v");
    expect_simpler("u32",
                   "%a: vec4<u32> = insert [0] %v, %x  %b: vec4<u32> = insert [1] %a, %y  %r: u32 = index %b, u32(0)",
                   "%x");
    expect_simpler("vec2<u32>", "%a: u32 = extract [3] %v  %b: u32 = extract [1] %v  %r: vec2<u32> = construct %a, %b",
                   "%r: vec2<u32> = swizzle [wy] %v");
    expect_simpler("vec2<u32>", "%a: vec2<u32> = splat %x  %r: vec2<u32> = insert [1] %a, %y",
                   "%r: vec2<u32> = construct %x, %y");
}

static void subexpressions_are_shared_in_scope(void **state)
{
    (void)state;
    expect_code(simplify, "void",
                "%a: u32 = load @in  %s: u32 = add %a, %x  store @out, %s "
                "if ^i %c { %b: u32 = load @in  %t: u32 = add %x, %b  store @out, %t  exit ^i } { exit ^i } return",
                "%a: u32 = load @in  %s: u32 = add %a, %x  store @out, %s "
                "if ^i %c { store @out, %s  exit ^i } { exit ^i } return");
    expect_kept(simplify, "u32",
                "if ^i %c { %a: u32 = not %x  store @out, %a  exit ^i } { exit ^i }  %b: u32 = not %x  return %b");
    expect_kept(simplify, "u32", "%a: u32 = load @out  %b: u32 = load @out  %r: u32 = sub %a, %b  return %r");
}

static void collective_operations_are_not_shared_across_a_construct(void **state)
{
    (void)state;
    expect_simpler("u32", "%a: u32 = subgroup_first %x  %b: u32 = subgroup_first %x  %r: u32 = sub %a, %b", "u32(0)");
    expect_kept(simplify, "u32",
                "%a: u32 = subgroup_first %x  if ^i %c { %b: u32 = subgroup_first %x  return %b } { exit ^i } "
                "%e: u32 = subgroup_first %x  %r: u32 = sub %a, %e  return %r");
}

static void constant_branches_are_taken(void **state)
{
    (void)state;
    expect_simpler("u32", "%r: u32 = switch ^s u32(2) default { exit ^s, %x } case u32(1), u32(2) { exit ^s, %y }",
                   "%y");
    expect_code(simplify, "u32", "if ^i bool(true) { return %x } { exit ^i }  store @out, %y  return %y", "return %x");
    expect_code(simplify, "void",
                "if ^i bool(false) { exit ^i } { if ^j %c { exit ^i } { exit ^j }  store @out, %x  exit ^i } return",
                "scope ^i { if ^j %c { exit ^i } { exit ^j }  store @out, %x  exit ^i } return");
    expect_code(
        simplify, "u32",
        "%e: bool = and %c, %d  %n: bool = not %e  if ^i %n { %r: u32 = select %x, %y, %e  return %r } { exit ^i } "
        "%s: u32 = select %x, %y, %e  return %s",
        "%e: bool = and %c, %d  %n: bool = not %e  if ^i %n { return %x } { exit ^i }  %s: u32 = select %x, %y, %e  "
        "return %s");
}

static void needless_merges_go(void **state)
{
    (void)state;
    expect_simpler("u32", "%r: u32 = if ^i %c { exit ^i, %x } { exit ^i, %x }", "%x");
    expect_simpler("u32", "%r: u32 = if ^i %c { exit ^i, %x } { exit ^i, %y }", "%r: u32 = select %y, %x, %c");
    expect_code(simplify, "void",
                "loop ^l { next ^l, %x, %x } (%p: u32, %i: u32) { "
                "  %m: u32 = if ^b %c { store @out, %p  exit ^b, %p } { store @out, %i  exit ^b, %p } "
                "  continue ^l, %m } (%q: u32) { break_if [2] ^l, %d, %q, %y } return",
                "loop ^l { next ^l, %x } (%i: u32) { if ^b %c { store @out, %x  exit ^b } { store @out, %i  exit ^b } "
                "  continue ^l } { break_if [1] ^l, %d, %y } return");
    expect_kept(simplify, "u32",
                "%r: u32 = loop ^l { next ^l, %x, %y } (%a: u32, %b: u32) { continue ^l, %b, %a } "
                "(%e: u32, %f: u32) { break_if [2] ^l, %c, %e, %f, %e } return %r");
}

static void dead_cycles_constructs_and_variables_go(void **state)
{
    (void)state;
    expect_code(remove_dead_code, "void",
                "%t: " LOCAL("u32") " = var  %r: u32 = loop ^l { next ^l, %x } (%p: u32) { "
                                    "  if ^i %d { store %t, %p  exit ^i } { exit ^i }  store @out, %y  %n: u32 = add "
                                    "%p, %y  continue ^l, %n "
                                    "} (%q: u32) { break_if [1] ^l, %c, %q, %q } "
                                    "loop ^m { next ^m } { continue ^m } { break_if [0] ^m, %c }  return",
                "loop ^l { next ^l } { store @out, %y  continue ^l } { break_if [0] ^l, %c } return");
    expect_kept(remove_dead_code, "void", "loop ^l { next ^l } { continue ^l } { next ^l } unreachable");
    const char *read =
        "@v: " STORAGE("u32") " = global.volatile group 0 binding 0" FRAGMENT("%a: u32 = load @v  return");
    expect_rewrite(remove_dead_code, read, read);
}

static void unread_builtins_go(void **state)
{
    (void)state;
#define INPUTS \
    "@a: ptr<input, bool, read> = global builtin front_facing  @b: ptr<input, u32, read> = global builtin " \
    "sample_index " \
    "@c: ptr<input, f32, read> = global location 0" FRAGMENT("return")
    expect_rewrite(remove_unused_globals, INPUTS "interface @a, @b, @c", INPUTS "interface @b, @c");
}

static void variables_become_values(void **state)
{
    (void)state;
    expect_code(promote, "u32",
                "%s: " LOCAL("$pair") " = var  %a: " LOCAL("u32") " = access %s, u32(0)  %b: " LOCAL(
                    "u32") " = access %s, u32(1) "
                           "store %a, %x  store %b, %x  if ^i %c { store %b, %y  exit ^i } { exit ^i } "
                           "%e: u32 = load %a  %f: u32 = load %b  %r: u32 = add %e, %f  return %r",
                "%f: u32 = if ^i %c { exit ^i, %y } { exit ^i, %x }  %r: u32 = add %x, %f  return %r");
    expect_code(
        promote, "vec4<u32>",
        "%t: " LOCAL(
            "vec4<u32>") " = var  store %t, %v  loop ^l { next ^l } { "
                         "  %lane: " LOCAL(
                             "u32") " = access %t, u32(2)  store %lane, %x  continue ^l } { break_if [0] ^l, %c } "
                                    "%r: vec4<u32> = load %t  return %r",
        "%r: vec4<u32> = loop ^l { next ^l, %v } (%p: vec4<u32>) { %n: vec4<u32> = insert [2] %p, %x "
        "  continue ^l, %n } (%q: vec4<u32>) { break_if [1] ^l, %c, %q, %q } return %r");
    expect_kept(promote, "u32",
                "%t: " LOCAL("vec4<u32>") " = var  store %t, %v  %p: " LOCAL(
                    "u32") " = access %t, %x  %r: u32 = load %p  return %r");
}

#define COUNTER "@n: " PRIVATE("u32") " = global initially u32(5) "

static void a_private_global_goes_unless_a_callee_has_it(void **state)
{
    (void)state;
    expect_rewrite(promote, GLOBALS COUNTER FRAGMENT("%a: u32 = load @n  store @out, %a  store @n, u32(1)  return"),
                   GLOBALS FRAGMENT("store @out, u32(5)  return"));
    const char *shared = GLOBALS COUNTER
        "fn &f () -> void { store @n, u32(1)  return }" FRAGMENT("call &f  %a: u32 = load @n  store @out, %a  return");
    expect_rewrite(promote, shared, shared);
}

static void a_return_becomes_an_exit(void **state)
{
    (void)state;
    expect_rewrite(
        inline_all_calls,
        GLOBALS
        "fn &f (%c: bool) -> u32 { if ^i %c { return u32(1) } { exit ^i }  return u32(2) } "
        "fn &g (%p: " STORAGE("u32") ") -> void { %r: u32 = call &f bool(true)  store %p, %r  return }" FRAGMENT(
            "call &g @out  return"),
        GLOBALS FRAGMENT("%r: u32 = scope ^f { if ^i bool(true) { exit ^f, u32(1) } { exit ^i }  exit ^f, u32(2) } "
                         "store @out, %r  return"));
    const char *kills = "fn &f () -> void { kill }" FRAGMENT(
        "loop ^l { next ^l } { continue ^l } { call &f  break_if [0] ^l, bool(true) } return");
    expect_rewrite(inline_all_calls, kills, kills);
}

static void inlining_has_a_limit(void **state)
{
    (void)state;
    const char *text = "fn &f0 () -> void { return }";
    for (int i = 1; i <= 40; i++)
        text = formatted("%s fn &f%d () -> void { call &f%d  call &f%d  return }", text, i, i - 1, i - 1);
    text = formatted("%s" FRAGMENT("call &f40  return"), text);
    expect_refusal(inline_all_calls, text, WEFT_LIMIT, "the translation grows");
    expect_refusal(inline_cheap_calls, text, WEFT_OK, "call");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_have_identities),
        cmocka_unit_test(what_only_looks_like_an_identity_stays),
        cmocka_unit_test(masks_become_bools),
        cmocka_unit_test(composites_are_seen_through),
        cmocka_unit_test(subexpressions_are_shared_in_scope),
        cmocka_unit_test(collective_operations_are_not_shared_across_a_construct),
        cmocka_unit_test(constant_branches_are_taken),
        cmocka_unit_test(needless_merges_go),
        cmocka_unit_test(dead_cycles_constructs_and_variables_go),
        cmocka_unit_test(unread_builtins_go),
        cmocka_unit_test(variables_become_values),
        cmocka_unit_test(a_private_global_goes_unless_a_callee_has_it),
        cmocka_unit_test(a_return_becomes_an_exit),
        cmocka_unit_test(inlining_has_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
