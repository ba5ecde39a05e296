/* Turns variables into SSA values. A variable is split into slots, one for each scalar or vector in it. A construct
 * gets a result for each slot that is stored within it, and a loop gets parameters too:
 *
 *     store %v, 1;  if %c { store %v, 2; exit } { exit };  load %v    =>    if %c { exit 2 } { exit 1 }
 *
 * A variable that is first stored whole, in a block that holds all its uses, needs nothing outside that block. */
#include "pass/optimize.h"
#include "pass/rewrite.h"

enum {
    MOST_SLOTS = 64,      /* In one variable. */
    MOST_MERGES = 4096,   /* In one construct. */
    COST_FOR_A_USE = 256, /* How many operands of jumps a variable may add, so that the time stays linear. */
    WHOLE = 0xff
};

typedef struct Variable {
    Name name;
    Value initializer;
    uint32_t first_slot;
    uint32_t scope_start, scope_end; /* Constructs that start after the first need its merges. */
    int64_t allowance;
    bool is_used, stays;
} Variable;

typedef struct Slot {
    uint32_t variable, last_store;
    Type type;
    Value value;
} Slot;

/* What a pointer leads to: the slots from `slot` on that its type needs, or a lane of that one. */
typedef struct Place {
    uint32_t variable; /* Plus one. */
    uint8_t slot, lane;
} Place;

typedef struct Construct {
    Value control;
    uint32_t edge_count;
    Words merges; /* Slots. */
    Value *saved; /* What they held when it was opened. */
} Construct;

typedef struct Promoter {
    Rewriter w;
    const Function *function;
    uint8_t *slot_counts;     /* By type, once known. */
    const uint8_t *is_shared; /* By global: whether a function that can be called uses it. */
    Map privates;             /* From a global to its variable, plus one. */
    bool is_entry_point;
    ARRAY(Variable) variables; /* The locals come first. */
    ARRAY(Slot) slots;
    Place *places;          /* By old instruction. */
    Construct **constructs; /* By old control instruction. */
    Words open, operands;
} Promoter;

/* More than MOST_SLOTS if it cannot be split. */
static uint32_t slot_count(Promoter *p, Type type)
{
    const TypeInfo *info = type_info(p->w.module, type);
    if (info->kind <= KIND_VECTOR || info->kind == KIND_POINTER)
        return 1;
    if (!p->slot_counts[type]) {
        uint32_t count = info->count ? 0 : MOST_SLOTS + 1;
        for (uint32_t i = 0; i < info->count && count <= MOST_SLOTS; i++)
            count += slot_count(p, type_part(p->w.module, type, i));
        p->slot_counts[type] = (uint8_t)min_u32(count, MOST_SLOTS + 1);
    }
    return p->slot_counts[type];
}

static Type pointee(const Promoter *p, Value pointer)
{
    return type_info(p->w.module, value_inst(p->w.module, p->function, pointer)->type)->element;
}

static void add_slots(Promoter *p, Type type)
{
    const TypeInfo *info = type_info(p->w.module, type);
    if (info->kind <= KIND_VECTOR || info->kind == KIND_POINTER)
        *array_add(p->w.scratch, &p->slots) = (Slot){.variable = p->variables.count - 1, .type = type};
    else
        for (uint32_t i = 0; i < info->count; i++)
            add_slots(p, type_part(p->w.module, type, i));
}

static void add_candidate(Promoter *p, Value pointer, Name name, Value initializer, bool stays)
{
    stays = stays || slot_count(p, pointee(p, pointer)) > MOST_SLOTS;
    *array_add(p->w.scratch, &p->variables) =
        (Variable){name, initializer, p->slots.count, .scope_end = UINT32_MAX, .stays = stays};
    if (!stays)
        add_slots(p, pointee(p, pointer));
}

static Place place_of(Promoter *p, Value pointer)
{
    if (!value_is_module(pointer))
        return value_is_code(pointer) ? p->places[pointer] : (Place){value_index(pointer) + 1, 0, WHOLE};
    const Global *global = p->is_entry_point ? value_global(p->w.module, pointer) : NULL;
    if (!global || global_pointer(p->w.module, global)->space != SPACE_PRIVATE)
        return (Place){0};
    uint32_t *variable = map_at(p->w.scratch, &p->privates, pointer, 0);
    if (!*variable) {
        add_candidate(p, pointer, global->name, global->initializer, p->is_shared[global - p->w.module->globals.items]);
        *variable = p->variables.count;
    }
    return (Place){*variable, 0, WHOLE};
}

/* The variable that an access, load or store reaches, if it is still to be promoted. */
static Variable *promoted(Promoter *p, const Inst *inst, Place *place)
{
    *place =
        inst->op == OP_ACCESS || inst->op == OP_LOAD || inst->op == OP_STORE ? place_of(p, inst->few[0]) : (Place){0};
    return place->variable && !p->variables.items[place->variable - 1].stays ? &p->variables.items[place->variable - 1]
                                                                             : NULL;
}

static bool follow_access(Promoter *p, const Inst *access, Place *place)
{
    const Module *module = p->w.module;
    Type type = pointee(p, access->few[0]);
    uint64_t index = is_constant(module, access->few[1]) ? constant_lane(module, access->few[1], 0) : UINT64_MAX;
    if (index >= type_info(module, type)->count)
        return false;
    if (type_is_vector(type))
        place->lane = (uint8_t)index;
    else
        for (uint32_t i = 0; i < index; i++)
            place->slot = (uint8_t)(place->slot + slot_count(p, type_part(module, type, i)));
    return true;
}

static void note_use(Promoter *p, Variable *variable, uint32_t at, bool is_whole_store)
{
    if (!variable->is_used && is_whole_store && p->open.count) {
        Value block = *array_last(&p->open), control = inst_operands(&p->function->code.items[block])[0];
        bool is_initializer = block == control + 1 && p->function->code.items[control].op == OP_LOOP;
        variable->scope_start = is_initializer ? control - 1 : at;
        variable->scope_end = p->function->code.items[is_initializer ? control : block].immediate;
    }
    if (at > variable->scope_end)
        variable->scope_start = 0;
    variable->is_used = true;
    variable->allowance += COST_FOR_A_USE;
}

static void survey_structure(Promoter *p, uint32_t at, const Inst *inst)
{
    if (op_has(inst->op, OP_CONTROL)) {
        p->constructs[at] = NEW_ZEROED(p->w.scratch, Construct, 1);
        words_add(p->w.scratch, &p->open, at + 1);
    } else if (inst->op == OP_END) {
        p->open.count--;
    } else if (inst->op == OP_BLOCK || op_has_target(inst->op)) {
        p->constructs[inst_operands(inst)[0]]->edge_count++;
        if (inst->op == OP_BLOCK)
            *array_last(&p->open) = at;
    }
}

/* Finds where each pointer leads, and which variables must stay. */
static void survey(Promoter *p)
{
    for (uint32_t at = 1; at < p->function->code.count; at++) {
        const Inst *inst = &p->function->code.items[at];
        Place place;
        Variable *variable = promoted(p, inst, &place);
        if (variable && inst->op == OP_ACCESS) {
            variable->stays = !follow_access(p, inst, &place);
            p->places[at] = place;
        } else if (variable) {
            note_use(p, variable, at, inst->op == OP_STORE && !value_is_code(inst->few[0]));
        } else if (inst->op < OP_CALL) {
            survey_structure(p, at, inst);
        }
        /* Only a call takes a pointer anywhere but first. */
        for (uint32_t i = 0; !place.variable && inst->op >= OP_CALL && inst->op < OP_CONSTRUCT && i < inst->count;
             i++) {
            uint32_t escaped = place_of(p, inst_operands(inst)[i]).variable;
            if (escaped)
                p->variables.items[escaped - 1].stays = true;
        }
    }
}

/* The open constructs that began before the slot's last store have its merge already. */
static void add_merges(Promoter *p, Variable *variable, uint32_t slot, uint32_t store)
{
    uint32_t known = max_u32(p->slots.items[slot].last_store, variable->scope_start);
    for (uint32_t i = p->open.count; i-- > 0 && p->open.items[i] > known && !variable->stays;) {
        Construct *construct = p->constructs[p->open.items[i]];
        words_add(p->w.scratch, &construct->merges, slot);
        variable->allowance -= construct->edge_count;
        variable->stays = variable->allowance < 0 || construct->merges.count > MOST_MERGES;
    }
    p->slots.items[slot].last_store = store;
}

static void find_merges(Promoter *p)
{
    for (uint32_t at = 1; at < p->function->code.count; at++) {
        const Inst *inst = &p->function->code.items[at];
        if (op_has(inst->op, OP_CONTROL))
            words_add(p->w.scratch, &p->open, at);
        p->open.count -= inst->op == OP_END;
        Place place;
        Variable *variable = inst->op == OP_STORE ? promoted(p, inst, &place) : NULL;
        for (uint32_t i = variable ? slot_count(p, pointee(p, inst->few[0])) : 0; i-- > 0;)
            add_merges(p, variable, variable->first_slot + place.slot + i, at);
    }
}

static Value gather(Promoter *p, Type type, uint32_t *slot)
{
    Module *module = p->w.module;
    Slot *first = &p->slots.items[*slot];
    if (first->type == type) {
        ++*slot;
        return first->value ? first->value : undef_value(module, type);
    }
    uint32_t count = type_info(module, type)->count;
    Value *parts = NEW(p->w.scratch, Value, count);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = gather(p, type_part(module, type, i), slot);
    return build_construct(&p->w.b, type, parts, count);
}

static void scatter(Promoter *p, Value value, uint32_t *slot)
{
    Type type = type_of(&p->w.b, value);
    if (p->slots.items[*slot].type == type)
        p->slots.items[(*slot)++].value = value;
    else
        for (uint32_t i = 0; i < type_info(p->w.module, type)->count; i++)
            scatter(p, build_extract(&p->w.b, value, i), slot);
}

static Value slot_value(Promoter *p, uint32_t slot)
{
    return gather(p, p->slots.items[slot].type, &slot);
}

static void load_or_store(Promoter *p, uint32_t slot, uint32_t lane)
{
    Rewriter *w = &p->w;
    Value stored = w->inst.few[1];
    if (w->inst.op == OP_LOAD) {
        rewrite_as(w, lane == WHOLE ? gather(p, w->inst.type, &slot) : build_extract(&w->b, slot_value(p, slot), lane));
        return;
    }
    if (lane != WHOLE)
        stored = build(&w->b, OP_INSERT, 0, p->slots.items[slot].type, lane, (Value[]){slot_value(p, slot), stored}, 2);
    scatter(p, stored, &slot);
}

static void open_construct(Promoter *p, Construct *construct)
{
    uint32_t kept = 0;
    construct->saved = NEW(p->w.scratch, Value, construct->merges.count);
    array_for (const uint32_t, slot, &construct->merges)
        if (!p->variables.items[p->slots.items[*slot].variable].stays) {
            construct->saved[kept] = p->slots.items[*slot].value;
            construct->merges.items[kept++] = *slot;
        }
    construct->merges.count = kept;
    construct->control = rewrite_copy(&p->w);
}

/* A marker or an end, with the parameters or results that follow it. */
static void cross_boundary(Promoter *p, const Construct *construct)
{
    Rewriter *w = &p->w;
    Builder *b = &w->b;
    Op arrival = w->inst.op == OP_END ? OP_RESULT : OP_BLOCK_PARAMETER;
    bool merges = rewrite_copy(w) != construct->control + 1 &&
                  (arrival == OP_RESULT || inst_of(b, construct->control)->op == OP_LOOP);
    while (w->old->code.items[w->next].op == arrival && rewrite_next(w))
        rewrite_copy(w);
    for (uint32_t i = 0; i < construct->merges.count; i++) {
        Slot *slot = &p->slots.items[construct->merges.items[i]];
        slot->value = !merges                ? construct->saved[i]
                      : arrival == OP_RESULT ? build_result(b, construct->control, slot->type)
                                             : build_block_parameter(b, slot->type);
        if (merges && w->module->keeps_value_names)
            name_value(b, slot->value, p->variables.items[slot->variable].name);
    }
}

static void add_operands(Promoter *p, const Construct *target, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        words_add(p->w.scratch, &p->operands, inst_operands(&p->w.inst)[i]);
    array_for (const uint32_t, slot, &target->merges)
        words_add(p->w.scratch, &p->operands, slot_value(p, *slot));
}

static void copy_jump(Promoter *p, const Construct *target)
{
    const Inst *jump = &p->w.inst;
    bool has_two_lists = jump->op == OP_BREAK_IF;
    p->operands.count = 0;
    add_operands(p, target, 0, has_two_lists ? 2 + jump->immediate : jump->count);
    if (has_two_lists)
        add_operands(p, target, 2 + jump->immediate, jump->count);
    emit(&p->w.b, jump->op, 0, TYPE_VOID, has_two_lists ? jump->immediate + target->merges.count : 0, p->operands.items,
         p->operands.count);
}

static void rewrite_function(Promoter *p, uint32_t function)
{
    Rewriter *w = &p->w;
    rewrite_begin(w, function);
    array_for (const Variable, variable, &p->variables)
        if (variable->initializer && !variable->stays)
            scatter(p, variable->initializer, &(uint32_t){variable->first_slot});
    while (rewrite_next(w)) {
        Op op = w->inst.op;
        Place place;
        const Variable *variable = promoted(p, &w->old->code.items[w->at], &place);
        if (variable && op != OP_ACCESS)
            load_or_store(p, variable->first_slot + place.slot, place.lane);
        else if (op_has(op, OP_CONTROL))
            open_construct(p, p->constructs[w->at]);
        else if (op == OP_BLOCK || op == OP_END)
            cross_boundary(p, p->constructs[old_operands(w)[0]]);
        else if (op_has_target(op))
            copy_jump(p, p->constructs[old_operands(w)[0]]);
        else if (!variable)
            rewrite_copy(w);
    }
    rewrite_finish(w);
}

static void promote_in(Promoter *p, uint32_t index)
{
    const Function *function = p->function = p->w.module->functions.items[index];
    if (!op_set_has(&function->ops, OP_LOAD))
        return;
    p->variables.count = p->slots.count = 0;
    p->privates = (Map){0};
    for (uint32_t i = 0; i < function->locals.count; i++)
        add_candidate(p, VALUE_LOCAL | i, function->locals.items[i].immediate, NO_VALUE, i < function->parameter_count);
    p->places = NEW_ZEROED(p->w.scratch, Place, function->code.count);
    p->constructs = NEW(p->w.scratch, Construct *, function->code.count);
    survey(p);
    bool has_work = false;
    array_for (const Variable, variable, &p->variables)
        has_work |= variable->is_used && !variable->stays;
    if (!has_work)
        return;
    find_merges(p);
    rewrite_function(p, index);
}

void promote_variables(Module *module, Arena *scratch)
{
    Words live = module_live_functions(module, scratch);
    EntryPoint **entries = entry_points_by_function(module, scratch);
    uint8_t *is_shared = NEW_ZEROED(scratch, uint8_t, module->globals.count);
    array_for (const uint32_t, index, &live)
        for (uint32_t at = 1; !entries[*index] && at < module->functions.items[*index]->code.count; at++) {
            const Inst *inst = &module->functions.items[*index]->code.items[at];
            for (uint32_t i = 0; i < inst->count; i++)
                if (value_global(module, inst_operands(inst)[i]))
                    is_shared[module_inst(module, inst_operands(inst)[i])->immediate] = true;
        }
    Promoter p = {.w = rewriter(module, scratch),
                  .slot_counts = NEW_ZEROED(scratch, uint8_t, module->types.count),
                  .is_shared = is_shared};
    array_reserve(scratch, &p.variables, MOST_SLOTS);
    array_reserve(scratch, &p.open, MOST_SLOTS);
    array_for (const uint32_t, index, &live) {
        p.is_entry_point = entries[*index] != NULL;
        promote_in(&p, *index);
    }
}
