/* measure_memory TARGET FILE: prints the most bytes that a new context holds while it translates the file, and how
 * often a second translation calls the C allocator. Needs glibc. */
#include <stdio.h>
#include <stdlib.h>

#include "input.h"

/* Replacing the allocator also catches what libc allocates on the library's behalf, as qsort may. */
void *glibc_malloc(size_t size) __asm__("__libc_malloc");
void *glibc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *glibc_realloc(void *memory, size_t size) __asm__("__libc_realloc");

static volatile size_t allocator_calls;

WEFT_API void *malloc(size_t size)
{
    allocator_calls++;
    return glibc_malloc(size);
}

WEFT_API void *calloc(size_t nmemb, size_t size)
{
    allocator_calls++;
    return glibc_calloc(nmemb, size);
}

WEFT_API void *realloc(void *ptr, size_t size)
{
    allocator_calls++;
    return glibc_realloc(ptr, size);
}

typedef struct Usage {
    size_t held, peak;
} Usage;

static void *allocate(void *user, size_t size)
{
    Usage *usage = user;
    usage->held += size;
    if (usage->held > usage->peak)
        usage->peak = usage->held;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size)
{
    ((Usage *)user)->held -= size;
    free(memory);
}

int main(int count, char **arguments)
{
    if (count != 3)
        die("usage", "measure_memory TARGET FILE");
    weft_language language = weft_language_from_name(arguments[1]);
    weft_source source = load_source(arguments[2]);
    Usage usage = {0};
    allocator_calls = 0;
    weft_context *weft = weft_create(&(weft_allocator){allocate, release, &usage});
    if (!translate(weft, &source, language))
        die(source.name, "is unsupported");
    if (!allocator_calls)
        die("malloc", "is not being counted");
    allocator_calls = 0;
    translate(weft, &source, language);
    size_t warm_calls = allocator_calls;
    printf("%zu %zu\n", usage.peak, warm_calls);
    weft_destroy(weft);
    free((void *)source.data);
    return 0;
}
