#include "support/ledger.h"

#include <stdlib.h>
#include <string.h>

static void *allocate(void *user, size_t size)
{
    Ledger *ledger = user;
    void *memory = ++ledger->calls == ledger->failing_call ? NULL : malloc(size);
    if (!memory)
        return NULL;
    ledger->bytes_held += size;
    /* Output that depended on fresh memory would differ from one block to the next. */
    return memset(memory, (int)(ledger->calls * 37 % 256), size);
}

static void release(void *user, void *memory, size_t size)
{
    ((Ledger *)user)->bytes_held -= size;
    free(memory);
}

weft_allocator ledger_allocator(Ledger *ledger)
{
    return (weft_allocator){allocate, release, ledger};
}
