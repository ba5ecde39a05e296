/* Cutting, joining and resizing blocks. */
#include "support/check.h"
#include "support/ledger.h"
#include "support/scratch.h"

enum { UNIT = 32 << 10, BUDGET = 1 << 20 };

static Ledger ledger;
static Job job;

static int open_job(void **state)
{
    (void)state;
    ledger = (Ledger){0};
    job = (Job){.pool.allocator = ledger_allocator(&ledger)};
    job_reset(&job);
    return 0;
}

static int close_job(void **state)
{
    (void)state;
    pool_destroy(&job.pool);
    return ledger.bytes_held != 0;
}

static PoolBlock *borrow(size_t units)
{
    return pool_borrow(&job.pool, 1, units * UNIT, units * UNIT, BUDGET);
}

static void free_neighbours_serve_a_larger_block(void **state)
{
    (void)state;
    PoolBlock *first = borrow(1), *second = borrow(1), *third = borrow(1);
    pool_give_back(first);
    pool_give_back(second);
    assert_true(borrow(3) > third);
    assert_ptr_equal(borrow(2), first);
    assert_int_equal(ledger.calls, 1);
}

static void a_block_grows_only_into_free_room(void **state)
{
    (void)state;
    PoolBlock *first = borrow(1), *second = borrow(2), *third = borrow(1);
    assert_false(pool_resize(first, (size_t)2 * UNIT));
    pool_give_back(second);
    assert_false(pool_resize(first, (size_t)4 * UNIT));
    assert_int_equal(first->size, UNIT);
    assert_true(pool_resize(first, (size_t)3 * UNIT));
    assert_true(pool_resize(first, UNIT));
    assert_true(borrow(2) < third);
}

static void slabs_stay_under_the_budget_unless_the_blocks_do_not(void **state)
{
    (void)state;
    borrow(8);
    assert_in_range(job.pool.size, (size_t)16 * UNIT, BUDGET);
    borrow(64);
    assert_in_range(job.pool.size, (size_t)64 * UNIT, BUDGET + (size_t)64 * UNIT);
}

/* Two arrays that grow by turns get in each other's way, so they both move and grow in place. */
static void outgrown_arrays_are_freed_and_live_ones_are_not(void **state)
{
    (void)state;
    enum { COUNT = 100000 };
    Words arrays[2] = {{0}};
    for (uint32_t i = 0; i < 2 * COUNT; i++)
        words_add(&job.arena, &arrays[i % 2], i);
    size_t calls = ledger.calls;
    arena_discard_outgrown(&job.arena);
    for (int i = 0; i < 16; i++)
        arena_zeroed(&job.arena, UNIT);
    assert_int_equal(ledger.calls, calls);
    for (uint32_t i = 0; i < 2 * COUNT; i++)
        assert_int_equal(arrays[i % 2].items[i / 2], i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(free_neighbours_serve_a_larger_block, open_job, close_job),
        cmocka_unit_test_setup_teardown(a_block_grows_only_into_free_room, open_job, close_job),
        cmocka_unit_test_setup_teardown(slabs_stay_under_the_budget_unless_the_blocks_do_not, open_job, close_job),
        cmocka_unit_test_setup_teardown(outgrown_arrays_are_freed_and_live_ones_are_not, open_job, close_job),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
