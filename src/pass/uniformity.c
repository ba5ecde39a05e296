/* Each function becomes a graph in which a node points to what its uniformity depends on. A demand for uniformity
 * fails if its node reaches a source of difference. If it reaches the function's entry or a parameter, it passes to
 * the callers.
 *
 * The specification makes every expression depend on the control flow around it. Here only what outlives its block
 * does (stores, exits, returns and conditions), which comes to the same with far fewer nodes. */
#include "pass/uniformity.h"

#include "ir/uses.h"
#include "pass/dependence.h"

enum {
    DIFFERS = 1,
    DIFFERS_BETWEEN_SUBGROUPS,
    ENTRY_CONTROL,
    FIRST_PARAMETER /* Two nodes each: its value, and what it points to. */
};

typedef struct Demand {
    Node node;
    uint8_t kind, severity;
    bool is_operand;         /* Otherwise it is control flow that must be uniform. */
    uint32_t origin, offset; /* Of the operation, and of it or the call that leads to it. */
} Demand;

typedef ARRAY(Demand) Demands;

/* What callers need to know, in terms of the fixed nodes. */
typedef struct Summary {
    Demands demands;
    Words result;
    Words *contents; /* By parameter: what a pointer's memory depends on afterwards. */
} Summary;

typedef struct Frame {
    Value control;
    uint32_t blocks;            /* How many have started. */
    uint32_t mark, block_mark;  /* In the log. */
    uint32_t furthest_target;   /* The depth of the outermost construct that something inside leaves or continues. */
    Node before, inside, after; /* Control flow. */
    Join exit, continuing, header;
} Frame;

typedef struct Analysis {
    Module *module;
    const Map *marks; /* NULL to report nothing, and only gather `failures`. */
    uint32_t failures, barrier_offset;
    Graph graph;
    Summary *summaries;
    Node *input_nodes; /* By global. */

    const Function *function;
    Words nodes; /* By instruction. A control instruction has its depth here. */
    ARRAY(Frame) frames;
    uint32_t depth;
    Node control, result;
    Node *final_contents;
    const Join *entered; /* Whose values the next parameters or results are. */
    Demands demands;
    Words stack;
    Node *controls; /* If set, gets the control flow at each instruction. */
} Analysis;

static inline Node node_of(const Analysis *a, Value value)
{
    if (value_is_code(value))
        return a->nodes.items[value];
    bool is_parameter = value - VALUE_LOCAL < a->function->parameter_count;
    return is_parameter ? FIRST_PARAMETER + 2 * value_index(value) : 0;
}

static Node controlled(Analysis *a, Value value)
{
    return graph_union(&a->graph, a->control, node_of(a, value));
}

static inline Node operands_node(Analysis *a, const Inst *inst)
{
    Node node = 0;
    for (uint32_t i = 0; i < inst->count; i++)
        node = graph_union(&a->graph, node, node_of(a, inst_operands(inst)[i]));
    return node;
}

static Node source(Analysis *a, Node kind, const Inst *inst)
{
    return kind ? graph_node(&a->graph, kind, 0, inst->offset) : 0;
}

static uint32_t mark_at(const Analysis *a, const Inst *inst, Mark mark)
{
    return a->marks ? map_get(a->marks, inst->offset, mark) : 0;
}

static const TypeInfo *type_of_value(const Analysis *a, Value value)
{
    return type_info(a->module, value_inst(a->module, a->function, value)->type);
}

/* The function-space variable or parameter that a value points into, or UINT32_MAX. */
static uint32_t tracked_variable(const Analysis *a, Value pointer)
{
    Value root = pointer_root(a->function, pointer);
    if (root < VALUE_LOCAL)
        return UINT32_MAX;
    const TypeInfo *type = type_of_value(a, root);
    return type->kind == KIND_POINTER && type->space == SPACE_FUNCTION ? value_index(root) : UINT32_MAX;
}

static Node load_node(Analysis *a, const Inst *inst, Value pointer)
{
    const TypeInfo *type = type_of_value(a, pointer);
    Value root = pointer_root(a->function, pointer);
    const Global *global = type->space == SPACE_INPUT ? value_global(a->module, root) : NULL;
    Node contents = 0;
    if (type->space == SPACE_FUNCTION && root >= VALUE_LOCAL)
        contents = a->graph.current.items[value_index(root)];
    else if (global && !mark_at(a, inst, MARK_DIFFERS))
        contents = source(a, a->input_nodes[global - a->module->globals.items], inst);
    else if (type->space == SPACE_INPUT || type->access & ACCESS_WRITE)
        return source(a, DIFFERS, inst);
    return graph_union(&a->graph, contents, node_of(a, pointer));
}

static void store(Analysis *a, Value pointer, Node node)
{
    uint32_t variable = tracked_variable(a, pointer);
    if (variable == UINT32_MAX)
        return;
    if (value_is_code(pointer)) /* Only a part, so the rest stays. */
        node =
            graph_union(&a->graph, node, graph_union(&a->graph, a->graph.current.items[variable], node_of(a, pointer)));
    graph_assign(&a->graph, variable, graph_union(&a->graph, a->control, node));
}

static void demand(Analysis *a, Demand wanted, Node node, const Inst *inst)
{
    wanted.node = node;
    wanted.offset = inst->offset;
    if (node && wanted.severity != SEVERITY_OFF)
        *array_add(a->graph.arena, &a->demands) = wanted;
}

static Node collective_node(Analysis *a, const Inst *inst)
{
    Op op = inst->op;
    Demand wanted = {.kind = op_is_subgroup(op)     ? NONUNIFORM_SUBGROUP
                             : op_is_derivative(op) ? NONUNIFORM_DERIVATIVE
                                                    : NONUNIFORM_BARRIER,
                     .severity = (uint8_t)mark_at(a, inst, MARK_SEVERITY),
                     .origin = inst->offset};
    demand(a, wanted, a->control, inst);
    wanted.is_operand = true;
    if (op == OP_UNIFORM_LOAD || (op >= OP_SHUFFLE_XOR && op <= OP_SHUFFLE_DOWN))
        demand(a, wanted, node_of(a, inst->few[inst->count - 1]), inst);
    if (op == OP_UNIFORM_LOAD || op == OP_BARRIER)
        return 0;
    if (op_has(op, OP_VARIES) || inst->immediate != SCAN_REDUCE)
        return source(a, DIFFERS, inst);
    return graph_union(&a->graph, source(a, DIFFERS_BETWEEN_SUBGROUPS, inst), operands_node(a, inst));
}

/* What one of the callee's fixed nodes is at this call. */
static Node argument_node(Analysis *a, const Inst *call, Node fixed)
{
    if (fixed < FIRST_PARAMETER)
        return fixed == ENTRY_CONTROL ? a->control : source(a, fixed, call);
    Value argument = inst_operands(call)[(fixed - FIRST_PARAMETER) / 2];
    return (fixed - FIRST_PARAMETER) % 2 ? load_node(a, call, argument) : node_of(a, argument);
}

static Node arguments_node(Analysis *a, const Inst *call, const Words *fixed_nodes)
{
    Node node = 0;
    array_for (const Node, fixed, fixed_nodes)
        node = graph_union(&a->graph, node, argument_node(a, call, *fixed));
    return node;
}

static Node call_node(Analysis *a, const Inst *call)
{
    const Summary *summary = &a->summaries[call->immediate];
    array_for (const Demand, wanted, &summary->demands)
        demand(a, *wanted, argument_node(a, call, wanted->node), call);
    Node result = arguments_node(a, call, &summary->result);
    /* Every argument's new contents are found from the old ones before any is stored. */
    a->stack.count = 0;
    for (uint32_t i = 0; i < call->count; i++)
        words_add(a->graph.arena, &a->stack, arguments_node(a, call, &summary->contents[i]));
    for (uint32_t i = 0; i < call->count; i++)
        store(a, inst_operands(call)[i], a->stack.items[i]);
    return result;
}

static Frame *innermost(const Analysis *a)
{
    return &a->frames.items[a->depth];
}

static void open_control(Analysis *a, Value control, const Inst *inst)
{
    if (++a->depth == a->frames.count)
        *array_add(a->graph.arena, &a->frames) = (Frame){0};
    Frame *frame = innermost(a);
    frame->control = control;
    frame->blocks = 0;
    frame->mark = a->graph.log.count;
    frame->furthest_target = a->depth;
    frame->before = a->control;
    frame->after = 0;
    Node choice = inst->count ? node_of(a, inst->few[0]) : 0;
    frame->inside = choice ? graph_node(&a->graph, a->control, choice, inst->offset) : a->control;
    join_open(&a->graph, &frame->exit);
}

static void undo(Analysis *a, uint32_t mark)
{
    if (mark == a->graph.log.count)
        return;
    graph_undo(&a->graph, mark);
    for (Frame *frame = innermost(a); frame > a->frames.items; frame--) {
        frame->exit.cursor = min_u32(frame->exit.cursor, mark);
        frame->continuing.cursor = min_u32(frame->continuing.cursor, mark);
    }
}

/* A variable that the loop writes gets a node at its top, for the back edge to add to. */
static void add_header_variable(Analysis *a, Join *header, Value pointer)
{
    Graph *graph = &a->graph;
    uint32_t variable = tracked_variable(a, pointer);
    if (variable == UINT32_MAX || graph->stamps.items[variable] == header->id)
        return;
    graph->stamps.items[variable] = header->id;
    graph_assign(graph, variable, graph_node(graph, graph->current.items[variable], 0, 0));
    *array_add(graph->arena, &header->variables) = (Binding){variable, graph->current.items[variable]};
}

static void enter_loop(Analysis *a, Frame *frame, uint32_t first)
{
    const Inst *code = a->function->code.items;
    join_open(&a->graph, &frame->header);
    for (const Inst *inst = &code[first], *end = &code[code[frame->control].immediate]; inst < end; inst++)
        if (inst->op == OP_STORE)
            add_header_variable(a, &frame->header, inst->few[0]);
        else if (inst->op == OP_CALL)
            for (uint32_t i = 0; i < inst->count; i++)
                add_header_variable(a, &frame->header, inst_operands(inst)[i]);
    frame->inside = graph_node(&a->graph, a->control, 0, 0);
    join_open(&a->graph, &frame->continuing);
}

/* Returns the instruction to go on after: a continuing block that nothing reaches is skipped. */
static uint32_t start_block(Analysis *a, uint32_t at)
{
    Frame *frame = innermost(a);
    bool is_loop = a->function->code.items[frame->control].op == OP_LOOP;
    uint32_t index = frame->blocks++;
    if (index > (uint32_t)is_loop)
        undo(a, frame->block_mark);
    frame->block_mark = a->graph.log.count;
    a->entered = index == 1 ? &frame->header : &frame->continuing;
    if (!is_loop || index < 2) {
        a->control = frame->inside;
        return at;
    }
    join_enter(&a->graph, &frame->continuing);
    return frame->continuing.is_reached ? at : next_block(a->function, at) - 1;
}

static void close_control(Analysis *a)
{
    Frame *frame = innermost(a);
    undo(a, frame->mark);
    join_enter(&a->graph, &frame->exit);
    a->entered = &frame->exit;
    /* Invocations reconverge, unless some may have left for somewhere further out. */
    a->control =
        frame->furthest_target < a->depth ? graph_union(&a->graph, frame->after, frame->inside) : frame->before;
    a->depth--;
    innermost(a)->furthest_target = min_u32(innermost(a)->furthest_target, frame->furthest_target);
}

static void pass_values(Analysis *a, Join *join, const Value *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        join_add_value(&a->graph, join, i, controlled(a, values[i]));
}

static void repeat_loop(Analysis *a, Frame *frame, const Value *values, uint32_t count)
{
    array_for (const Binding, binding, &frame->header.variables)
        graph_add_edge(&a->graph, binding->node, a->graph.current.items[binding->variable]);
    graph_add_edge(&a->graph, frame->inside, a->control);
    pass_values(a, &frame->header, values, count);
}

/* Returns the depth of its target. */
static uint32_t jump(Analysis *a, uint32_t at, const Inst *inst)
{
    const Value *values = inst_operands(inst) + 1;
    uint32_t depth = a->nodes.items[values[-1]], count = inst->count - 1u;
    Frame *target = &a->frames.items[depth];
    if (inst->op == OP_NEXT) {
        if (target->blocks == 1)
            enter_loop(a, target, at);
        repeat_loop(a, target, values, count);
        return depth;
    }
    if (inst->op == OP_BREAK_IF) {
        a->control = graph_node(&a->graph, a->control, node_of(a, values[0]), inst->offset);
        repeat_loop(a, target, values + 1, inst->immediate);
        values += 1 + inst->immediate;
        count -= 1 + inst->immediate;
    }
    Join *join = inst->op == OP_CONTINUE ? &target->continuing : &target->exit;
    join_arrive(&a->graph, join);
    pass_values(a, join, values, count);
    return depth;
}

static void terminate(Analysis *a, uint32_t at, const Inst *inst)
{
    Frame *frame = innermost(a);
    if (op_has_target(inst->op)) {
        frame->furthest_target = min_u32(frame->furthest_target, jump(a, at, inst));
    } else if (inst->op != OP_UNREACHABLE) {
        frame->furthest_target = 0;
        if (inst->count)
            a->result = graph_union(&a->graph, a->result, controlled(a, inst->few[0]));
        for (uint32_t i = 0; i < a->function->parameter_count; i++)
            a->final_contents[i] = graph_union(&a->graph, a->final_contents[i], a->graph.current.items[i]);
    }
    frame->after = graph_union(&a->graph, frame->after, a->control);
}

static Node effect_node(Analysis *a, const Inst *inst)
{
    if (op_has(inst->op, OP_COLLECTIVE))
        return collective_node(a, inst);
    bool reads_writable_image =
        inst->op == OP_IMAGE_LOAD && type_of_value(a, inst_operands(inst)[0])->access == ACCESS_READ_WRITE;
    return op_has(inst->op, OP_VARIES) || reads_writable_image ? source(a, DIFFERS, inst) : operands_node(a, inst);
}

static void build_graph(Analysis *a)
{
    const Inst *code = a->function->code.items;
    for (uint32_t at = 1; at < a->function->code.count; at++) {
        const Inst *inst = &code[at];
        Node *node = &a->nodes.items[at];
        if (UNLIKELY(a->controls))
            a->controls[at] = a->control;
        if (op_has(inst->op, OP_PURE) || inst->op == OP_ACCESS) {
            *node = operands_node(a, inst);
        } else if (inst->op == OP_LOAD) {
            *node = load_node(a, inst, inst->few[0]);
        } else if (inst->op == OP_STORE) {
            store(a, inst->few[0], node_of(a, inst->few[1]));
        } else if (inst->op == OP_BLOCK) {
            at = start_block(a, at);
        } else if (inst->op == OP_END) {
            close_control(a);
        } else if (op_has(inst->op, OP_TERMINATOR)) {
            terminate(a, at, inst);
        } else if (op_has(inst->op, OP_CONTROL)) {
            open_control(a, at, inst);
            *node = a->depth;
        } else if (inst->op == OP_BLOCK_PARAMETER ||
                   (inst->op == OP_RESULT && op_has(code[inst->few[0]].op, OP_CONTROL))) {
            *node = inst->immediate < a->entered->values.count ? a->entered->values.items[inst->immediate] : 0;
        } else {
            *node = inst->op == OP_CALL ? call_node(a, inst) : effect_node(a, inst);
        }
    }
}

/* Adds the fixed nodes that `start` reaches and that this visit has not yet seen. Returns the first source of
 * difference, counting those up to `worst`, or 0. */
static Node trace(Analysis *a, Node start, uint32_t visit, Node worst, Words *fixed)
{
    Arena *arena = a->graph.arena;
    Node fixed_count = FIRST_PARAMETER + 2 * a->function->parameter_count;
    Node cause = 0;
    a->stack.count = 0;
    words_add(arena, &a->stack, start);
    while (a->stack.count) {
        Node node = a->stack.items[--a->stack.count];
        NodeInfo *info = &a->graph.nodes.items[node];
        if (!node || info->visit == visit)
            continue;
        info->visit = visit;
        if (node < fixed_count)
            words_add(arena, fixed, node);
        if (info->left && info->left <= worst && !cause)
            cause = node;
        words_add(arena, &a->stack, info->left);
        words_add(arena, &a->stack, info->right);
    }
    return cause;
}

static const char *demand_text(const Demand *wanted)
{
    if (wanted->kind == NONUNIFORM_DERIVATIVE)
        return "this takes a derivative, so it must be in uniform control flow (rule derivative_uniformity)";
    if (wanted->kind == NONUNIFORM_SUBGROUP)
        return wanted->is_operand ? "the last argument of this shuffle must be uniform (rule subgroup_uniformity)"
                                  : "a subgroup operation must be in uniform control flow (rule subgroup_uniformity)";
    return wanted->is_operand ? "the pointer of a uniform load must be uniform"
                              : "a barrier must be in uniform control flow";
}

static void report(Analysis *a, const Demand *failed, Node cause)
{
    static const weft_severity severities[] = {WEFT_ERROR, WEFT_WARNING, WEFT_NOTE};
    Job *job = a->module->job;
    job_report(job, severities[failed->severity], failed->origin, "%s", demand_text(failed));
    if (failed->offset != failed->origin)
        job_report(job, WEFT_NOTE, failed->offset, "it is reached through this call");
    job_report(job, WEFT_NOTE, a->graph.nodes.items[cause].offset,
               "it depends on this, which may differ between invocations");
    if (failed->severity == SEVERITY_ERROR)
        job_stop(job, WEFT_INVALID);
}

static void record_failure(Analysis *a, const Demand *failed, Node cause)
{
    if (a->marks)
        report(a, failed, cause);
    if (failed->kind & NONUNIFORM_BARRIER & ~a->failures)
        a->barrier_offset = failed->origin;
    a->failures |= failed->kind;
}

/* Demands of one severity and kind share a visit: what an earlier one has traced needs no second look. */
static void settle_demands(Analysis *a, Summary *summary, Severity severity, uint32_t kind)
{
    uint32_t visit = ++a->graph.clock;
    Node worst = kind == NONUNIFORM_SUBGROUP ? DIFFERS : DIFFERS_BETWEEN_SUBGROUPS;
    Words fixed = {0};
    array_for (const Demand, wanted, &a->demands) {
        if (wanted->severity != severity || wanted->kind != kind)
            continue;
        fixed.count = 0;
        Node cause = trace(a, wanted->node, visit, worst, &fixed);
        if (cause)
            record_failure(a, wanted, cause);
        array_for (const Node, node, &fixed)
            if (*node >= ENTRY_CONTROL) {
                *array_add(a->graph.arena, &summary->demands) = *wanted;
                array_last(&summary->demands)->node = *node;
            }
    }
}

static void analyse_function(Analysis *a, const Function *function, Summary *summary)
{
    Arena *arena = a->graph.arena;
    uint32_t parameters = function->parameter_count;
    a->function = function;
    a->control = ENTRY_CONTROL;
    a->result = a->demands.count = 0;
    a->final_contents = NEW_ZEROED(arena, Node, parameters);
    array_reserve(arena, &a->nodes, function->code.count);
    graph_reset(&a->graph, FIRST_PARAMETER + 2 * parameters, function->locals.count);
    for (uint32_t i = 0; i < parameters; i++)
        if (tracked_variable(a, VALUE_LOCAL | i) == i)
            a->graph.current.items[i] = FIRST_PARAMETER + 2 * i + 1;
    build_graph(a);
    for (Severity severity = SEVERITY_ERROR; a->demands.count && severity < SEVERITY_OFF; severity++)
        for (uint32_t kind = NONUNIFORM_DERIVATIVE; kind <= NONUNIFORM_BARRIER; kind <<= 1)
            settle_demands(a, summary, severity, kind);
    trace(a, a->result, ++a->graph.clock, 0, &summary->result);
    summary->contents = NEW_ZEROED(arena, Words, parameters);
    for (uint32_t i = 0; i < parameters; i++)
        trace(a, a->final_contents[i], ++a->graph.clock, 0, &summary->contents[i]);
}

static Node input_node(Builtin builtin, Stage stage)
{
    switch (builtin) {
    case BUILTIN_WORKGROUP_ID:
    case BUILTIN_NUM_WORKGROUPS:
    case BUILTIN_NUM_SUBGROUPS: return 0;
    case BUILTIN_SUBGROUP_SIZE: return stage == STAGE_COMPUTE ? 0 : DIFFERS;
    case BUILTIN_SUBGROUP_ID: return DIFFERS_BETWEEN_SUBGROUPS;
    default: return DIFFERS;
    }
}

static Analysis start_analysis(Module *module, Arena *arena, const Map *marks)
{
    Analysis a = {.module = module,
                  .marks = marks,
                  .barrier_offset = NOWHERE,
                  .graph.arena = arena,
                  .summaries = NEW_ZEROED(arena, Summary, module->functions.count),
                  .input_nodes = NEW_ZEROED(arena, Node, module->globals.count)};
    *array_add(arena, &a.frames) = (Frame){0};
    array_for (const EntryPoint, entry, &module->entry_points)
        array_for (const uint32_t, global, &entry->interface)
            a.input_nodes[*global] = input_node(module->globals.items[*global].varying.builtin, entry->stage);
    return a;
}

void check_uniformity(Module *module, const Map *marks)
{
    /* Callers come last, so nothing after the last function with a demand of its own or a call matters. */
    uint32_t count = 0;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        const OpSet *ops = &module->functions.items[i]->ops;
        if (op_set_has_traits(ops, OP_COLLECTIVE) || (count && op_set_has(ops, OP_CALL)))
            count = i + 1;
    }
    if (!count)
        return;
    Arena arena = arena_open(module->job);
    Analysis a = start_analysis(module, &arena, marks);
    for (uint32_t i = 0; i < count; i++)
        analyse_function(&a, module->functions.items[i], &a.summaries[i]);
    arena_release(&arena);
}

uint32_t find_nonuniform_demands(Module *module, uint32_t *barrier_offset)
{
    Arena arena = arena_open(module->job);
    Analysis a = start_analysis(module, &arena, NULL);
    Words order = module_live_functions(module, &arena);
    bool has_demands = false;
    array_for (const uint32_t, index, &order)
        has_demands |= op_set_has_traits(&module->functions.items[*index]->ops, OP_COLLECTIVE);
    for (uint32_t i = 0; has_demands && i < order.count; i++)
        analyse_function(&a, module->functions.items[order.items[i]], &a.summaries[order.items[i]]);
    arena_release(&arena);
    *barrier_offset = a.barrier_offset;
    return a.failures;
}

bool *find_divergent_places(Module *module, const Function *function, Arena *arena)
{
    Analysis a = start_analysis(module, arena, NULL);
    Words order = module_live_functions(module, arena);
    array_for (const uint32_t, index, &order)
        if (module->functions.items[*index] != function)
            analyse_function(&a, module->functions.items[*index], &a.summaries[*index]);
    a.controls = NEW_ZEROED(arena, Node, function->code.count);
    analyse_function(&a, function, &(Summary){0});
    const bool *differs = graph_dependents(&a.graph, DIFFERS_BETWEEN_SUBGROUPS, arena);
    bool *is_divergent = NEW(arena, bool, function->code.count);
    for (uint32_t at = 0; at < function->code.count; at++)
        is_divergent[at] = differs[a.controls[at]];
    return is_divergent;
}
