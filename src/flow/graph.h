/* A scratch control-flow graph, and the structured code that is made from it. It knows no language: a reader lists a
 * function's blocks and edges, and is then called back to build each block, in an order that respects dominance.
 *
 * Any reducible graph will do. Blocks that cannot be reached are never built. */
#ifndef WEFT_FLOW_GRAPH_H
#define WEFT_FLOW_GRAPH_H

#include "ir/builder.h"

/* Blocks are numbered from 1, where the function starts. */
enum { NO_BLOCK = 0, ENTRY_BLOCK = 1 };

typedef enum FlowEnding {
    FLOW_LEAVE,  /* No edge: the reader builds a return, a kill or an unreachable. */
    FLOW_JUMP,   /* One edge. */
    FLOW_BRANCH, /* Two different targets: if true, if false. */
    FLOW_SWITCH  /* The default, then the cases. */
} FlowEnding;

typedef struct FlowEdge {
    uint64_t match; /* A case's bits. */
    uint32_t target;
} FlowEdge;

typedef struct FlowBlock {
    FlowEnding ending;
    bool is_loop;    /* Only such a block may be the target of a back edge. */
    uint32_t offset; /* In the source, of its ending. */
    uint32_t first_edge, edge_count;
    uint32_t first_parameter, parameter_count; /* Its phis. */
    uint32_t merge;                            /* Where the paths that part here are to meet again, if anywhere. */
    uint32_t continuing;                       /* Where a loop's iterations meet before its back edge, if anywhere. */
} FlowBlock;

typedef struct FlowGraph {
    ARRAY(FlowBlock) blocks; /* The first is not used. */
    ARRAY(FlowEdge) edges;
    Words parameter_types;

    void *reader;
    /* Builds a block's instructions, and returns its condition or selector. It may use any value that was built
     * before, in scope or not. */
    Value (*build_block)(void *reader, uint32_t block, const Value *parameters);
    /* Gives a value for each parameter of `to`. */
    void (*find_arguments)(void *reader, uint32_t from, uint32_t to, Value *arguments);
} FlowGraph;

/* Builds the code of the function that `b` has begun, and finishes it. `function` is its index in the module. */
void flow_build(FlowGraph *graph, Builder *b, uint32_t function, Arena *scratch);

#endif
