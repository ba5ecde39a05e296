#include "ir/validate.h"

#include "ir/constant.h"
#include "ir/uses.h"
#include "ir/validate_rule.h"

typedef struct OpenBlock {
    Value control, block;
    uint32_t index; /* Of the block within its control instruction. */
    uint32_t fence; /* The depth of the innermost loop whose initializer or continuing block this is in, or 0. */
} OpenBlock;

typedef struct Validator {
    const Module *module;
    const char *step; /* NULL when the module is as it was read. */
    Arena arena;
    const Function *function;
    uint32_t
        *homes; /* By instruction: its block. For a block or a control instruction: its depth while open, else 0. */
    ARRAY(OpenBlock) open;
    Map cases, entry_names;
} Validator;

static void require(const Validator *v, bool holds, uint32_t offset, const char *subject, const char *rule)
{
    if (holds)
        return;
    if (v->step)
        job_fail(v->module->job, WEFT_INTERNAL, offset, "after %s: %s %s", v->step, subject, rule);
    job_fail(v->module->job, WEFT_INVALID, offset, "%s %s", subject, rule);
}

static void require_of(const Validator *v, const Inst *inst, bool holds, const char *rule)
{
    if (!holds)
        require(v, false, inst->offset, job_format(v->module->job, "'%s'", op_table[inst->op].name), rule);
}

static const Inst *code_at(const Validator *v, uint32_t index)
{
    return &v->function->code.items[index];
}

static Type type_of_value(const Validator *v, Value value)
{
    return value_inst(v->module, v->function, value)->type;
}

static bool is_visible(const Validator *v, Value value, uint32_t at)
{
    if (value_is_code(value))
        return value < at && code_at(v, value)->type && v->homes[v->homes[value]];
    return value_index(value) < (value_is_module(value) ? v->module->values.count : v->function->locals.count);
}

/* Checks values against the parameters or results that follow the instruction at `at`. */
static void check_passed(const Validator *v, const Inst *inst, const Value *values, uint32_t count, uint32_t at, Op op)
{
    require_of(v, inst, count == count_following(v->function, at, op), "carries the wrong number of values");
    for (uint32_t i = 0; i < count; i++)
        require_of(v, inst, type_of_value(v, values[i]) == code_at(v, at + 1 + i)->type,
                   "carries a value of the wrong type");
}

static void check_jump(const Validator *v, const Inst *inst)
{
    const Value *values = inst_operands(inst) + 1;
    Value target = values[-1];
    uint32_t count = inst->count - 1u, depth = v->homes[target] - 1;
    const OpenBlock *from = &v->open.items[depth];
    bool is_loop = code_at(v, target)->op == OP_LOOP, repeats = inst->op >= OP_NEXT;
    require_of(v, inst, is_loop || inst->op == OP_EXIT, "needs a loop as its target");
    if (repeats)
        require_of(v, inst,
                   from == array_last(&v->open) && from->index != 1 && (inst->op == OP_NEXT || from->index == 2),
                   "must end its loop's continuing block or, for 'next', its initializer");
    else
        require_of(v, inst, depth > array_last(&v->open)->fence, "cannot leave an initializer or a continuing block");
    uint32_t body = next_block(v->function, target + 1);
    if (inst->op == OP_BREAK_IF) {
        require_of(v, inst, count > inst->immediate && type_of_value(v, values[0]) == TYPE_BOOL, "needs a condition");
        check_passed(v, inst, values + 1, inst->immediate, body, OP_BLOCK_PARAMETER);
        values += 1 + inst->immediate;
        count -= 1 + inst->immediate;
    }
    if (inst->op == OP_EXIT || inst->op == OP_BREAK_IF)
        check_passed(v, inst, values, count, code_at(v, target)->immediate, OP_RESULT);
    else
        check_passed(v, inst, values, count, repeats ? body : next_block(v->function, body), OP_BLOCK_PARAMETER);
}

static void check_cases(Validator *v, Value control)
{
    const Inst *inst = code_at(v, control);
    uint32_t defaults = 0;
    v->cases = (Map){0};
    for (uint32_t at = control + 1; at < inst->immediate; at = next_block(v->function, at)) {
        const Inst *block = code_at(v, at);
        defaults += (block->flags & INST_DEFAULT) != 0;
        require_of(v, inst, block->count > 1 || block->flags & INST_DEFAULT, "has a block with no case");
        for (uint32_t i = 1; i < block->count; i++) {
            Value value = inst_operands(block)[i];
            require_of(v, inst,
                       is_constant(v->module, value) && type_of_value(v, value) == type_of_value(v, inst->few[0]),
                       "needs constant cases of its selector's type");
            require_of(v, inst, !(*map_at(&v->arena, &v->cases, value, 0))++, "has a case twice");
        }
    }
    require_of(v, inst, defaults == 1, "needs exactly one default");
}

static void open_control(Validator *v, Value control, const Inst *inst)
{
    static const uint32_t block_counts[OP_COUNT] = {[OP_IF] = 2, [OP_LOOP] = 3, [OP_SCOPE] = 1};
    uint32_t blocks = 0, at = control + 1;
    for (; at < v->function->code.count && code_at(v, at)->op == OP_BLOCK && next_block(v->function, at) > at; blocks++)
        at = next_block(v->function, at);
    require_of(v, inst, at == inst->immediate && at < v->function->code.count && code_at(v, at)->op == OP_END,
               "has no end");
    require_of(v, inst, inst->op == OP_SWITCH || blocks == block_counts[inst->op], "has the wrong number of blocks");
    Type operand = inst->count == 1 ? type_of_value(v, inst->few[0]) : TYPE_VOID;
    require_of(v, inst,
               inst->op == OP_IF       ? operand == TYPE_BOOL
               : inst->op == OP_SWITCH ? type_is_scalar(operand) && type_in(operand, CLASS_INTEGER)
                                       : !inst->count,
               "has the wrong operand");
    if (inst->op == OP_SWITCH)
        check_cases(v, control);
    OpenBlock open = {control, NO_VALUE, UINT32_MAX, array_last(&v->open)->fence};
    *array_add(&v->arena, &v->open) = open;
    v->homes[control] = v->open.count;
}

/* A marker or an end. An initializer's values stay visible until the end. */
static void change_block(Validator *v, uint32_t at, const Inst *inst)
{
    OpenBlock *open = array_last(&v->open);
    require_of(v, inst, open->control && inst_operands(inst)[0] == open->control, "has the wrong parent");
    bool is_loop = code_at(v, open->control)->op == OP_LOOP;
    require_of(v, inst, code_at(v, open->control)->op == OP_SWITCH || (inst->count == 1 && !inst->flags),
               "cannot have cases");
    if (open->block && !(is_loop && open->index == 0))
        v->homes[open->block] = 0;
    if (inst->op == OP_END) {
        v->homes[open->control] = v->homes[open->control + 1] = 0;
        v->open.count--;
        return;
    }
    open->block = at;
    open->index++;
    open->fence = is_loop && open->index != 1 ? v->open.count - 1 : open[-1].fence;
    v->homes[at] = v->open.count;
}

static void check_call(const Validator *v, const Inst *inst)
{
    require_of(v, inst, inst->immediate < v->module->functions.count, "needs a function");
    const Function *callee = v->module->functions.items[inst->immediate];
    require_of(v, inst, inst->count == callee->parameter_count && inst->type == callee->result,
               "does not match its function");
    for (uint32_t i = 0; i < inst->count; i++) {
        Value argument = inst_operands(inst)[i];
        Type type = type_of_value(v, argument);
        require_of(v, inst, type == callee->locals.items[i].type, "has an argument of the wrong type");
        require_of(v, inst, !points_to_bytes(v->module, type) || is_opaque_pointer(v->module, v->function, argument),
                   "can pass a buffer's bytes only if it is opaque");
    }
}

/* A block parameter or a result. */
static void check_arrival(const Validator *v, const Inst *inst)
{
    const Inst *owner = inst - 1 - inst->immediate;
    require_of(v, inst, inst->immediate == (inst[-1].op == inst->op ? inst[-1].immediate + 1 : 0), "is out of order");
    require_of(v, inst, type_is_data(v->module, inst->type), "cannot have this type");
    const OpenBlock *open = array_last(&v->open);
    if (inst->op == OP_BLOCK_PARAMETER)
        require_of(v, inst, owner->op == OP_BLOCK && code_at(v, open->control)->op == OP_LOOP && open->index > 0,
                   "must start a loop's body or continuing block");
    else
        require_of(v, inst,
                   owner->op == OP_END ? inst->few[0] == owner->few[0]
                                       : owner->op == OP_ATOMIC_TRY_EXCHANGE && code_at(v, inst->few[0]) == owner,
                   "must follow what it is a result of");
}

static void check_terminator(const Validator *v, const Inst *inst)
{
    if (op_has_target(inst->op)) {
        check_jump(v, inst);
        return;
    }
    const OpenBlock *open = array_last(&v->open);
    bool is_fenced = inst->op == OP_UNREACHABLE ? open->fence && open->fence == v->open.count - 1 : open->fence;
    require_of(v, inst, !is_fenced, "cannot leave an initializer or a continuing block");
    Type returned = inst->count == 1 ? type_of_value(v, inst->few[0]) : TYPE_VOID;
    require_of(v, inst, inst->count <= 1 && returned == (inst->op == OP_RETURN ? v->function->result : TYPE_VOID),
               "has the wrong operand");
}

static void check_operands(const Validator *v, uint32_t at, const Inst *inst)
{
    const Value *operands = inst_operands(inst);
    bool has_owner = op_has_target(inst->op) || inst->op == OP_BLOCK || inst->op == OP_END || inst->op == OP_RESULT;
    require_of(v, inst, !has_owner || (inst->count && operands[0] < at), "needs a target");
    if (op_has_target(inst->op))
        require_of(v, inst, op_has(code_at(v, operands[0])->op, OP_CONTROL) && v->homes[operands[0]],
                   "is not inside its target");
    for (uint32_t i = has_owner; i < inst->count; i++)
        require_of(v, inst, is_visible(v, operands[i], at), "uses a value that is not in scope");
}

static void check_instruction(Validator *v, uint32_t at, const Inst *inst)
{
    bool starts_block = inst->op == OP_BLOCK || inst->op == OP_END;
    require_of(v, inst - 1, starts_block == op_has(inst[-1].op, OP_TERMINATOR | OP_CONTROL),
               starts_block ? "cannot end a block" : "must end its block");
    require_of(v, inst, op_set_has(&v->function->ops, inst->op) && !(inst->flags & ~v->function->flags),
               "is not in the function's summary");
    require_of(v, inst, !op_has(inst->op, OP_DECLARATION), "cannot be in a block");
    require_of(v, inst, !inst->type || !op_has(inst->op, OP_TERMINATOR | OP_CONTROL), "has no value");
    require_of(v, inst, !(inst->flags & INST_DEFINED) || op_has(inst->op, OP_HAS_EDGES), "has no edge cases to define");
    check_operands(v, at, inst);
    v->homes[at] = array_last(&v->open)->block;
    if (starts_block)
        change_block(v, at, inst);
    else if (op_has(inst->op, OP_CONTROL))
        open_control(v, at, inst);
    else if (op_has(inst->op, OP_TERMINATOR))
        check_terminator(v, inst);
    else if (inst->op == OP_BLOCK_PARAMETER || inst->op == OP_RESULT)
        check_arrival(v, inst);
    else if (inst->op == OP_CALL)
        check_call(v, inst);
    else
        require_of(v, inst, follows_type_rule(v->module, v->function, inst), "has the wrong types");
    if (inst->op == OP_ATOMIC_TRY_EXCHANGE)
        require_of(v, inst,
                   count_following(v->function, at, OP_RESULT) == 2 &&
                       inst[1].type == type_of_value(v, inst->many[1]) && inst[2].type == TYPE_BOOL,
                   "has the old value and a bool as its results");
}

static bool space_can_hold(const Module *module, Space space, Type type, bool may_be_unsized)
{
    uint32_t forbidden = HOLDS_POINTER | HOLDS_ATOMIC | (space_has_layout(space) ? HOLDS_BOOL : 0) |
                         (space == SPACE_STORAGE || space == SPACE_HANDLE || may_be_unsized ? 0 : HOLDS_RUNTIME_ARRAY);
    return !type_holds(module, type, forbidden) && (space == SPACE_HANDLE) == type_holds(module, type, HOLDS_HANDLE);
}

static bool can_be_local(const Module *module, Type type)
{
    const TypeInfo *info = type_info(module, type);
    if (info->kind != KIND_POINTER)
        return type_is_data(module, type) || info->kind > KIND_POINTER;
    if (info->space == SPACE_FUNCTION)
        return type_is_data(module, info->element);
    bool has_views = info->space == SPACE_UNIFORM || info->space == SPACE_WORKGROUP;
    return is_texel_pointer(info->space, info->access, info->element) || info->space == SPACE_DEVICE ||
           space_can_hold(module, info->space, info->element, has_views);
}

static void check_locals(const Validator *v, const Function *function)
{
    const Module *module = v->module;
    require(v, !function->result || type_is_data(module, function->result), function->offset, "a function",
            "cannot return this type");
    array_for (const Inst, local, &function->locals) {
        const TypeInfo *info = type_info(module, local->type);
        bool is_local_pointer =
            info->kind == KIND_POINTER && info->space == SPACE_FUNCTION && info->access == ACCESS_READ_WRITE;
        require_of(v, local, (local->op != OP_VARIABLE || is_local_pointer) && can_be_local(module, local->type),
                   "cannot have this type");
    }
}

static void check_function(Validator *v, const Function *function)
{
    v->function = function;
    check_locals(v, function);
    v->homes = NEW_ZEROED(&v->arena, uint32_t, function->code.count);
    v->homes[0] = 1;
    v->open.count = 0;
    *array_add(&v->arena, &v->open) = (OpenBlock){0};
    for (uint32_t at = 1; at < function->code.count; at++)
        check_instruction(v, at, code_at(v, at));
    require(v, v->open.count == 1 && op_has(array_last(&function->code)->op, OP_TERMINATOR), function->offset,
            "a function", "must end with a terminator");
}

static bool is_data_value(const Module *module, Value value, Type type)
{
    return value_is_module(value) && module_inst(module, value)->op != OP_GLOBAL &&
           module_inst(module, value)->op != OP_UNDEF && module_inst(module, value)->type == type;
}

static bool is_size(const Module *module, Value value)
{
    return is_data_value(module, value, TYPE_U32) && !is_zero_constant(module, value);
}

static void check_global(const Validator *v, const Inst *inst)
{
    const Module *module = v->module;
    const Global *global = &module->globals.items[inst->immediate];
    const TypeInfo *pointer = type_info(module, inst->type), *pointee = type_info(module, pointer->element);
    Space space = pointer->space;
    require_of(v, inst, pointer->kind == KIND_POINTER && space != SPACE_FUNCTION && space != SPACE_DEVICE,
               "needs the type of an address");
    require_of(v, inst, space_can_hold(module, space, pointer->element, global->flags & GLOBAL_ARRAYED),
               "cannot hold this type in this space");
    require_of(v, inst,
               !global->initializer ||
                   (space == SPACE_PRIVATE && is_data_value(module, global->initializer, pointer->element)),
               "cannot have this initializer");
    require_of(v, inst,
               global->flags & GLOBAL_ARRAYED || pointee->kind != KIND_ARRAY ||
                   !type_holds(module, pointee->element, HOLDS_RUNTIME_ARRAY),
               "can hold runtime arrays in an array only if it is arrayed");
    require_of(v, inst,
               !(global->flags & GLOBAL_ARRAYED) ||
                   (pointee->kind == KIND_ARRAY && (space == SPACE_UNIFORM || space == SPACE_STORAGE)),
               "can be arrayed only as an array of buffers");
    require_of(v, inst, !(global->flags & GLOBAL_ZEROED) || space == SPACE_WORKGROUP,
               "can be zeroed only in workgroup memory");
    require_of(v, inst,
               !(global->flags & GLOBAL_OPAQUE) ||
                   (pointee->kind == KIND_ARRAY && space >= SPACE_WORKGROUP && space <= SPACE_STORAGE),
               "can be opaque only as an array in a buffer or in workgroup memory");
}

static void check_module_value(Validator *v, const Inst *inst)
{
    const Module *module = v->module;
    v->function = NULL;
    if (inst->op == OP_GLOBAL) {
        check_global(v, inst);
    } else if (inst->op == OP_OVERRIDE) {
        Value initializer = module->overrides.items[inst->immediate].initializer;
        require_of(v, inst,
                   type_is_scalar(inst->type) && (!initializer || is_data_value(module, initializer, inst->type)),
                   "must be a scalar, with a default of its own type");
    } else if (inst->op == OP_COMPOSITE || op_has(inst->op, OP_PURE)) {
        require_of(v, inst, follows_type_rule(module, NULL, inst), "has the wrong types");
    } else {
        require_of(v, inst, inst->op <= OP_UNDEF && type_is_data(module, inst->type),
                   "cannot be a module-level value of this type");
    }
}

static void check_entry_point(Validator *v, const EntryPoint *entry, uint8_t *is_entry)
{
    const Module *module = v->module;
    const Function *function = module->functions.items[entry->function];
    const char *subject = "an entry point";
    require(v, !function->parameter_count && !function->result && !is_entry[entry->function]++, function->offset,
            subject, "needs a function of its own, with no parameters and no result");
    for (uint32_t axis = 0; axis < 3; axis++)
        require(v,
                entry->stage == STAGE_COMPUTE ? is_size(module, entry->workgroup_size[axis])
                                              : !entry->workgroup_size[axis],
                function->offset, subject,
                "has a workgroup size of three positive u32s if, and only if, it is a compute shader");
    require(v, !entry->subgroup_size || is_size(module, entry->subgroup_size), function->offset, subject,
            "needs a positive u32 as its subgroup size");
    require(v, !(*map_at(&v->arena, &v->entry_names, entry->name, entry->stage))++, function->offset, subject,
            "cannot have the name and stage of another");
    array_for (const uint32_t, index, &entry->interface) {
        Space space = global_pointer(module, &module->globals.items[*index])->space;
        require(v, space == SPACE_INPUT || space == SPACE_OUTPUT, function->offset, subject,
                "can list only inputs and outputs");
    }
}

static void validate(const Module *module, const char *step)
{
    Validator v = {.module = module, .step = step, .arena = arena_open(module->job)};
    Words functions = step ? module_live_functions(module, &v.arena) : module_all_functions(module, &v.arena);
    const uint8_t *used = module_used_values(module, &v.arena, &functions, !step);
    for (uint32_t i = 0; i < module->values.count; i++)
        if (used[i])
            check_module_value(&v, &module->values.items[i]);
    array_for (const uint32_t, index, &functions)
        check_function(&v, module->functions.items[*index]);
    uint8_t *is_entry = NEW_ZEROED(&v.arena, uint8_t, module->functions.count);
    array_for (const EntryPoint, entry, &module->entry_points)
        check_entry_point(&v, entry, is_entry);
    array_for (const uint32_t, index, &functions)
        array_for (const Inst, inst, &module->functions.items[*index]->code)
            require_of(&v, inst, inst->op != OP_CALL || !is_entry[inst->immediate], "cannot go to an entry point");
    arena_release(&v.arena);
}

void validate_declarations(const Module *module)
{
    Validator v = {.module = module, .arena = arena_open(module->job)};
    array_for (const Global, global, &module->globals)
        check_global(&v, module_inst(module, global->value));
    Words functions = module_all_functions(module, &v.arena);
    array_for (const uint32_t, index, &functions) {
        v.function = module->functions.items[*index];
        check_locals(&v, v.function);
        array_for (const uint32_t, call, &v.function->calls)
            check_call(&v, &v.function->code.items[*call]);
    }
    uint8_t *is_entry = NEW_ZEROED(&v.arena, uint8_t, module->functions.count);
    array_for (const EntryPoint, entry, &module->entry_points)
        check_entry_point(&v, entry, is_entry);
    arena_release(&v.arena);
}

void validate_module(const Module *module)
{
    validate(module, NULL);
}

void validate_after(const Module *module, const char *step)
{
    validate(module, step);
}
