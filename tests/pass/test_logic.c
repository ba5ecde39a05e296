/* Formulas against truth tables over six atoms, which fit in a word. */
#include "pass/logic.h"
#include "support/check.h"
#include "support/scratch.h"

enum { ATOMS = 6, ROUNDS = 3000 };

typedef struct Pair {
    Formula formula;
    uint64_t table;
} Pair;

static uint64_t atom_table(uint32_t atom)
{
    uint64_t table = 0;
    for (uint32_t row = 0; row < 64; row++)
        table |= (uint64_t)(row >> (atom - 1) & 1) << row;
    return table;
}

static uint64_t given(uint64_t table, uint32_t atom, bool truth)
{
    uint64_t half = table & (truth ? atom_table(atom) : ~atom_table(atom));
    return half | (truth ? half >> BIT(atom - 1) : half << BIT(atom - 1));
}

static int64_t swap_2_and_3_and_forget_5(void *user, uint32_t atom)
{
    return atom == 2 || atom == 3 ? (int64_t)logic_atom(user, 5 - atom) : atom == 5 ? ATOM_FORGOTTEN : ATOM_KEPT;
}

static Pair combine(Logic *l, uint64_t choice, Pair a, Pair b, Pair c)
{
    if (choice % 8 == 0) {
        for (uint32_t atom = 4; atom <= ATOMS; atom++)
            a.table = given(a.table, atom, false) | given(a.table, atom, true);
        return (Pair){logic_forget_after(l, a.formula, 3), a.table};
    }
    if (choice % 8 == 1) {
        uint64_t table = 0, either = given(a.table, 5, false) | given(a.table, 5, true);
        for (uint32_t row = 0; row < 64; row++)
            table |= (either >> ((row & ~6u) | (row & 2) << 1 | (row & 4) >> 1) & 1) << row;
        return (Pair){logic_map(l, a.formula, 2, swap_2_and_3_and_forget_5, l), table};
    }
    if (choice % 2)
        return (Pair){logic_differ(l, a.formula, b.formula), a.table ^ b.table};
    return (Pair){logic_if(l, a.formula, b.formula, c.formula), (a.table & b.table) | (~a.table & c.table)};
}

static void equal_tables_have_equal_formulas(void **state)
{
    (void)state;
    Logic l = logic_new(scratch_arena(), ATOMS, INT32_MAX);
    Pair *pairs = NEW(scratch_arena(), Pair, ROUNDS);
    pairs[0] = (Pair){ALWAYS, UINT64_MAX};
    uint64_t random = 1;
    for (uint32_t i = 1; i < ROUNDS; i++) {
        Pair picked[3];
        for (uint32_t k = 0; k < 3; k++)
            picked[k] = pairs[next_random(&random) % i];
        pairs[i] = i <= ATOMS ? (Pair){logic_atom(&l, i), atom_table(i)}
                              : combine(&l, next_random(&random), picked[0], picked[1], picked[2]);
        for (uint32_t k = 0; k < i; k++)
            if ((pairs[i].formula == pairs[k].formula) != (pairs[i].table == pairs[k].table))
                fail_msg("rounds %u and %u", i, k);
        assert_int_equal(logic_implies(&l, pairs[i].formula, picked[0].formula), !(pairs[i].table & ~picked[0].table));
    }
    assert_false(logic_is_spent(&l));
}

static void a_formula_that_explodes_spends_the_budget(void **state)
{
    (void)state;
    Logic l = logic_new(scratch_arena(), 100, 10000);
    Formula any_pair = NEVER;
    for (uint32_t i = 1; i <= 50; i++) {
        Formula low = logic_atom(&l, i);
        any_pair = logic_or(&l, any_pair, logic_and(&l, low, logic_atom(&l, i + 50)));
    }
    assert_true(logic_is_spent(&l));
    assert_true(l.decisions.count < 20000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_tables_have_equal_formulas),
        cmocka_unit_test(a_formula_that_explodes_spends_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
