/* What the steps of flow_build share. */
#ifndef WEFT_FLOW_FLOW_H
#define WEFT_FLOW_FLOW_H

#include "flow/graph.h"

typedef enum Placement {
    PLACED_INLINE,    /* At the one forward edge that reaches it. */
    PLACED_AS_JOIN,   /* After a construct at the end of its parent. */
    PLACED_AS_MERGE,  /* After all the constructs of its parent. */
    PLACED_CONTINUING /* In the continuing block of its parent's loop. */
} Placement;

/* A block's place in the dominator tree, but with a merge or continuing block straight under its header. */
typedef struct FlowPlace {
    Placement placement;
    uint32_t order; /* In reverse postorder, from 1. 0 if it cannot be reached. */
    uint32_t parent, depth;
    uint32_t ancestor; /* Far enough up that any other is a logarithmic number of steps away. */
    uint32_t arrivals, last_arrival;
    uint32_t first_join, next_join; /* The children that are joins, in order. */
} FlowPlace;

/* place.c. Returns a place for each block, and forgets the merge and continuing blocks that turn out not to be. */
FlowPlace *flow_place_blocks(FlowGraph *graph, Arena *scratch);

/* Each block's innermost loop, which is named by its header. A header is in its own loop. */
typedef struct LoopPlace {
    uint32_t loop;
    uint32_t outer, depth; /* Of a header: the loop around its own, and how many it is in. */
    Words members;         /* Of a header: every other block of its loop, but for inner dispatchers. */
} LoopPlace;

/* loops.c. Finds the loops of any graph. One with several entries gets a new block for its header, a dispatcher: a
 * switch over the entries. An edge that now leads there has, as its `match`, the case that it wants. */
LoopPlace *flow_find_loops(FlowGraph *graph, Module *module, Arena *scratch);

/* carry.c. Brings every use into the scope of its value. */
void flow_carry_values(Module *module, uint32_t function, Arena *scratch);

#endif
