/* An entry point's inputs and outputs as WGSL has them: only scalars and vectors, one to a location. A matrix or array
 * is taken apart into leaves, and leaves that share a location are put together in one slot. */
#ifndef WEFT_WGSL_WRITE_SLOTS_H
#define WEFT_WGSL_WRITE_SLOTS_H

#include "wgsl/write/writer.h"

typedef struct Slot {
    Varying varying;
    Type type;
    Name name;
    bool is_invariant;
    uint32_t leaf_count;
} Slot;

typedef struct Leaf {
    Value global;
    Type type;
    const char *path; /* From the global: "[1][2]". */
    uint32_t slot, component;
} Leaf;

typedef struct Side {
    ARRAY(Slot) slots;
    ARRAY(Leaf) leaves;
    bool is_input;
} Side;

struct Stagework {
    const EntryPoint *entry;
    Side inputs, outputs;
    Name output_struct;
};

/* Fills in both sides from `stage->entry`. */
void gather_interface(WgslWriter *w, Stagework *stage);

#endif
