/* Chooses which values are inlined, and which variable holds each of the others. */
#include "text/plan.h"

/* Some compilers refuse deeper expressions. */
enum { DEEPEST_EXPRESSION = 32 };

/* The bits of `reads`. Variables that nothing else can name share the lower ones. */
enum { VARIABLE_BITS = 62, SHARED_MEMORY = 62, OTHER_INVOCATIONS = 63 };

/* A continuing block's parameter shares the variable of one of the body's, if it is always a copy of that one, or is
 * only copied back to it. Most loops then copy nothing. Until this is called, `home` says what every `continue` has
 * passed, or is the parameter itself if they differ. */
static void share_loop_variables(Plan *plan, uint32_t body, uint32_t continuing)
{
    const Function *function = plan->function;
    uint32_t last_in_body = body + count_following(function, body, OP_BLOCK_PARAMETER);
    uint32_t last = continuing + count_following(function, continuing, OP_BLOCK_PARAMETER);
    for (Value parameter = continuing + 1; parameter <= last; parameter++) {
        Step *step = step_of(plan, parameter);
        if (step->home > body && step->home <= last_in_body)
            step_of(plan, step->home)->flags |= STEP_CONTINUED;
        else
            step->home = parameter;
    }
    Transfer back = transfer_to_parameters(function, code_at(plan, next_block(function, continuing) - 1));
    for (uint32_t i = 0; i < back.count; i++) {
        Value value = back.values[i];
        if (value > continuing && value <= last && step_of(plan, value)->home == value &&
            !(step_of(plan, body + 1 + i)->flags & STEP_CONTINUED))
            step_of(plan, value)->home = body + 1 + i;
    }
}

static void note_continue(Plan *plan, const Inst *jump)
{
    Transfer transfer = transfer_to_parameters(plan->function, jump);
    for (uint32_t i = 0; i < transfer.count; i++) {
        Value parameter = transfer.before + 1 + i, *home = &step_of(plan, parameter)->home;
        *home = !*home || *home == transfer.values[i] ? transfer.values[i] : parameter;
    }
}

/* Likewise for a loop's results. A break_if goes on to assign the body's parameters, so it cannot leave a result there.
 */
static void note_loop_exit(Plan *plan, const Inst *jump)
{
    Transfer transfer = transfer_to_results(plan->function, jump);
    for (uint32_t i = 0; i < transfer.count; i++) {
        Value result = transfer.before + 1 + i, value = transfer.values[i], *home = &step_of(plan, result)->home;
        if (value_inst(plan->module, plan->function, value)->op != OP_UNDEF)
            *home = jump->op == OP_EXIT && (!*home || *home == value) ? value : result;
    }
}

/* A result that is always a copy of one of its loop's variables is that variable. */
static void choose_result_home(Plan *plan, Value control, Value result)
{
    Step *step = step_of(plan, result);
    bool is_shared = step->uses && step->home && value_is_code(step->home) &&
                     code_at(plan, step->home)->op == OP_BLOCK_PARAMETER && step->home > control;
    if (is_shared)
        step_of(plan, step->home)->flags |= STEP_LEFT;
    else
        step->home = result;
}

/* The bit for the memory that a pointer leads into, or -1 if nothing can write it. */
static ALWAYS_INLINE int memory_bit(const Plan *plan, Value pointer)
{
    Value root = value_is_code(pointer) ? pointer_root(plan->function, pointer) : pointer;
    if (root >= (VALUE_LOCAL | plan->function->parameter_count))
        return (int)(root % VARIABLE_BITS);
    const Inst *inst = value_inst(plan->module, plan->function, root);
    const TypeInfo *type = type_info(plan->module, inst->type);
    if (inst->op == OP_GLOBAL && (type->space == SPACE_PRIVATE || type->space == SPACE_OUTPUT))
        return (int)(root % VARIABLE_BITS);
    return type->access & ACCESS_WRITE || type->space == SPACE_STORAGE ? SHARED_MEMORY : -1;
}

/* Whether the expression would give the same, and do the same, if it were evaluated now. */
static ALWAYS_INLINE bool is_fresh(const Plan *plan, const Step *step)
{
    if (step->flags & STEP_HAS_EFFECT)
        return plan->touched == step->earliest;
    if (step->reads && plan->clobbered > step->earliest)
        return false;
    for (uint64_t rest = step->reads; rest; rest &= rest - 1)
        if (plan->written[lowest_bit(rest)] > step->earliest)
            return false;
    return true;
}

/* Makes a repeated expression good anywhere, by naming what was to be inlined into it. */
static NOINLINE void pin(Plan *plan, Value value)
{
    const Inst *inst = code_at(plan, value);
    Step *step = step_of(plan, value);
    if (!step->depth)
        return;
    for (uint32_t i = 0; i < inst->count; i++) {
        Value operand = inst_operands(inst)[i];
        if (!is_inlined(plan, operand))
            continue;
        if (step_of(plan, operand)->flags & STEP_REPEATED)
            pin(plan, operand);
        else
            step_of(plan, operand)->form = FORM_STATEMENT;
    }
    step->reads = step->depth = 0;
    step->flags &= (uint8_t) ~(STEP_HAS_EFFECT | STEP_COSTLY);
}

static ALWAYS_INLINE void merge(Step *user, const Step *part)
{
    if (part->flags & STEP_HAS_EFFECT ||
        (part->reads && !(user->flags & STEP_HAS_EFFECT) && part->earliest < user->earliest))
        user->earliest = part->earliest;
    user->reads |= part->reads;
    user->homes |= part->homes;
    user->flags =
        (uint8_t)((user->flags | (part->flags & (STEP_HAS_EFFECT | STEP_COSTLY))) & (part->flags | ~STEP_EARLY));
    user->depth = part->depth >= user->depth ? (uint8_t)(part->depth + 1) : user->depth;
}

static NOINLINE bool style_allows(const Plan *plan, uint32_t at, Value value, bool is_cheap)
{
    const Style *style = &plan->style;
    const Inst *user = code_at(plan, at), *inst = code_at(plan, value);
    const Step *part = step_of(plan, value);
    if (op_set_has(&style->statements, inst->op) || (!is_cheap && op_set_has(&style->names_operands, user->op)))
        return false;
    if (inst->flags & INST_PRECISE && type_in(inst->type, CLASS_FLOAT)) /* Only a variable can be called so. */
        return false;
    if (style->names_aggregates && inst->op == OP_CONSTRUCT && type_kind(plan->module, inst->type) > KIND_MATRIX)
        return false;
    bool is_logic = inst->type == TYPE_BOOL && (inst->op == OP_AND || inst->op == OP_OR);
    if (style->names_early_logic && is_logic && part->flags & STEP_EARLY && part->flags & STEP_COSTLY)
        return false;
    return !op_set_has(&style->lazy, user->op) || !(part->flags & STEP_HAS_EFFECT || part->reads >> OTHER_INVOCATIONS);
}

static ALWAYS_INLINE bool can_move(const Plan *plan, uint32_t at, Value value, bool is_cheap)
{
    const Step *user = step_of(plan, at), *part = step_of(plan, value);
    return part->block == user->block && part->depth < DEEPEST_EXPRESSION && is_fresh(plan, part) &&
           (!(user->is_restricted | part->is_restricted) || style_allows(plan, at, value, is_cheap));
}

static NOINLINE void take_repeated(Plan *plan, uint32_t at, Value value)
{
    Step *part = step_of(plan, value);
    bool is_cheap = !(part->flags & STEP_COSTLY);
    if (part->depth && !((part->uses == 1 || is_cheap) && can_move(plan, at, value, is_cheap)))
        pin(plan, value);
    merge(step_of(plan, at), part);
}

static ALWAYS_INLINE void take_operand(Plan *plan, uint32_t at, Step *user, Value value)
{
    if (!value_is_code(value)) {
        if (value_is_module(value))
            return;
        LocalUse *local = &plan->locals.items[value_index(value)];
        *local = (LocalUse){local->first ? local->first : at, at};
        user->flags &= (uint8_t)~STEP_EARLY;
        return;
    }
    Step *part = step_of(plan, value);
    if (part->flags & STEP_REPEATED) {
        take_repeated(plan, at, value);
    } else if (part->uses == 1 && !(part->name | part->home) && can_move(plan, at, value, false)) {
        part->form = FORM_INLINE;
        user->flags |= code_at(plan, value)->op == OP_LOAD ? 0 : STEP_COSTLY;
        merge(user, part);
    } else {
        user->homes |= part->home ? home_bit(part->home) : 0;
        user->flags &= (uint8_t)~STEP_EARLY;
    }
}

static NOINLINE void take_one(Plan *plan, uint32_t at, Value value)
{
    take_operand(plan, at, step_of(plan, at), value);
}

static void take_carried(Plan *plan, uint32_t at, Transfer transfer, bool is_certain)
{
    for (uint32_t i = 0; i < transfer.count; i++)
        if (is_certain || step_of(plan, transfer.before + 1 + i)->uses)
            take_one(plan, at, transfer.values[i]);
}

bool must_be_evaluated(const Plan *plan, Value value)
{
    return is_inlined(plan, value) &&
           (step_of(plan, value)->flags & STEP_HAS_EFFECT || step_of(plan, value)->reads >> OTHER_INVOCATIONS);
}

static void plan_end(Plan *plan, uint32_t at, Value control)
{
    Step *step = step_of(plan, control);
    ShortCircuit circuit = as_short_circuit(plan, control);
    if (!circuit.right) {
        plan->clobbered = plan->touched = at;
        for (Value result = at + 1; code_at(plan, result)->op == OP_RESULT; result++)
            choose_result_home(plan, control, result);
        return;
    }
    /* The `if` is now part of its result's expression. An effect inside it stays where it is. */
    Step *result = step_of(plan, at + 1);
    step->form = FORM_INLINE;
    /* It is early if both sides are. The steps that hold them are not expressions, so they are never marked. */
    bool is_early_circuit = is_early(plan, code_at(plan, control)->few[0]) && is_early(plan, circuit.right);
    merge(result, step);
    merge(result, step_of(plan, next_block(plan->function, control + 1) - 1));
    merge(result, step_of(plan, at - 1));
    result->flags |= is_early_circuit ? STEP_EARLY : 0;
    if (result->flags & STEP_HAS_EFFECT)
        result->earliest = plan->touched = at;
}

/* Returns the block that the next instruction is in. */
static NOINLINE uint32_t plan_structure(Plan *plan, uint32_t at, const Inst *inst)
{
    const Function *function = plan->function;
    Step *step = step_of(plan, at);
    if (inst->op == OP_BLOCK) {
        if (step_of(plan, inst_operands(inst)[0])->flags & STEP_CONTINUED && is_continuing_block(plan, at))
            share_loop_variables(plan, next_block(function, inst->few[0] + 1), at);
        return at;
    }
    if (inst->op == OP_END) {
        plan_end(plan, at, inst->few[0]);
        return step_of(plan, inst->few[0])->block;
    }
    if (inst->op == OP_BLOCK_PARAMETER) {
        step->home = step->home ? step->home : at;
    } else if (inst->op == OP_RESULT) {
        if (code_at(plan, inst->few[0])->op == OP_ATOMIC_TRY_EXCHANGE)
            *step = (Step){.form = FORM_INLINE, .flags = STEP_REPEATED, .uses = step->uses};
    } else if (inst->count > 1) {
        if (inst->op == OP_BREAK_IF)
            take_one(plan, at, inst_operands(inst)[1]);
        take_carried(plan, at, transfer_to_results(function, inst), false);
        take_carried(plan, at, transfer_to_parameters(function, inst), inst->op != OP_CONTINUE);
        if (inst->op == OP_CONTINUE)
            note_continue(plan, inst);
        else if (code_at(plan, inst_operands(inst)[0])->op == OP_LOOP)
            note_loop_exit(plan, inst);
    }
    return step->block;
}

static bool is_part_of_name(const Plan *plan, const Inst *extract)
{
    Value whole = extract->few[0];
    return !is_inlined(plan, whole) || (step_of(plan, whole)->flags & STEP_REPEATED && !step_of(plan, whole)->depth);
}

static ALWAYS_INLINE bool is_repeatable(const Plan *plan, const Inst *inst, const Step *step)
{
    if (!type_is_basic(inst->type))
        return inst->op == OP_ACCESS || inst->op == OP_TO_POINTER ||
               (inst->op == OP_EXTRACT ? is_part_of_name(plan, inst)
                                       : type_holds(plan->module, inst->type, HOLDS_POINTER | HOLDS_HANDLE));
    if (inst->op == OP_LOAD)
        return value_is_module(inst->few[0]) && !step->name &&
               type_info(plan->module, module_inst(plan->module, inst->few[0])->type)->space == SPACE_INPUT;
    return inst->op == OP_EXTRACT && !step->name && is_part_of_name(plan, inst);
}

static ALWAYS_INLINE void note_effects(Plan *plan, uint32_t at, const Inst *inst, Step *step)
{
    if (inst->op == OP_STORE) {
        plan->written[memory_bit(plan, inst->few[0])] = plan->touched = at;
    } else if (op_has(inst->op, OP_WRITES)) {
        plan->clobbered = plan->touched = step->earliest = at;
        step->flags |= STEP_HAS_EFFECT;
    } else {
        int bit = inst->op == OP_LOAD               ? memory_bit(plan, inst->few[0])
                  : op_has(inst->op, OP_COLLECTIVE) ? OTHER_INVOCATIONS
                                                    : SHARED_MEMORY;
        if (bit < 0)
            return;
        step->reads |= (uint64_t)1 << bit;
        plan->touched = at;
        if (step->flags & STEP_HAS_EFFECT)
            step->earliest = at;
    }
}

/* The opcodes about which style_allows may say no. */
static OpSet restricted_operations(const Style *style)
{
    OpSet restricted = style->statements;
    op_set_add_all(&restricted, &style->names_operands);
    op_set_add_all(&restricted, &style->lazy);
    if (style->names_aggregates)
        op_set_add(&restricted, OP_CONSTRUCT);
    return restricted;
}

static void choose_forms(Plan *plan)
{
    OpSet restricted = restricted_operations(&plan->style);
    uint32_t block = 0, precise = plan->style.is_set ? INST_PRECISE : 0;
    const Inst *inst = code_at(plan, 1);
    Step *step = step_of(plan, 1);
    for (uint32_t at = 1, count = plan->function->code.count; at < count; at++, inst++, step++) {
        if (step->form == FORM_ABSENT)
            continue;
        step->block = block;
        if (inst->op >= OP_BLOCK && inst->op <= OP_BREAK_IF) {
            step->earliest = step->earliest ? step->earliest : at;
            block = plan_structure(plan, at, inst);
            continue;
        }
        uint32_t traits = op_table[inst->op].traits;
        step->earliest = at;
        step->is_restricted = op_set_has(&restricted, inst->op) | ((inst->flags & precise) != 0);
        step->flags |= traits & OP_PURE ? STEP_EARLY : 0;
        for (const Value *operand = inst_operands(inst), *end = operand + inst->count; operand < end; operand++)
            take_operand(plan, at, step, *operand);
        if (traits & (OP_READS | OP_WRITES | OP_COLLECTIVE))
            note_effects(plan, at, inst, step);
        if (inst->type && is_repeatable(plan, inst, step)) {
            step->form = FORM_INLINE;
            step->flags |= STEP_REPEATED;
        }
    }
}

/* A variable is declared by its first store, if all its other uses are in that store's scope. */
static void place_variables(Plan *plan)
{
    const Function *function = plan->function;
    for (uint32_t i = function->parameter_count; i < function->locals.count; i++) {
        LocalUse use = plan->locals.items[i];
        const Inst *first = code_at(plan, use.first);
        uint32_t block = step_of(plan, use.first)->block, parent = block ? inst_operands(code_at(plan, block))[0] : 0;
        bool is_initializer = parent && block == parent + 1 && code_at(plan, parent)->op == OP_LOOP;
        if (first->op == OP_STORE && use.last < code_at(plan, is_initializer ? parent : block)->immediate)
            step_of(plan, use.first)->flags |= STEP_DECLARES;
    }
}

void plan_function(Plan *plan, Arena *arena, const Module *module, const Function *function)
{
    plan->module = module;
    plan->function = function;
    array_reserve(arena, &plan->steps, function->code.count);
    array_reserve(arena, &plan->locals, function->locals.count + 1);
    memset(plan->steps.items, 0, function->code.count * sizeof(Step));
    memset(plan->locals.items, 0, function->locals.count * sizeof(LocalUse));
    memset(plan->written, 0, sizeof plan->written);
    plan->clobbered = plan->touched = 0;
    array_for (const ValueName, named, &function->names)
        if (!step_of(plan, named->value)->name)
            step_of(plan, named->value)->name = named->name;
    find_live_code(plan);
    choose_forms(plan);
    place_variables(plan);
}
