#include "base/arena.h"

#include "base/job.h"

#ifdef ARENA_SANITIZED
#include <sanitizer/asan_interface.h>
enum { RED_ZONE = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(memory, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(memory, size) ((void)0)
enum { RED_ZONE = 0 };
#endif

enum { FIRST_CHUNK = 32 << 10, LARGEST_CHUNK = 1 << 20, LARGE_ALLOCATION = 16 << 10 };

struct PoolBlock {
    PoolBlock *next;
    size_t size;
    uint64_t owner; /* 0 while free. */
    bool kept;
    uint64_t memory[];
};

static void free_block(PoolBlock *block)
{
    block->owner = 0;
    block->kept = false;
    ASAN_POISON_MEMORY_REGION(block->memory, block->size);
}

void pool_reclaim(Pool *pool)
{
    for (PoolBlock *block = pool->blocks; block; block = block->next)
        if (block->owner && !block->kept)
            free_block(block);
}

void pool_destroy(Pool *pool)
{
    while (pool->blocks) {
        PoolBlock *block = pool->blocks;
        pool->blocks = block->next;
        ASAN_UNPOISON_MEMORY_REGION(block->memory, block->size);
        pool->allocator.release(pool->allocator.user, block, sizeof *block + block->size);
    }
}

/* First fit, in the order of creation. Repeating a job then repeats every choice, and so needs no new block.
 * Sizes have eight steps to a doubling, which bounds both the waste and how many sizes a context collects. */
static PoolBlock *borrow_block(Arena *arena, size_t size)
{
    Pool *pool = &arena->job->pool;
    PoolBlock **link = &pool->blocks;
    while (*link && ((*link)->owner || (*link)->size < size || (*link)->size / 4 > size))
        link = &(*link)->next;
    if (!*link) {
        size = (size_t)round_up(size, (uint64_t)1 << (bit_length(size) - 4));
        PoolBlock *block = pool->allocator.allocate(pool->allocator.user, sizeof *block + size);
        if (!block)
            job_out_of_memory(arena->job);
        *block = (PoolBlock){.size = size};
        free_block(block);
        *link = block;
    }
    (*link)->owner = arena->owner;
    return *link;
}

Arena arena_open(Job *job)
{
    return (Arena){.job = job, .owner = ++job->pool.last_owner, .chunk_size = FIRST_CHUNK};
}

void arena_release(Arena *arena)
{
    /* The arena may live in one of its own blocks. */
    Arena released = *arena;
    *arena = arena_open(released.job);
    for (PoolBlock *block = released.job->pool.blocks; block; block = block->next)
        if (block->owner == released.owner)
            free_block(block);
}

void arena_keep(Arena *arena)
{
    for (PoolBlock *block = arena->job->pool.blocks; block; block = block->next)
        if (block->owner == arena->owner)
            block->kept = true;
}

void arena_discard(Arena *arena, const void *memory, size_t size)
{
    if (size < LARGE_ALLOCATION)
        return;
    /* A large allocation that fitted in a chunk is never at its start, so this finds only whole blocks. */
    for (PoolBlock *block = arena->job->pool.blocks; block; block = block->next)
        if ((const void *)block->memory == memory && block->owner == arena->owner)
            free_block(block);
}

void *arena_allocate_slowly(Arena *arena, size_t size)
{
    if (size > SIZE_MAX / 4)
        job_out_of_memory(arena->job);
    size_t padded = (size_t)round_up(size + RED_ZONE, 8);
    char *memory;
    if (size >= LARGE_ALLOCATION) {
        memory = (char *)borrow_block(arena, padded)->memory;
    } else {
        if (!arena->cursor || padded > (size_t)(arena->end - arena->cursor)) {
            PoolBlock *chunk = borrow_block(arena, arena->chunk_size);
            arena->cursor = (char *)(chunk->memory + 1);
            arena->end = (char *)chunk->memory + chunk->size;
            if (arena->chunk_size < LARGEST_CHUNK)
                arena->chunk_size += arena->chunk_size / 2;
        }
        memory = arena->cursor;
        arena->cursor += padded;
    }
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_zeroed(Arena *arena, size_t size)
{
    return memset(arena_allocate(arena, size), 0, size);
}

void *arena_copy(Arena *arena, const void *memory, size_t size)
{
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, memory, size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length)
{
    char *copy = memcpy(arena_allocate(arena, length + 1), text, length);
    copy[length] = 0;
    return copy;
}

void *array_grow(Arena *arena, void *items, uint32_t count, uint32_t *capacity, uint32_t extra, size_t item_size)
{
    uint64_t wanted = (uint64_t)count + max_u32(extra, max_u32(count, 8));
    if (wanted > INT32_MAX)
        job_out_of_memory(arena->job);
    void *grown = arena_allocate(arena, array_bytes((size_t)wanted, item_size));
    if (count)
        memcpy(grown, items, count * item_size);
    *capacity = (uint32_t)wanted;
    return grown;
}
