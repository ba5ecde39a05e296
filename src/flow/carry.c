/* In a graph a value is visible wherever it dominates; in the IR, only to the end of its block. This carries it
 * further, as one more result of each construct that it leaves, or parameter of the continuing block that it enters:
 *
 *     loop { %x = ...;  exit }    =>    loop { %x = ...;  exit %x }  %carried = result
 *     store %p, %x                      store %p, %carried
 *
 * Pointers and handles cannot be carried, so they are made again where they are used. */
#include "flow/flow.h"
#include "pass/rewrite.h"

typedef struct Use {
    Value value;
    uint32_t at;
} Use;

/* A door is where jumps arrive: a control instruction's index for its exits, and the next index for its continues. */
typedef struct Door {
    Words jumps, carried;
} Door;

typedef struct Carrier {
    Rewriter w;
    const Inst *code;
    uint32_t *homes; /* By instruction: its block. */
    bool remakes_values;
    ARRAY(Use) strays;
    ARRAY(Door) doors;
    uint32_t *door_numbers; /* By door: its index. The first stands for those that no jump reaches. */
    Map is_carried;         /* By door and value. */
    Name *names;            /* By instruction. */
} Carrier;

static bool is_stray(const Carrier *c, Value value, uint32_t at)
{
    return value_is_code(value) && (value > at || at >= c->code[c->homes[value]].immediate);
}

static void note_use(Carrier *c, Value value, uint32_t at)
{
    if (is_stray(c, value, at))
        *array_add(c->w.scratch, &c->strays) = (Use){value, at};
}

static NOINLINE void note_uses(Carrier *c, const Inst *inst, uint32_t at)
{
    /* The first operand of these is a construct that they are in, or have just left. */
    for (uint32_t i = inst->op >= OP_BLOCK && inst->op <= OP_BREAK_IF; i < inst->count; i++)
        note_use(c, inst_operands(inst)[i], at);
}

/* Most operands are made since the last boundary, or are not code. */
static ALWAYS_INLINE bool is_near(Value value, uint32_t boundary, uint32_t at)
{
    return value - 1 >= VALUE_MODULE - 1 || (value >= boundary && value < at);
}

static void find_strays(Carrier *c, uint32_t count)
{
    const Inst *code = c->code;
    uint32_t *homes = c->homes, block = homes[0] = 0;
    for (uint32_t at = 1, run = 0; at < count; at++) {
        const Inst *inst = &code[at];
        if (UNLIKELY(inst->op == OP_BLOCK || inst->op == OP_END)) {
            block = inst->op == OP_BLOCK ? at : homes[inst->few[0]];
            run = at;
        }
        homes[at] = block;
        if (inst->count > INLINE_OPERANDS || !is_near(inst->few[0], run, at) || !is_near(inst->few[1], run, at))
            note_uses(c, inst, at);
    }
}

static uint32_t door_of_jump(const Inst *inst)
{
    bool has_door = op_has_target(inst->op) && inst->op != OP_NEXT;
    return has_door ? inst_operands(inst)[0] + (inst->op == OP_CONTINUE) : 0;
}

static Door *door_at(const Carrier *c, uint32_t door)
{
    return &c->doors.items[c->door_numbers[door]];
}

static Door *own_door(Carrier *c, uint32_t door)
{
    if (!c->door_numbers[door]) {
        c->door_numbers[door] = c->doors.count;
        *array_add(c->w.scratch, &c->doors) = (Door){0};
    }
    return door_at(c, door);
}

static bool is_remade(const Carrier *c, Value value)
{
    return type_kind(c->w.module, c->code[value].type) >= KIND_POINTER;
}

/* The last door on the way from a value to its use. */
static uint32_t last_door(Carrier *c, Use use)
{
    uint32_t block = c->homes[use.value], control;
    for (; use.value < use.at; block = c->homes[control]) {
        spend_budget(c->w.module, 1);
        control = inst_operands(&c->code[block])[0];
        if (use.at < c->code[control].immediate) {
            if (c->code[control].op == OP_LOOP)
                return control + 1;
            break;
        }
        if (use.at < c->code[c->homes[control]].immediate)
            return control;
    }
    job_fail(c->w.module->job, WEFT_INVALID, c->code[use.value].offset,
             "this value is used where some path has not defined it");
}

static void plan_use(Carrier *c, Use use)
{
    Arena *scratch = c->w.scratch;
    if (is_remade(c, use.value)) {
        c->remakes_values = true;
        spend_budget(c->w.module, 1);
        for (uint32_t i = 0; i < c->code[use.value].count; i++)
            note_use(c, inst_operands(&c->code[use.value])[i], use.at);
        return;
    }
    uint32_t door = last_door(c, use);
    if ((*map_at(scratch, &c->is_carried, door, use.value))++)
        return;
    words_add(scratch, &own_door(c, door)->carried, use.value);
    spend_budget(c->w.module, door_at(c, door)->jumps.count);
    array_for (const uint32_t, jump, &door_at(c, door)->jumps)
        note_use(c, use.value, *jump);
}

static Value value_here(Carrier *c, Value old)
{
    Rewriter *w = &c->w;
    if (!is_stray(c, old, w->at) || !is_remade(c, old))
        return rewritten(w, old);
    const Inst *inst = &c->code[old];
    Value *operands = NEW(w->scratch, Value, inst->count);
    for (uint32_t i = 0; i < inst->count; i++)
        operands[i] = value_here(c, inst_operands(inst)[i]);
    return emit(&w->b, inst->op, inst->flags, inst->type, inst->immediate, operands, inst->count);
}

static void copy_instruction(Carrier *c)
{
    Rewriter *w = &c->w;
    for (uint32_t i = 0; c->remakes_values && i < w->inst.count; i++)
        rewrite_operands(w)[i] = value_here(c, old_operands(w)[i]);
    const Words *carried = &door_at(c, door_of_jump(&c->code[w->at]))->carried;
    if (carried->count) {
        Value *operands = NEW(w->scratch, Value, w->inst.count + carried->count);
        memcpy(operands, inst_operands(&w->inst), w->inst.count * sizeof(Value));
        for (uint32_t i = 0; i < carried->count; i++)
            operands[w->inst.count + i] = rewritten(w, carried->items[i]);
        inst_set_operands(w->module, &w->inst, operands, w->inst.count + carried->count);
    }
    rewrite_copy(w);
}

/* From here on each carried value is known by its new name: nothing later is in the scope of the old one. */
static void receive(Carrier *c, uint32_t door, Op op, Value control)
{
    Rewriter *w = &c->w;
    while (c->code[w->next].op == op && rewrite_next(w))
        copy_instruction(c);
    array_for (const Value, old, &door_at(c, door)->carried) {
        Type type = c->code[*old].type;
        Value value = op == OP_RESULT ? build_result(&w->b, control, type) : build_block_parameter(&w->b, type);
        name_value(&w->b, w->values.items[*old], c->names[*old]);
        w->values.items[*old] = value;
    }
}

static void rewrite(Carrier *c, uint32_t function)
{
    Rewriter *w = &c->w;
    rewrite_begin(w, function);
    c->names = NEW_ZEROED(w->scratch, Name, w->old->code.count);
    array_for (const ValueName, named, &w->old->names)
        c->names[named->value] = named->name;
    OpSet doors = {0};
    op_set_add_range(&doors, OP_BLOCK, OP_BREAK_IF);
    while (c->remakes_values ? rewrite_next(w) : rewrite_next_among(w, &doors)) {
        copy_instruction(c);
        if (w->inst.op != OP_END && w->inst.op != OP_BLOCK)
            continue;
        Value control = old_operands(w)[0];
        if (w->inst.op == OP_END)
            receive(c, control, OP_RESULT, rewritten(w, control));
        else if (next_block(w->old, w->at) == c->code[control].immediate)
            receive(c, control + 1, OP_BLOCK_PARAMETER, NO_VALUE);
    }
    rewrite_finish(w);
}

void flow_carry_values(Module *module, uint32_t function, Arena *scratch)
{
    const Insts *code = &module->functions.items[function]->code;
    Carrier c = {.w = rewriter(module, scratch), .code = code->items, .homes = NEW(scratch, uint32_t, code->count)};
    find_strays(&c, code->count);
    if (!c.strays.count)
        return;
    c.door_numbers = NEW_ZEROED(scratch, uint32_t, code->count);
    *array_add(scratch, &c.doors) = (Door){0};
    for (uint32_t at = 1; at < code->count; at++)
        if (door_of_jump(&c.code[at]))
            words_add(scratch, &own_door(&c, door_of_jump(&c.code[at]))->jumps, at);
    for (uint32_t i = 0; i < c.strays.count; i++)
        plan_use(&c, c.strays.items[i]);
    rewrite(&c, function);
}
