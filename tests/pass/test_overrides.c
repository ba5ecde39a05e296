/* overrides.c and inline_overrides.c. */
#include "expect.h"
#include "ir/constant.h"

#define N "@n: u32 = override id 0  @twice: u32 = mul.checked @n, u32(2) "

static void set_to_4(Module *module, Arena *scratch)
{
    substitute_overrides(module, scratch, (Value[]){constant_u32(module, 4)});
}

static void set_to_default(Module *module, Arena *scratch)
{
    substitute_overrides(module, scratch, (Value[]){OVERRIDE_DEFAULT});
}

static void a_value_reaches_types_and_code(void **state)
{
    (void)state;
    expect_rewrite(set_to_4,
                   N "@a: " SHARED("array<u32, @twice>") " = global" COMPUTE(
                       "%p: " SHARED("u32") " = access @a, @n  %x: u32 = add @twice, u32(1)  store %p, %x  return"),
                   "@a: " SHARED("array<u32, 8>") " = global" COMPUTE(
                       "%p: " SHARED("u32") " = access @a, u32(4)  store %p, u32(9)  return"));
}

static void what_a_value_makes_wrong_is_an_error(void **state)
{
    (void)state;
    expect_refusal(set_to_default, N "@a: " SHARED("array<u32, @twice>") " = global" COMPUTE("keep @a  return"),
                   WEFT_INVALID, "an array's length is 0");
    expect_refusal(set_to_default, N COMPUTE("%x: u32 = div.checked u32(1), @twice  return"), WEFT_INVALID,
                   "integer division by zero");
    expect_refusal(
        set_to_4,
        N "@a: " PRIVATE("array<u32, 4>") " = global" COMPUTE("%p: " PRIVATE("u32") " = access.checked @a, @n  return"),
        WEFT_INVALID, "index 4 is out of bounds");
}

static void an_expression_is_computed_once_where_it_is_used(void **state)
{
    (void)state;
    expect_rewrite(inline_override_expressions,
                   N "@x: " PRIVATE("u32") " = global initially @twice" COMPUTE(
                       "scope ^s { %old: u32 = load @x  %new: u32 = add %old, @twice  exit ^s } return"),
                   N "@x: " PRIVATE("u32") " = global" COMPUTE(
                       "%twice: u32 = mul.checked @n, u32(2)  store @x, %twice "
                       "scope ^s { %old: u32 = load @x  %new: u32 = add %old, %twice  exit ^s } return"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_reaches_types_and_code),
        cmocka_unit_test(what_a_value_makes_wrong_is_an_error),
        cmocka_unit_test(an_expression_is_computed_once_where_it_is_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
