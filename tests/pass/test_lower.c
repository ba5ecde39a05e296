/* lower_instructions: guards, expansions, split copies and what an entry point does first. */
#include "expect.h"
#include "pass/lower.h"

static void lower(Module *module, Arena *scratch)
{
    Lowering lowering = {.splits_buffer_copies = true, .needs_point_size = true, .expand = expand_instruction};
    op_set_add(&lowering.lacks, OP_LEADING_ZEROS);
    op_set_add(&lowering.lacks, OP_INDEX);
    op_set_add(&lowering.lacks, OP_DOT);
    lower_instructions(module, scratch, &lowering);
}

static void lower_unchecked(Module *module, Arena *scratch)
{
    module->checks_bounds = false;
    lower(module, scratch);
}

/* `code` has values of several types to work on. */
static const char *with_operands(const char *code)
{
    return formatted("@list: " STORAGE("array<f32>") BOUND
                     "@table: array<u32, 2> = composite u32(5), u32(6) "
                     "fn &f (%%u: u32, %%i: i32, %%f: f32, %%v: vec2<u32>) -> void { %s return }" FRAGMENT(
                         "call &f u32(0), i32(0), f32(0), vec2<u32>(0, 0)  return"),
                     code);
}

static void edge_cases_get_guards(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"%x: u32 = div %u, %u", "%x: u32 = div %u, %u"},
        {"%x: u32 = div.defined %u, u32(3)", "%x: u32 = div %u, u32(3)"},
        {"%x: u32 = div.defined %u, %u",
         "%bad: bool = eq %u, u32(0)  %safe: u32 = select %u, u32(1), %bad  %x: u32 = div %u, %safe"},
        {"%x: i32 = shl.defined %i, %u", "%count: u32 = and %u, u32(31)  %x: i32 = shl %i, %count"},
        {"%x: i32 = convert.defined %f", "%y: f32 = clamp %f, f32(-2147483648), f32(2147483520)  %x: i32 = convert %y"},
        {"%x: f32 = clamp.defined %f, f32(0), f32(1)", "%x: f32 = clamp %f, f32(0), f32(1)"},
        {"%x: f32 = clamp.defined %f, f32(2), %f", "%y: f32 = max %f, f32(2)  %x: f32 = min %y, %f"},
        {"%x: u32 = extract_bits.defined %u, u32(30), %u",
         "%count: u32 = min %u, u32(2)  %x: u32 = extract_bits %u, u32(30), %count"},
        {"%x: " STORAGE("f32") " = access.defined @list, %u",
         "%length: u32 = array_length @list  %last: u32 = sub %length, u32(1)  %at: u32 = min %u, %last "
         "%x: " STORAGE("f32") " = access @list, %at"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_rewrite(lower, with_operands(cases[i][0]), with_operands(cases[i][1]));
}

static void bounds_checks_can_be_turned_off(void **state)
{
    (void)state;
    expect_rewrite(lower_unchecked, with_operands("%x: " STORAGE("f32") " = access.defined @list, %u"),
                   with_operands("%x: " STORAGE("f32") " = access @list, %u"));
}

static void what_the_target_lacks_is_expanded(void **state)
{
    (void)state;
    expect_rewrite(lower, with_operands("%x: u32 = leading_zeros %u  %y: u32 = trailing_zeros %x"),
                   with_operands("%bit: u32 = first_leading_bit %u  %x: u32 = sub u32(31), %bit "
                                 "%y: u32 = trailing_zeros %x"));
    expect_rewrite(lower, with_operands("%x: u32 = dot %v, %v"),
                   with_operands("%p: vec2<u32> = mul %v, %v  %a: u32 = extract [0] %p  %b: u32 = extract [1] %p "
                                 "%x: u32 = add %a, %b"));
    expect_rewrite(lower, with_operands("%x: u32 = index @table, %u"),
                   replaced(with_operands("%p: " PRIVATE("u32") " = access @copy, %u  %x: u32 = load %p"), "fn &f",
                            "@copy: " PRIVATE("array<u32, 2>") " = global initially @table fn &f"));
}

#define PADDED "$S = struct size 32 align 16 { f32 offset 0  u32 offset 16 } @s: " STORAGE("$S") BOUND

static void a_store_to_a_buffer_skips_padding(void **state)
{
    (void)state;
    expect_rewrite(
        lower, PADDED "@x: $S = composite f32(1), u32(2)" FRAGMENT("store @s, @x  return"),
        PADDED FRAGMENT("%a: " STORAGE("f32") " = access @s, u32(0)  store %a, f32(1) "
                                              "%b: " STORAGE("u32") " = access @s, u32(1)  store %b, u32(2)  return"));
}

#define MEMORY "@many: " SHARED("array<u32, 100>") " = global.zeroed  @one: " SHARED("f32") " = global.zeroed "

static void invocations_share_the_clearing_of_workgroup_memory(void **state)
{
    (void)state;
    expect_rewrite(
        lower, MEMORY "@unused: " SHARED("u32") " = global.zeroed" COMPUTE("keep @many  keep @one  return"),
        MEMORY
        "@index: ptr<input, u32, read> \"local_invocation_index\" = global builtin local_invocation_index" COMPUTE(
            "%me: u32 = load @index "
            "loop ^l { next ^l, %me } (%i: u32) { "
            "  %done: bool = ge %i, u32(100)  if ^stop %done { exit ^l } { exit ^stop } "
            "  %p: " SHARED(
                "u32") " = access @many, %i  store %p, u32(0)  continue ^l, %i "
                       "} (%j: u32) { %k: u32 = add %j, u32(16)  next ^l, %k } "
                       "%is_first: bool = eq %me, u32(0)  if ^first %is_first { store @one, f32(0)  exit ^first } { "
                       "exit ^first } "
                       "barrier [wait_workgroup workgroup]  keep @many  keep @one  return") "interface @index");
}

static void points_get_a_size(void **state)
{
    (void)state;
    expect_rewrite(lower, "unit_points fn &v () -> void { return } entry vertex \"v\" &v",
                   "unit_points @size: ptr<output, f32, read_write> \"point_size\" = global builtin point_size "
                   "fn &v () -> void { store @size, f32(1)  return } entry vertex \"v\" &v interface @size");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edge_cases_get_guards),
        cmocka_unit_test(bounds_checks_can_be_turned_off),
        cmocka_unit_test(what_the_target_lacks_is_expanded),
        cmocka_unit_test(a_store_to_a_buffer_skips_padding),
        cmocka_unit_test(invocations_share_the_clearing_of_workgroup_memory),
        cmocka_unit_test(points_get_a_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
