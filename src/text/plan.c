#include "text/plan.h"

#include "ir/constant.h"

/* Some compilers refuse deeper expressions. */
enum { DEEPEST_EXPRESSION = 32 };

/* The bits of `reads`. Variables that nothing else can name share the lower ones. */
enum { VARIABLE_BITS = 62, SHARED_MEMORY = 62, OTHER_INVOCATIONS = 63 };

static const Inst *code_at(const Plan *plan, uint32_t at)
{
    return &plan->function->code.items[at];
}

/* Marks the rest of a block as absent, from `at` on, and returns its last instruction. */
static uint32_t omit_rest_of_block(Plan *plan, uint32_t at)
{
    uint32_t last = at;
    while (!op_has(code_at(plan, last)->op, OP_TERMINATOR))
        last = 1 + (op_has(code_at(plan, last)->op, OP_CONTROL) ? code_at(plan, last)->immediate : last);
    for (; at <= last; at++)
        step_of(plan, at)->form = FORM_ABSENT;
    return last;
}

static bool is_continuing_block(const Plan *plan, uint32_t block)
{
    const Inst *parent = code_at(plan, inst_operands(code_at(plan, block))[0]);
    return parent->op == OP_LOOP && next_block(plan->function, block) == parent->immediate;
}

static void find_unreachable_code(Plan *plan)
{
    uint32_t last_return = 0;
    for (uint32_t at = 1; at < plan->function->code.count; at++) {
        const Inst *inst = code_at(plan, at);
        if (inst->op < OP_BLOCK || inst->op > OP_UNREACHABLE || inst->op == OP_BLOCK_PARAMETER)
            continue;
        if (inst->op >= OP_RETURN) {
            last_return = at;
            continue;
        }
        Step *owner = step_of(plan, inst_operands(inst)[0]);
        if (inst->op == OP_EXIT || inst->op == OP_BREAK_IF)
            owner->flags |= STEP_LEFT;
        else if (inst->op == OP_CONTINUE)
            owner->flags |= STEP_CONTINUED;
        else if (inst->op == OP_END && last_return > inst->few[0])
            owner->flags |= STEP_RETURNS;
        if (inst->op == OP_END
                ? !(owner->flags & STEP_LEFT)
                : inst->op == OP_BLOCK && !(owner->flags & STEP_CONTINUED) && is_continuing_block(plan, at))
            at = omit_rest_of_block(plan, at + 1);
    }
}

static inline void add_use(Plan *plan, Value value)
{
    if (value_is_code(value))
        step_of(plan, value)->uses++;
}

/* A body's parameters come before the back edge, so it is too early to know whether they are used. */
static void add_carried_uses(Plan *plan, Transfer transfer, bool is_certain)
{
    for (uint32_t i = 0; i < transfer.count; i++)
        if (is_certain || step_of(plan, transfer.before + 1 + i)->uses)
            add_use(plan, transfer.values[i]);
}

static void count_uses(Plan *plan)
{
    for (uint32_t at = plan->function->code.count; --at > 0;) {
        const Inst *inst = code_at(plan, at);
        Step *step = step_of(plan, at);
        if (step->form == FORM_ABSENT)
            continue;
        if (inst->type && !step->uses && !op_has(inst->op, OP_WRITES) && inst->op != OP_BLOCK_PARAMETER) {
            step->form = FORM_ABSENT;
        } else if (op_has_target(inst->op)) {
            add_carried_uses(plan, transfer_to_results(plan->function, inst), false);
            add_carried_uses(plan, transfer_to_parameters(plan->function, inst), inst->op != OP_CONTINUE);
            if (inst->op == OP_BREAK_IF)
                add_use(plan, inst_operands(inst)[1]);
        } else {
            for (uint32_t i = 0; i < inst->count; i++)
                add_use(plan, inst_operands(inst)[i]);
        }
    }
}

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

/* The bit for the memory that a pointer leads into, or -1 if nothing can write it. */
static int memory_bit(const Plan *plan, Value pointer)
{
    Value root = pointer_root(plan->function, pointer);
    const Inst *inst = value_inst(plan->module, plan->function, root);
    const TypeInfo *type = type_info(plan->module, inst->type);
    if (inst->op == OP_VARIABLE ||
        (inst->op == OP_GLOBAL && (type->space == SPACE_PRIVATE || type->space == SPACE_OUTPUT)))
        return (int)(root % VARIABLE_BITS);
    return type->access & ACCESS_WRITE || type->space == SPACE_STORAGE ? SHARED_MEMORY : -1;
}

/* Whether the expression would give the same, and do the same, if it were evaluated now. */
static inline bool is_fresh(const Plan *plan, const Step *step)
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
static void pin(Plan *plan, Value value)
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

static inline void merge(Step *user, const Step *part)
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

static inline void take_operand(Plan *plan, uint32_t at, Value value)
{
    Step *user = step_of(plan, at);
    if (value_is_module(value))
        return;
    if (!value_is_code(value)) {
        LocalUse *local = &plan->locals.items[value_index(value)];
        *local = (LocalUse){local->first ? local->first : at, at};
        user->flags &= (uint8_t)~STEP_EARLY;
        return;
    }
    Step *part = step_of(plan, value);
    bool is_cheap = (part->flags & (STEP_REPEATED | STEP_COSTLY)) == STEP_REPEATED;
    bool can_move = (part->uses == 1 || is_cheap) && part->block == user->block && part->depth < DEEPEST_EXPRESSION &&
                    is_fresh(plan, part);
    if (part->flags & STEP_REPEATED) {
        if (!can_move)
            pin(plan, value);
        merge(user, part);
    } else if (can_move && !part->name && !part->home) {
        part->form = FORM_INLINE;
        user->flags |= code_at(plan, value)->op == OP_LOAD ? 0 : STEP_COSTLY;
        merge(user, part);
    } else {
        user->homes |= part->home ? home_bit(part->home) : 0;
        user->flags &= (uint8_t)~STEP_EARLY;
    }
}

static void take_carried(Plan *plan, uint32_t at, Transfer transfer, bool is_certain)
{
    for (uint32_t i = 0; i < transfer.count; i++)
        if (is_certain || step_of(plan, transfer.before + 1 + i)->uses)
            take_operand(plan, at, transfer.values[i]);
}

uint32_t next_statement(const Plan *plan, uint32_t at)
{
    for (;; at++) {
        const Inst *inst = code_at(plan, at);
        if (op_has(inst->op, OP_TERMINATOR))
            return at;
        if (step_of(plan, at)->form == FORM_STATEMENT && inst->op != OP_BLOCK_PARAMETER &&
            (inst->op != OP_RESULT || !step_of(plan, at)->home))
            return at;
        if (op_has(inst->op, OP_CONTROL))
            at = inst->immediate;
    }
}

/* The one value that a block does nothing but carry out of its `if`, or NO_VALUE. */
static Value only_yield(const Plan *plan, Value control, uint32_t block)
{
    uint32_t last = next_block(plan->function, block) - 1;
    const Inst *exit = code_at(plan, last);
    bool is_so = exit->op == OP_EXIT && exit->count == 2 && exit->few[0] == control &&
                 step_of(plan, last)->form != FORM_ABSENT && next_statement(plan, block + 1) == last;
    return is_so ? exit->few[1] : NO_VALUE;
}

ShortCircuit as_short_circuit(const Plan *plan, Value control)
{
    const Inst *inst = code_at(plan, control), *result = code_at(plan, inst->immediate + 1);
    if (inst->op != OP_IF || result->op != OP_RESULT || result->type != TYPE_BOOL ||
        !step_of(plan, inst->immediate + 1)->uses)
        return (ShortCircuit){0};
    Value yields[2] = {only_yield(plan, control, control + 1),
                       only_yield(plan, control, next_block(plan->function, control + 1))};
    for (uint32_t block = 2; yields[0] && yields[1] && block-- > 0;)
        if (is_constant(plan->module, yields[block])) {
            bool is_and = !constant_lane(plan->module, yields[block], 0);
            return (ShortCircuit){yields[!block], is_and, is_and != (block == 1)};
        }
    return (ShortCircuit){0};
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
            step_of(plan, result)->home = result;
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
static uint32_t plan_structure(Plan *plan, uint32_t at, const Inst *inst)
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
    } else {
        if (inst->op == OP_BREAK_IF)
            take_operand(plan, at, inst_operands(inst)[1]);
        take_carried(plan, at, transfer_to_results(function, inst), false);
        take_carried(plan, at, transfer_to_parameters(function, inst), inst->op != OP_CONTINUE);
        if (inst->op == OP_CONTINUE)
            note_continue(plan, inst);
    }
    return step->block;
}

static bool is_repeatable(const Plan *plan, const Inst *inst)
{
    const Module *module = plan->module;
    if (inst->op == OP_LOAD && type_is_basic(inst->type)) {
        const Global *global = value_global(module, inst->few[0]);
        return global && global_pointer(module, global)->space == SPACE_INPUT;
    }
    if (inst->op == OP_EXTRACT)
        return !is_inlined(plan, inst->few[0]) ||
               (step_of(plan, inst->few[0])->flags & STEP_REPEATED && !step_of(plan, inst->few[0])->depth);
    return type_holds(module, inst->type, HOLDS_POINTER | HOLDS_HANDLE);
}

static void note_effects(Plan *plan, uint32_t at, const Inst *inst)
{
    Step *step = step_of(plan, at);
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

static void choose_forms(Plan *plan)
{
    uint32_t block = 0;
    for (uint32_t at = 1; at < plan->function->code.count; at++) {
        const Inst *inst = code_at(plan, at);
        Step *step = step_of(plan, at);
        if (step->form == FORM_ABSENT)
            continue;
        step->block = block;
        step->earliest = step->earliest ? step->earliest : at;
        if (inst->op >= OP_BLOCK && inst->op <= OP_BREAK_IF) {
            block = plan_structure(plan, at, inst);
            continue;
        }
        step->flags |= op_has(inst->op, OP_PURE) ? STEP_EARLY : 0;
        for (uint32_t i = 0; i < inst->count; i++)
            take_operand(plan, at, inst_operands(inst)[i]);
        if (op_has(inst->op, OP_READS | OP_WRITES | OP_COLLECTIVE))
            note_effects(plan, at, inst);
        if (inst->type && (!step->name || inst->op == OP_ACCESS || !type_is_basic(inst->type)) &&
            is_repeatable(plan, inst)) {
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
    if (op_set_has(&function->ops, OP_END))
        find_unreachable_code(plan);
    count_uses(plan);
    choose_forms(plan);
    place_variables(plan);
}
