/* Values: by name, or as the expressions that the plan has inlined. */
#include "text/printer.h"

void put_name(Printer *p, Name name)
{
    Spelling spelling = name_spelling(&p->module->names, name);
    Text *out = &p->out;
    if (UNLIKELY(spelling.length > 24 || out->capacity - out->size <= 24)) {
        text_bytes(out, spelling.text, spelling.length);
        return;
    }
    char *end = out->data + out->size;
    out->size += spelling.length;
    memcpy(end, spelling.text, 8);
    if (spelling.length > 8)
        memcpy(end + 8, spelling.text + 8, 8);
    if (spelling.length > 16)
        memcpy(end + 16, spelling.text + 16, 8);
}

void put_comma(Printer *p, uint32_t index)
{
    if (index)
        put(p, ", ");
}

void start_line(Printer *p)
{
    text_repeat(&p->out, ' ', (size_t)2 * p->indent);
}

void put_value_name(Printer *p, Value value)
{
    Name name;
    uint32_t number;
    if (value_is_code(value)) {
        const Step *step = step_of(&p->plan, value);
        step = step->home ? step_of(&p->plan, step->home) : step;
        name = step->name;
        number = step->number;
    } else {
        name = p->local_names.items[value_index(value)];
        number = value_index(value);
    }
    if (name)
        put_name(p, name);
    else
        text_numbered(&p->out, '_', number);
}

static NOINLINE void put_short_circuit(Printer *p, Value control, uint32_t place)
{
    ShortCircuit circuit = as_short_circuit(&p->plan, control);
    const Operator *infix = circuit.is_and ? &operator_and_then : &operator_or_else;
    bool is_open = open_bracket(p, infix->binds, place);
    (circuit.is_negated ? put_negation : put_value)(p, inst_at(p, control)->few[0], infix->left);
    put_sign(p, infix);
    put_value(p, circuit.right, infix->right);
    close_bracket(p, is_open);
}

static ALWAYS_INLINE void put_expression(Printer *p, Value value, uint32_t place)
{
    const Inst *inst = &p->function->code.items[value];
    if (inst->op == OP_LOAD && inst->few[0] >= (VALUE_LOCAL | p->function->parameter_count))
        put_value_name(p, inst->few[0]);
    else if (inst->op == OP_RESULT && p->function->code.items[inst->few[0]].op == OP_IF)
        put_short_circuit(p, inst->few[0], place);
    else
        p->dialect->operation(p, value, inst, place);
}

void put_definition(Printer *p, Value value, uint32_t place)
{
    put_expression(p, value, place);
}

void put_value(Printer *p, Value value, uint32_t place)
{
    if (value_is_module(value))
        p->dialect->module_value(p, value, place);
    else if (is_inlined(&p->plan, value))
        put_expression(p, value, place);
    else
        put_value_name(p, value);
}

void put_negation(Printer *p, Value condition, uint32_t place)
{
    static const Op opposites[] = {OP_NE, OP_EQ, OP_GE, OP_GT, OP_LE, OP_LT};
    const Inst *inst = inlined_inst(p, condition);
    if (inst && inst->op == OP_NOT) {
        put_value(p, inst->few[0], place);
    } else if (inst && inst->op >= OP_EQ && inst->op <= OP_GE &&
               (inst->op <= OP_NE || !type_in(inst_at(p, inst->few[0])->type, CLASS_FLOAT))) { /* NaN has no order. */
        Inst opposite = *inst;
        opposite.op = (uint8_t)opposites[inst->op - OP_EQ];
        p->dialect->operation(p, condition, &opposite, place);
    } else {
        put(p, "!");
        put_value(p, condition, BINDS_PRIMARY);
    }
}
