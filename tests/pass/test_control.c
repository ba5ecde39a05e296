/* The passes that change control flow: discard.c and exits.c. */
#include "expect.h"

#define OUT "@out: " STORAGE("f32") BOUND

static void discard_is_kill_where_nothing_could_tell(void **state)
{
    (void)state;
    expect_rewrite(lower_discard, OUT FRAGMENT("discard  store @out, f32(1)  return"), FRAGMENT("kill"));
}

static void a_discarded_invocation_still_serves_derivatives(void **state)
{
    (void)state;
    expect_rewrite(lower_discard, OUT FRAGMENT("discard  %d: f32 = dpdx [any] f32(1)  store @out, %d  return"),
                   OUT "@flag: " PRIVATE("bool") " \"discarded\" = global initially bool(false)" FRAGMENT(
                       "store @flag, bool(true)  %d: f32 = dpdx [any] f32(1) "
                       "%gone: bool = load @flag  %live: bool = not %gone "
                       "if ^write %live { store @out, %d  exit ^write } { exit ^write } "
                       "%ends: bool = load @flag  if ^end %ends { kill } { exit ^end }  return"));
}

static void near_exits_are_left_alone(void **state)
{
    (void)state;
    const char *text = FRAGMENT("loop ^l { next ^l } { if ^a bool(true) { exit ^l } { exit ^a } "
                                "switch ^s u32(0) default { continue ^l } unreachable } { next ^l } return");
    expect_rewrite(lower_exits, text, text);
}

#define GOING "%going: " LOCAL("u32") " \"going\" = var "

static void a_far_exit_leaves_one_construct_at_a_time(void **state)
{
    (void)state;
    expect_rewrite(
        lower_exits,
        FRAGMENT("%r: f32 = scope ^outer { scope ^inner { exit ^outer, f32(1) } exit ^outer, f32(2) } return"),
        FRAGMENT(GOING "%carried: " LOCAL(
            "f32") " = var "
                   "%r: f32 = scope ^outer { store %going, u32(0) "
                   "  scope ^inner { store %carried, f32(1)  store %going, u32(1)  exit ^inner } "
                   "  %where: u32 = load %going  %is_far: bool = eq %where, u32(1) "
                   "  if ^on %is_far { store %going, u32(0)  %x: f32 = load %carried  exit ^outer, %x } "
                   "  { exit ^on } "
                   "  exit ^outer, f32(2) } return"));
}

static void an_if_that_is_left_from_within_gets_a_scope(void **state)
{
    (void)state;
    expect_rewrite(lower_exits,
                   FRAGMENT("if ^a bool(true) { if ^b bool(false) { exit ^a } { exit ^b } kill } { exit ^a } return"),
                   FRAGMENT(GOING "scope ^s { "
                                  "if ^a bool(true) { if ^b bool(false) { exit ^s } { exit ^b } kill } { exit ^s } "
                                  "unreachable } return"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(discard_is_kill_where_nothing_could_tell),
        cmocka_unit_test(a_discarded_invocation_still_serves_derivatives),
        cmocka_unit_test(near_exits_are_left_alone),
        cmocka_unit_test(a_far_exit_leaves_one_construct_at_a_time),
        cmocka_unit_test(an_if_that_is_left_from_within_gets_a_scope),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
