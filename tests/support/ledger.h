/* An allocator that counts, checks the sizes that come back, and can be told to fail. */
#ifndef WEFT_TESTS_LEDGER_H
#define WEFT_TESTS_LEDGER_H

#include "weft.h"

typedef struct Ledger {
    size_t calls, bytes_held;
    size_t failing_call; /* Counted from 1. */
} Ledger;

weft_allocator ledger_allocator(Ledger *ledger);

#endif
