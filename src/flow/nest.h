/* Structures a machine's control-flow graph, whatever its shape, while flow/registers.h follows the registers. Unlike
 * flow/graph.h it needs no hints and no phis: it finds the loops, and gives one with several entries a dispatcher. */
#ifndef WEFT_FLOW_NEST_H
#define WEFT_FLOW_NEST_H

#include "flow/graph.h"
#include "flow/registers.h"

typedef struct Nest {
    /* Of its blocks only the endings and edges count, and none is a switch. The callbacks are not used. */
    FlowGraph graph;
    Registers *registers;
    uint32_t label_place; /* A register for the dispatchers. */

    void *reader;
    /* Builds a block's instructions, and returns its condition if it branches. One that leaves also gets a return. */
    Value (*build_block)(void *reader, uint32_t block);
    /* Calls loop_will_set for each register that a block may set. */
    void (*list_writes)(void *reader, uint32_t block);
} Nest;

/* Builds the rest of the function. No edge may lead to the entry block. */
void nest_build(Nest *nest, Arena *scratch);

#endif
