#include "pass/dependence.h"

static void fill_with_zeros(Arena *arena, Words *words, uint32_t count)
{
    words->count = 0;
    array_reserve(arena, words, count + 1);
    memset(words->items, 0, count * sizeof *words->items);
}

void graph_reset(Graph *graph, uint32_t fixed_nodes, uint32_t variables)
{
    graph->nodes.count = graph->log.count = 0;
    while (graph->nodes.count < fixed_nodes)
        graph_node(graph, 0, 0, 0);
    fill_with_zeros(graph->arena, &graph->current, variables);
    fill_with_zeros(graph->arena, &graph->stamps, variables);
}

void graph_add_edge(Graph *graph, Node from, Node to)
{
    NodeInfo info = graph->nodes.items[from];
    if (to == info.left || to == from)
        return;
    Node right = graph_union(graph, info.right, to);
    graph->nodes.items[from].right = right;
}

void graph_undo(Graph *graph, uint32_t mark)
{
    uint32_t stamp = ++graph->clock, kept = mark;
    for (uint32_t i = mark; i < graph->log.count; i++) {
        Binding change = graph->log.items[i];
        if (graph->stamps.items[change.variable] == stamp)
            continue;
        graph->stamps.items[change.variable] = stamp;
        graph->current.items[change.variable] = change.node;
        graph->log.items[kept++] = change;
    }
    graph->log.count = kept;
}

void join_open(Graph *graph, Join *join)
{
    join->id = ++graph->clock;
    join->cursor = graph->log.count;
    join->is_reached = false;
    join->variables.count = join->values.count = 0;
}

void join_arrive(Graph *graph, Join *join)
{
    uint32_t stamp = ++graph->clock;
    for (; join->cursor < graph->log.count; join->cursor++) {
        Binding change = graph->log.items[join->cursor];
        if (graph->stamps.items[change.variable] == stamp)
            continue;
        graph->stamps.items[change.variable] = stamp;
        Node *node = map_at(graph->arena, &graph->joined, join->id, change.variable);
        if (!*node) {
            /* Paths that came earlier had not changed this variable. */
            *node = graph_node(graph, join->is_reached ? change.node : 0, 0, 0);
            *array_add(graph->arena, &join->variables) = (Binding){change.variable, *node};
        }
        graph_add_edge(graph, *node, graph->current.items[change.variable]);
    }
    join->is_reached = true;
}

void join_add_value(Graph *graph, Join *join, uint32_t index, Node node)
{
    if (index == join->values.count)
        words_add(graph->arena, &join->values, graph_node(graph, node, 0, 0));
    else
        graph_add_edge(graph, join->values.items[index], node);
}

void join_enter(Graph *graph, const Join *join)
{
    array_for (const Binding, binding, &join->variables)
        graph->current.items[binding->variable] = binding->node;
}

bool *graph_dependents(const Graph *graph, Node last_source, Arena *arena)
{
    uint32_t count = graph->nodes.count;
    /* An edge is twice its node, plus one for the right. */
    uint32_t *first_in = NEW_ZEROED(arena, uint32_t, count), *next_in = NEW(arena, uint32_t, 2 * (size_t)count);
    for (uint32_t edge = 2; edge < 2 * count; edge++) {
        Node target = edge % 2 ? graph->nodes.items[edge / 2].right : graph->nodes.items[edge / 2].left;
        next_in[edge] = first_in[target];
        first_in[target] = edge;
    }
    bool *depends = NEW_ZEROED(arena, bool, count);
    Words pending = {0};
    for (Node source = 1; source <= last_source; source++)
        words_add(arena, &pending, source);
    while (pending.count) {
        Node node = pending.items[--pending.count];
        for (uint32_t edge = depends[node] ? 0 : first_in[node]; edge; edge = next_in[edge])
            words_add(arena, &pending, edge / 2);
        depends[node] = true;
    }
    return depends;
}
