/* Arenas, and the pool that lends them blocks. */
#include "support/check.h"
#include "support/ledger.h"
#include "support/scratch.h"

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

static void assert_filled(const uint8_t *memory, size_t size, uint8_t byte)
{
    assert_true(!size || (memory[0] == byte && !memcmp(memory, memory + 1, size - 1)));
}

static void fill_pieces(Arena arenas[2])
{
    enum { COUNT = 600 };
    uint8_t *pieces[COUNT];
    size_t sizes[COUNT];
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++) {
        sizes[i] = next_random(&seed) % (1u << i % 18);
        pieces[i] = memset(arena_allocate(&arenas[next_random(&seed) % 2], sizes[i]), i, sizes[i]);
        assert_int_equal((uintptr_t)pieces[i] % 8, 0);
    }
    for (int i = 0; i < COUNT; i++)
        assert_filled(pieces[i], sizes[i], (uint8_t)i);
}

static void pieces_are_apart_and_a_repeat_is_free(void **state)
{
    (void)state;
    fill_pieces((Arena[]){arena_open(&job), arena_open(&job)});
    size_t calls = ledger.calls;
    job_reset(&job);
    fill_pieces((Arena[]){arena_open(&job), arena_open(&job)});
    assert_int_equal(ledger.calls, calls);
}

static void released_and_discarded_memory_is_lent_again(void **state)
{
    (void)state;
    enum { LARGE = 100000 };
    Arena arena = arena_open(&job);
    void *first = arena_allocate(&arena, LARGE);
    arena_discard(&arena, first, LARGE);
    assert_ptr_equal(arena_allocate(&arena, LARGE), first);
    arena_release(&arena);
    assert_ptr_equal(arena_allocate(&job.arena, LARGE), first);
    assert_int_equal(ledger.calls, 1);
}

static void a_kept_arena_outlasts_the_job(void **state)
{
    (void)state;
    Arena kept = arena_open(&job);
    uint8_t *memory = memset(arena_allocate(&kept, 1000), 7, 1000);
    arena_keep(&kept);
    job_reset(&job);
    fill_pieces((Arena[]){arena_open(&job), arena_open(&job)});
    assert_filled(memory, 1000, 7);
}

static void arrays_and_texts_keep_what_they_hold(void **state)
{
    (void)state;
    Words words = {0};
    Text text = {.arena = &job.arena};
    for (uint32_t i = 0; i < 100000; i++) {
        words_add(&job.arena, &words, i);
        text_char(&text, 'x');
    }
    uint32_t expected = 0;
    array_for (const uint32_t, word, &words)
        assert_int_equal(*word, expected++);
    assert_int_equal(expected, 100000);
    assert_int_equal(strspn(text_finish(&text), "x"), 100000);
}

static void allocate_words(void *count)
{
    NEW(&job.arena, uint64_t, *(size_t *)count);
    fail_msg("the allocation returned");
}

static void failure_and_overflow_end_the_job(void **state)
{
    (void)state;
    size_t counts[] = {1, SIZE_MAX / 8 + 2};
    ledger.failing_call = 1;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        job_reset(&job);
        job_run(&job, allocate_words, &counts[i]);
        assert_int_equal(job.status, WEFT_OUT_OF_MEMORY);
    }
    assert_int_equal(ledger.calls, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(pieces_are_apart_and_a_repeat_is_free, open_job, close_job),
        cmocka_unit_test_setup_teardown(released_and_discarded_memory_is_lent_again, open_job, close_job),
        cmocka_unit_test_setup_teardown(a_kept_arena_outlasts_the_job, open_job, close_job),
        cmocka_unit_test_setup_teardown(arrays_and_texts_keep_what_they_hold, open_job, close_job),
        cmocka_unit_test_setup_teardown(failure_and_overflow_end_the_job, open_job, close_job),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
