/* Finds an instruction's rule, and fills in its template or defines its helper. c_writer.h gives the notation. */
#include "text/c_writer.h"

/* clang-format off */
#define SAME(opcode, name) {.op = OP_##opcode, .text = (name)}
static const Rule common_rules[] = {
    SAME(ABS, "abs"), SAME(SIGN, "sign"), SAME(MIN, "min"), SAME(MAX, "max"), SAME(CLAMP, "clamp"),
    SAME(FLOOR, "floor"), SAME(CEIL, "ceil"), SAME(TRUNC, "trunc"), SAME(SQRT, "sqrt"), SAME(EXP, "exp"),
    SAME(EXP2, "exp2"), SAME(LOG, "log"), SAME(LOG2, "log2"), SAME(POW, "pow"), SAME(SIN, "sin"), SAME(COS, "cos"),
    SAME(TAN, "tan"), SAME(ASIN, "asin"), SAME(ACOS, "acos"), SAME(ATAN, "atan"), SAME(SINH, "sinh"),
    SAME(COSH, "cosh"), SAME(TANH, "tanh"), SAME(STEP, "step"), SAME(SMOOTHSTEP, "smoothstep"), SAME(LDEXP, "ldexp"),
    SAME(DOT, "dot"), SAME(CROSS, "cross"), SAME(LENGTH, "length"), SAME(DISTANCE, "distance"),
    SAME(NORMALIZE, "normalize"), SAME(FACE_FORWARD, "faceforward"), SAME(REFLECT, "reflect"),
    SAME(REFRACT, "refract"), SAME(TRANSPOSE, "transpose"), SAME(DETERMINANT, "determinant"), SAME(ALL, "all"),
    SAME(ANY, "any"), SAME(IS_NAN, "isnan"), SAME(IS_INF, "isinf"), SAME(FWIDTH, "fwidth")};
/* clang-format on */

void c_index_rules(CWriter *w)
{
    Style *style = &w->p.plan.style;
    for (uint32_t i = 0; i < COUNT_OF(common_rules); i++)
        w->common_rules[common_rules[i].op] = (uint8_t)(i + 1);
    for (const Rule *rule = w->dialect->rules + w->dialect->rule_count; rule-- != w->dialect->rules;) {
        w->own_rules[rule->op] = rule;
        if (!rule->flags)
            continue;
        if (rule->flags & RULE_REPEATS)
            op_set_add(&style->names_operands, rule->op);
        if (rule->flags & RULE_RESULT)
            op_set_add(&style->statements, rule->op);
    }
}

/* What a pointer points to, and otherwise the value's own type. */
static Type operand_type(const Printer *p, const Inst *inst, uint32_t index)
{
    if (index >= inst->count)
        return TYPE_VOID;
    Type type = inst_at(p, inst_operands(inst)[index])->type;
    return type >= FIXED_TYPE_COUNT && type_kind(p->module, type) == KIND_POINTER ? type_info(p->module, type)->element
                                                                                  : type;
}

static bool fits(const CWriter *w, const Rule *rule, const Inst *inst)
{
    if (rule->needs & w->lacks || (rule->to && !type_in(inst->type, rule->to)) ||
        (rule->immediates && (inst->immediate > 7 || !(rule->immediates & BIT(inst->immediate)))))
        return false;
    if (rule->of && !type_in(operand_type(&w->p, inst, 0), rule->of))
        return false;
    return !rule->shape || type_is_vector(operand_type(&w->p, inst, inst->count - 1u)) == (rule->shape == ON_VECTOR);
}

const Rule *c_find_rule(const CWriter *w, const Inst *inst)
{
    const Rule *end = w->dialect->rules + w->dialect->rule_count;
    for (const Rule *rule = w->own_rules[inst->op]; rule && rule < end && rule->op == inst->op; rule++)
        if (fits(w, rule, inst))
            return rule;
    return w->common_rules[inst->op] ? &common_rules[w->common_rules[inst->op] - 1] : NULL;
}

void c_put_operand(CWriter *w, Value value, uint32_t place)
{
    Type type = inst_at(&w->p, value)->type;
    if (type >= FIXED_TYPE_COUNT && type_kind(w->p.module, type) == KIND_POINTER)
        c_put_reference(&w->p, value, place);
    else
        put_value(&w->p, value, place);
}

/* In a helper's definition the operands are its parameters. A letter could hide a struct's name. */
static void put_template_operand(CWriter *w, const Inst *inst, uint32_t index, uint32_t place, bool is_helper)
{
    if (!is_helper)
        c_put_operand(w, inst_operands(inst)[index], place);
    else if (inst->type < FIXED_TYPE_COUNT && operand_type(&w->p, inst, 0) < FIXED_TYPE_COUNT)
        text_char(&w->p.out, (char)('a' + index));
    else
        put_number(&w->p, "_", index);
}

static void put_operands(CWriter *w, const Inst *inst, bool is_helper)
{
    for (uint32_t i = 0; i < inst->count; i++) {
        put_comma(&w->p, i);
        put_template_operand(w, inst, i, ANYTHING, is_helper);
    }
}

static Type template_type(const Printer *p, const Inst *inst, char letter)
{
    Type first = operand_type(p, inst, 0);
    switch (letter) {
    case 'T': return inst->type;
    case 'S': return type_scalar(type_is_basic(inst->type) ? inst->type : type_info(p->module, inst->type)->element);
    case 'B': return type_with_scalar(first, TYPE_BOOL);
    case 'I': return type_with_scalar(first, TYPE_I32);
    case 'U': return type_with_scalar(first, TYPE_U32);
    case 'F': return type_with_scalar(first, TYPE_F32);
    case 'V': return type_unsigned(first);
    case 'W': return type_signed(first);
    default: return first;
    }
}

static void put_template(CWriter *w, const char *text, const char *end, Value value, const Inst *inst, bool is_helper)
{
    Printer *p = &w->p;
    for (; text < end; text++) {
        if (*text != '$' && *text != '#') {
            text_char(&p->out, *text);
            if (*text == '\n')
                start_line(p);
        } else if (*++text >= '0' && *text <= '9') {
            put_template_operand(w, inst, (uint32_t)(*text - '0'), text[-1] == '#' ? BINDS_PRIMARY : ANYTHING,
                                 is_helper);
        } else if (*text == '*') {
            put_operands(w, inst, is_helper);
        } else if (*text == 'N') {
            text_unsigned(&p->out, inst->immediate);
        } else if (*text == 'R') {
            put_value_name(p, value);
        } else {
            c_put_type(w, template_type(p, inst, *text));
        }
    }
}

static void define_helper(CWriter *w, Name name, const char *body, const Inst *inst)
{
    Printer *p = &w->p;
    Aside aside = c_begin_aside(w);
    c_put_result_type(w, inst->type);
    put(p, " ");
    put_name(p, name);
    put(p, "(");
    for (uint32_t i = 0; i < inst->count; i++) {
        put_comma(p, i);
        c_put_base_type(w, operand_type(p, inst, i));
        put(p, " ");
        put_template_operand(w, inst, i, ANYTHING, true);
        c_put_array_suffix(w, operand_type(p, inst, i));
    }
    put(p, ")");
    open_block(p);
    start_line(p);
    put_template(w, body, body + strlen(body) - 1, NO_VALUE, inst, true);
    put(p, "\n");
    close_block(p, "\n\n");
    c_end_aside(w, aside, SECTION_HELPERS);
}

/* The map is a trie: each step of a key gives the number from which the next is looked up. */
static uint32_t follow_key(CWriter *w, uint32_t node, uint32_t step)
{
    uint32_t *next = map_at(w->p.arena, &w->helpers, node, step);
    *next = *next ? *next : w->helpers.entries.count + 1;
    return *next;
}

static Name helper_for(CWriter *w, const char *text, size_t name_length, const Inst *inst)
{
    Printer *p = &w->p;
    uint32_t node =
        follow_key(w, follow_key(w, follow_key(w, 1, (uint32_t)(uintptr_t)text), inst->type), inst->immediate);
    for (uint32_t i = 0; i < inst->count; i++)
        node = follow_key(w, node, operand_type(p, inst, i));
    Name name = map_get(&w->helpers, node, UINT32_MAX);
    if (name)
        return name;
    name = name_from_bytes(p->module->arena, &p->module->names, text, name_length);
    name = claim_name(&p->namer, SCOPE_MODULE, name, NULL);
    map_set(p->arena, &w->helpers, node, UINT32_MAX, name);
    define_helper(w, name, text + name_length + 1, inst);
    return name;
}

void c_put_rule(CWriter *w, const Rule *rule, Value value, const Inst *inst, uint32_t place)
{
    Printer *p = &w->p;
    const char *text = rule->text;
    size_t length = 0;
    while ((uint8_t)text[length] >= '0' && text[length] != '{' && text[length] != '[' && text[length] != '~')
        length++;
    w->needs |= rule->needs;
    if (!length || (text[length] && text[length] != '{')) {
        bool is_open = open_bracket(p, rule->binds ? rule->binds : BINDS_PRIMARY, place);
        put_template(w, text, text + strlen(text), value, inst, false);
        close_bracket(p, is_open);
        return;
    }
    if (text[length])
        put_name(p, helper_for(w, text, length, inst));
    else
        text_bytes(&p->out, text, length);
    put(p, "(");
    put_operands(w, inst, false);
    put(p, ")");
}
