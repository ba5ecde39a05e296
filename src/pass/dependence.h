/* A graph of what depends on what, and the current node of each variable as structured control flow forks and joins.
 *
 * Every change to a variable is logged. A join then looks only at the changes since it was last reached, so the work
 * is in proportion to the stores, not to variables times branches. */
#ifndef WEFT_PASS_DEPENDENCE_H
#define WEFT_PASS_DEPENDENCE_H

#include "base/hash.h"

/* 0 depends on nothing. */
typedef uint32_t Node;

typedef struct NodeInfo {
    Node left, right;
    uint32_t offset; /* In the source, where that helps a message. */
    uint32_t visit;
} NodeInfo;

typedef struct Binding {
    uint32_t variable;
    Node node;
} Binding;

typedef struct Graph {
    Arena *arena;
    ARRAY(NodeInfo) nodes;
    Words current, stamps; /* By variable. */
    ARRAY(Binding) log;    /* Each changed variable, with its node before the change. */
    Map joined;            /* From a join's id and a variable to its node there. */
    uint32_t clock;
} Graph;

/* A place where paths meet. */
typedef struct Join {
    uint32_t id, cursor;
    bool is_reached;
    ARRAY(Binding) variables;
    Words values;
} Join;

/* Starts again, with `fixed_nodes` that have no edges. */
void graph_reset(Graph *graph, uint32_t fixed_nodes, uint32_t variables);

static inline Node graph_node(Graph *graph, Node left, Node right, uint32_t offset)
{
    *array_add(graph->arena, &graph->nodes) = (NodeInfo){left, right, offset, 0};
    return graph->nodes.count - 1;
}

/* A node that depends on both. */
static inline Node graph_union(Graph *graph, Node a, Node b)
{
    return !a || a == b ? b : !b ? a : graph_node(graph, a, b, 0);
}

/* `from` was made by graph_node for the purpose. */
void graph_add_edge(Graph *graph, Node from, Node to);

/* For each node, whether it depends on one of the nodes from 1 to `last_source`. */
bool *graph_dependents(const Graph *graph, Node last_source, Arena *arena);

static inline void graph_assign(Graph *graph, uint32_t variable, Node node)
{
    *array_add(graph->arena, &graph->log) = (Binding){variable, graph->current.items[variable]};
    graph->current.items[variable] = node;
}

/* Gives the variables the nodes that they had when the log was `mark` long, and leaves one entry for each from there.
 * A join whose cursor is past the mark must then be set back to it. */
void graph_undo(Graph *graph, uint32_t mark);

/* Readies a join for paths that fork from here. It keeps its memory from an earlier use. */
void join_open(Graph *graph, Join *join);
void join_arrive(Graph *graph, Join *join);
void join_add_value(Graph *graph, Join *join, uint32_t index, Node node);
/* Carries on from the join, after graph_undo has gone back to the fork. */
void join_enter(Graph *graph, const Join *join);

#endif
