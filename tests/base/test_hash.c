/* Maps and interned names. */
#include "base/names.h"
#include "support/check.h"
#include "support/scratch.h"

static void a_map_agrees_with_an_array(void **state)
{
    (void)state;
    enum { SIDE = 200 };
    static uint32_t expected[SIDE][SIDE];
    Map map = {0};
    uint64_t seed = 1;
    for (uint32_t step = 1; step < 100000; step++) {
        uint32_t row = (uint32_t)(next_random(&seed) % SIDE), column = (uint32_t)(next_random(&seed) % SIDE);
        assert_int_equal(map_get(&map, row << 24, column), expected[row][column]);
        if (step % 3)
            map_set(scratch_arena(), &map, row << 24, column, expected[row][column] = step);
    }
}

static bool is_same_id(const void *key, uint32_t id)
{
    return *(const uint32_t *)key == id;
}

static void colliding_items_survive_growth(void **state)
{
    (void)state;
    HashIndex index = hash_index_new(scratch_arena(), 1);
    for (uint32_t id = 1; id <= 300; id++) {
        HashSlot *slot = hash_index_find(&index, UINT32_MAX, is_same_id, &id);
        assert_int_equal(slot->id, 0);
        hash_index_fill(scratch_arena(), &index, slot, UINT32_MAX, id);
    }
    for (uint32_t id = 1; id <= 300; id++)
        assert_int_equal(hash_index_find(&index, UINT32_MAX, is_same_id, &id)->id, id);
}

static void names_are_equal_only_when_spelt_alike(void **state)
{
    (void)state;
    enum { LONGEST = 40 };
    Names names = names_new(scratch_arena(), 4);
    assert_int_equal(name_from_string(scratch_arena(), &names, ""), NO_NAME);
    /* Names are compared eight bytes at a time, so try a difference at every place of every length. */
    for (int round = 0; round < 2; round++) {
        Name expected = 1;
        for (uint32_t length = 1; length < LONGEST; length++)
            for (uint32_t odd = 0; odd <= length; odd++) {
                char text[LONGEST];
                memset(text, 'a', sizeof text);
                text[odd] = 0;
                assert_int_equal(name_from_bytes(scratch_arena(), &names, text, length), expected);
                assert_memory_equal(name_spelling(&names, expected++).text, text, length);
            }
    }
}

static void a_copy_of_the_names_grows_alone(void **state)
{
    (void)state;
    Names original = names_new(scratch_arena(), 100);
    Name shared = name_from_string(scratch_arena(), &original, "shared");
    Names copy = original;
    names_unshare(scratch_arena(), &copy);
    Name added = name_from_string(scratch_arena(), &copy, "added");
    assert_int_equal(name_from_string(scratch_arena(), &original, "other"), added);
    assert_true(spelling_is(name_spelling(&copy, added), "added"));
    assert_int_equal(name_from_string(scratch_arena(), &copy, "shared"), shared);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_map_agrees_with_an_array),
        cmocka_unit_test(colliding_items_survive_growth),
        cmocka_unit_test(names_are_equal_only_when_spelt_alike),
        cmocka_unit_test(a_copy_of_the_names_grows_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
