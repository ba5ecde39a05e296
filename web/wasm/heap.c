/* A malloc of 300 bytes, where the C library's is 10 KB. It never joins or splits blocks, which suits what the binding
 * asks for: small pieces that go at the end of a call, and slabs that the context keeps. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE_SIZE = 65536, STEPS = 4, LARGEST_BLOCK = INT32_MAX };

typedef struct Block {
    struct Block *next_free;
    size_t size; /* With this header. */
} Block;

/* Sizes have four steps to a doubling, and each has a list. */
static Block *free_blocks[32][2 * STEPS];
static uint64_t cursor, end;

/* Rounds the size up to its step. */
static Block **list_for(size_t *size)
{
    int shift = 29 - __builtin_clzl((*size - 1) | 32);
    size_t step = (*size - 1) >> shift;
    *size = (step + 1) << shift;
    return &free_blocks[shift][step];
}

static Block *new_block(size_t size)
{
    if (!end)
        cursor = end = (uint64_t)__builtin_wasm_memory_size(0) * PAGE_SIZE;
    size_t pages = cursor + size > end ? (size_t)((cursor + size - end) / PAGE_SIZE) + 1 : 0;
    if (pages && __builtin_wasm_memory_grow(0, pages) == SIZE_MAX)
        return NULL;
    end += (uint64_t)pages * PAGE_SIZE;
    Block *block = (Block *)(uintptr_t)cursor; /* NOLINT(performance-no-int-to-ptr) */
    cursor += size;
    *block = (Block){.size = size};
    return block;
}

void *malloc(size_t size)
{
    if (size > LARGEST_BLOCK)
        return NULL;
    size += sizeof(Block);
    Block **list = list_for(&size), *block = *list ? *list : new_block(size);
    if (!block)
        return NULL;
    *list = block->next_free;
    return block + 1;
}

void free(void *ptr)
{
    if (!ptr)
        return;
    Block *block = (Block *)ptr - 1, **list = list_for(&block->size);
    block->next_free = *list;
    *list = block;
}

void *realloc(void *ptr, size_t size)
{
    size_t room = ptr ? ((Block *)ptr - 1)->size - sizeof(Block) : 0;
    if (ptr && size <= room)
        return ptr;
    void *moved = malloc(size);
    if (moved && ptr) {
        memcpy(moved, ptr, room);
        free(ptr);
    }
    return moved;
}
