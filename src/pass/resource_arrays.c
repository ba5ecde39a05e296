/* Splits arrays of descriptors. Neither a handle nor a pointer can leave a block, so the choice among the elements
 * goes around each instruction that uses one. An element that nothing can reach gets no global.
 *
 *     %x = sample (load (access @t, %i))    =>    %x = switch %i  case 0 { exit (sample (load @t_0)) }
 *                                                                 default { exit (sample (load @t_1)) }
 */
#include "pass/resources.h"

/* WebGPU promises a stage only 16 textures, and few devices offer more than 48. */
enum { MOST_CHOICES = 64 };

typedef struct ArraySplitter {
    Rewriter w;
    Map elements;     /* From an array's global and an index to the element's address. */
    uint8_t *is_held; /* By old instruction: it leads into such an array, and is built again for each use. */
} ArraySplitter;

/* An operand that leads into an array. */
typedef struct Choice {
    uint32_t operand, global;
    Type pointer; /* To an element. */
    Value index;
    uint32_t count; /* 0 if the array has no constant length. */
    bool is_nonuniform;
    uint32_t chosen;
} Choice;

typedef struct Choices {
    Choice items[2]; /* An image and a sampler, at most. */
    uint32_t count;
} Choices;

static bool leads_into_array(const ArraySplitter *s, Value old)
{
    const Global *global = value_global(s->w.module, old);
    return global ? is_resource_array(s->w.module, global) : value_is_code(old) && s->is_held[old];
}

static bool picks_descriptor(const Module *module, const Inst *inst)
{
    return inst->op == OP_ACCESS &&
           (type_info(module, inst->type)->space == SPACE_HANDLE || value_is_module(inst->few[0]));
}

/* An array of arrays counts as one long array. */
static Choice find_choice(ArraySplitter *s, uint32_t operand)
{
    Rewriter *w = &s->w;
    Choice choice = {.operand = operand, .index = constant_u32(w->module, 0), .count = 1};
    uint32_t flags = w->inst.flags;
    Value old = old_operands(w)[operand];
    for (; value_is_code(old); old = inst_operands(&w->old->code.items[old])[0]) {
        const Inst *step = &w->old->code.items[old];
        flags |= step->flags;
        if (!picks_descriptor(w->module, step))
            continue;
        if (!choice.count)
            job_fail(w->module->job, WEFT_UNSUPPORTED, step->offset,
                     "the target has no arrays of descriptor arrays whose length is not fixed");
        Value index = build_convert(&w->b, TYPE_U32, rewritten(w, step->few[1]));
        choice.pointer = choice.pointer ? choice.pointer : step->type;
        choice.index = build_binary(&w->b, OP_ADD, choice.index, build_with(&w->b, OP_MUL, index, choice.count));
        uint64_t count = pointee_info(w->module, value_inst(w->module, w->old, step->few[0])->type)->count;
        choice.count = count * choice.count > UINT32_MAX ? 0 : (uint32_t)count * choice.count;
    }
    choice.global = module_inst(w->module, old)->immediate;
    choice.is_nonuniform = flags & INST_NONUNIFORM;
    return choice;
}

static Value element_address(ArraySplitter *s, const Choice *choice)
{
    Module *module = s->w.module;
    Value *known = map_at(s->w.scratch, &s->elements, choice->global, choice->chosen);
    if (!*known) {
        const char *suffix = job_format(module->job, "%u", choice->chosen);
        Global *element = derive_resource(module, choice->global, suffix, choice->pointer);
        element->origin.element = choice->chosen;
        *known = element->value;
    }
    return *known;
}

static Value rebuild(ArraySplitter *s, Value old, const Choice *choice)
{
    Rewriter *w = &s->w;
    const Inst *step = &w->old->code.items[old];
    if (picks_descriptor(w->module, step))
        return element_address(s, choice);
    Value operands[3] = {rebuild(s, inst_operands(step)[0], choice)};
    for (uint32_t i = 1; i < step->count; i++)
        operands[i] = rewritten(w, inst_operands(step)[i]);
    return emit(&w->b, step->op, step->flags & ~(uint32_t)INST_NONUNIFORM, step->type, 0, operands, step->count);
}

static Value build_use(ArraySplitter *s, const Choices *choices)
{
    Rewriter *w = &s->w;
    Value *operands = rewrite_operands(w);
    for (const Choice *choice = choices->items; choice < choices->items + choices->count; choice++)
        operands[choice->operand] = rebuild(s, old_operands(w)[choice->operand], choice);
    builder_check_budget(&w->b);
    return emit(&w->b, w->inst.op, w->inst.flags & ~(uint32_t)INST_NONUNIFORM, w->inst.type, w->inst.immediate,
                operands, w->inst.count);
}

static Value build_choices(ArraySplitter *s, Choices *choices, uint32_t next);

/* Neighbouring pixels that took different cases would have no derivatives, so every pixel samples every element. */
static Value build_selects(ArraySplitter *s, Choices *choices, uint32_t next)
{
    Builder *b = &s->w.b;
    Choice *choice = &choices->items[next];
    Value result = NO_VALUE;
    for (choice->chosen = 0; choice->chosen < choice->count; choice->chosen++) {
        Value value = build_choices(s, choices, next + 1);
        result = result ? build_select(b, build_with(b, OP_EQ, choice->index, choice->chosen), value, result) : value;
    }
    return result;
}

static Value build_switch(ArraySplitter *s, Choices *choices, uint32_t next)
{
    Builder *b = &s->w.b;
    Choice *choice = &choices->items[next];
    Type type = s->w.inst.type;
    Value control = build_control(b, OP_SWITCH, choice->index);
    for (choice->chosen = 0; choice->chosen < choice->count; choice->chosen++) {
        bool is_last = choice->chosen + 1 == choice->count;
        build_case(b, (Value[]){constant_u32(b->module, choice->chosen)}, !is_last, is_last);
        Value value = build_choices(s, choices, next + 1);
        build_exit(b, control, &value, type != TYPE_VOID);
    }
    build_end(b);
    return type ? build_result(b, control, type) : NO_VALUE;
}

static _Noreturn void fail_choice(const Rewriter *w, const Choice *choice, const char *problem)
{
    job_fail(w->module->job, WEFT_UNSUPPORTED, w->inst.offset, "the target has no descriptor arrays, and '%s' %s",
             module_name(w->module, w->module->globals.items[choice->global].name), problem);
}

static Value build_choices(ArraySplitter *s, Choices *choices, uint32_t next)
{
    Rewriter *w = &s->w;
    if (next == choices->count)
        return build_use(s, choices);
    Choice *choice = &choices->items[next];
    if (!choice->pointer || w->inst.op == OP_ATOMIC_TRY_EXCHANGE)
        fail_choice(w, choice, "cannot be split for this use");
    if (is_constant(w->module, choice->index))
        choice->chosen = min_u32((uint32_t)constant_lane(w->module, choice->index, 0), choice->count - 1);
    else if (choice->count == 1)
        choice->chosen = 0;
    else if (next && choice->index == choices->items->index)
        choice->chosen = min_u32(choices->items->chosen, choice->count - 1);
    else if (!choice->count)
        fail_choice(w, choice, "has a variable index and no fixed length");
    else if (choice->count > MOST_CHOICES)
        fail_choice(w, choice, job_format(w->module->job, "has a variable index and over %d elements", MOST_CHOICES));
    else
        return op_is_derivative(w->inst.op) && choice->is_nonuniform ? build_selects(s, choices, next)
                                                                     : build_switch(s, choices, next);
    return build_choices(s, choices, next + 1);
}

static void split_instruction(ArraySplitter *s)
{
    Rewriter *w = &s->w;
    Op op = w->inst.op;
    uint32_t candidates = op_is_image(op) && w->inst.immediate & BIT(ROLE_SAMPLER) ? 2 : min_u32(w->inst.count, 1);
    Choices choices = {.count = 0};
    for (uint32_t i = 0; i < candidates; i++) {
        if (!leads_into_array(s, old_operands(w)[i]))
            continue;
        s->is_held[w->at] =
            op == OP_ACCESS || op == OP_VIEW || op == OP_TEXEL_POINTER || is_handle(w->module, w->inst.type);
        if (s->is_held[w->at] || op == OP_KEEP)
            return;
        choices.items[choices.count++] = find_choice(s, i);
    }
    if (choices.count)
        rewrite_as(w, build_choices(s, &choices, 0));
    else
        rewrite_copy(w);
}

void split_resource_arrays(Module *module, Arena *scratch)
{
    bool is_needed = false;
    array_for (const Global, global, &module->globals)
        is_needed |= is_resource_array(module, global);
    if (!is_needed)
        return;
    ArraySplitter s = {.w = rewriter(module, scratch)};
    Words live = module_live_functions(module, scratch);
    array_for (const uint32_t, function, &live) {
        rewrite_begin(&s.w, *function);
        s.is_held = NEW_ZEROED(scratch, uint8_t, s.w.old->code.count);
        while (rewrite_next(&s.w))
            split_instruction(&s);
        rewrite_finish(&s.w);
    }
}
