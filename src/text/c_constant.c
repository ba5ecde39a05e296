/* Module-level values, and the construction of composites. */
#include <math.h>

#include "base/number.h"
#include "text/c_writer.h"

static NOINLINE void put_non_finite(CWriter *w, const Inst *inst, const char *from_bits)
{
    Printer *p = &w->p;
    uint32_t width = type_width(inst->type);
    uint64_t single = float_to_bits(float_from_bits(inst->bits, width), 32);
    if (w->dialect->folds_only_single_bits && width != 32 &&
        float_to_bits(float_from_bits(single, 32), width) == inst->bits) {
        c_print(p, "%t(", inst->type);
        put_non_finite(w, &(Inst){.type = TYPE_F32, .bits = single}, w->dialect->scalars[TYPE_F32 / 4].from_bits);
        put(p, ")");
        return;
    }
    const char *hole = strchr(from_bits, '$');
    text_bytes(&p->out, from_bits, (size_t)(hole - from_bits));
    if (hole[1] == 'W') {
        text_format(&p->out, "0x%xu, 0x%xu%s", (uint32_t)inst->bits, (uint32_t)(inst->bits >> 32), hole + 2);
        return;
    }
    put_hexadecimal(p, inst->bits);
    const char *suffix = w->dialect->scalars[(width == 64 ? TYPE_U64 : TYPE_U32) / 4].suffix;
    c_print(p, "%s%s", suffix ? suffix : "u", hole + 2);
}

/* The lowest integer has no literal: it would be the negation of one that is too large. */
static void put_signed(Printer *p, const Inst *inst, const char *suffix, uint32_t place)
{
    uint32_t width = type_width(inst->type);
    bool is_lowest = width >= 32 && inst->bits == (uint64_t)1 << (width - 1);
    int64_t number = sign_extend(inst->bits, width);
    bool is_open = open_bracket(p, is_lowest ? BINDS_SUM : number < 0 ? BINDS_PREFIX : BINDS_PRIMARY, place);
    text_signed(&p->out, number + is_lowest);
    put(p, suffix);
    if (is_lowest)
        put(p, " - 1");
    close_bracket(p, is_open);
}

/* glslang keeps a literal as a double, so it would convert an f32's shortest digits to another integer. */
static bool is_large_integer(double real)
{
    return fabs(real) > 0x1p24 && fabs(real) <= 0x1p64;
}

static NOINLINE void put_scalar(CWriter *w, const Inst *inst, uint32_t place)
{
    Printer *p = &w->p;
    const ScalarSpelling *spelling = &w->dialect->scalars[inst->type / 4];
    if (inst->type == TYPE_BOOL) {
        put(p, inst->bits ? "true" : "false");
        return;
    }
    uint32_t width = type_width(inst->type);
    double real = type_in(inst->type, CLASS_FLOAT) ? float_from_bits(inst->bits, width) : 0;
    const char *suffix = spelling->suffix ? spelling->suffix : "";
    w->needs |= spelling->needs;
    if (!isfinite(real) && spelling->from_bits) {
        put_non_finite(w, inst, spelling->from_bits);
        return;
    }
    if (!spelling->suffix) {
        c_print(p, "%t(", inst->type);
        place = ANYTHING;
    }
    if (type_in(inst->type, CLASS_SINT)) {
        put_signed(p, inst, suffix, place);
    } else if (type_in(inst->type, CLASS_UINT)) {
        put_unsigned(p, inst->bits);
        put(p, suffix);
    } else { /* An f16 gets an f32's digits, so that it does not matter how a compiler rounds it. */
        bool is_open = open_bracket(p, inst->bits >> (width - 1) ? BINDS_PREFIX : BINDS_PRIMARY, place);
        text_float(&p->out, real, is_large_integer(real) ? 64 : max_u32(width, 32));
        put(p, suffix);
        close_bracket(p, is_open);
    }
    close_bracket(p, !spelling->suffix);
}

static bool is_aggregate(const CWriter *w, Type type)
{
    return type >= FIXED_TYPE_COUNT && type_kind(w->p.module, type) != KIND_MATRIX;
}

static void put_part(CWriter *w, Type type, uint32_t index, Value part)
{
    if (w->dialect->part && is_aggregate(w, type))
        w->dialect->part(w, type, index, part);
    else if (value_is_module(part) && is_aggregate(w, type))
        c_put_initializer(w, part);
    else
        put_value(&w->p, part, ANYTHING);
}

void c_put_construction(CWriter *w, Type type, const Value *parts, uint32_t count)
{
    Printer *p = &w->p;
    Aggregates form = is_aggregate(w, type) ? w->dialect->aggregates : AGGREGATES_CALLED;
    if (form != AGGREGATES_INITIALIZED)
        c_put_type(w, type);
    text_char(&p->out, form == AGGREGATES_CALLED ? '(' : '{');
    for (uint32_t i = 0; i < count; i++) {
        put_comma(p, i);
        put_part(w, type, i, parts[i]);
    }
    if (!count && form != AGGREGATES_BRACED)
        put(p, "0");
    text_char(&p->out, form == AGGREGATES_CALLED ? ')' : '}');
}

void c_put_converted(CWriter *w, Value value, Type scalar, uint32_t place)
{
    Printer *p = &w->p;
    Type own = inst_at(p, value)->type, type = type_with_scalar(own, scalar);
    if (type == own)
        put_value(p, value, place);
    else if (is_constant(p->module, value) && type_in(own, CLASS_INTEGER))
        put_value(p, build_convert(&(Builder){.module = p->module}, type, value), place);
    else
        c_put_construction(w, type, &value, 1);
}

void c_put_argument(CWriter *w, Value value, Type scalar)
{
    if (!value)
        return;
    put(&w->p, ", ");
    c_put_converted(w, value, scalar, ANYTHING);
}

bool c_open_conversion(Printer *p, Type from, Type to)
{
    if (from != to)
        c_print(p, "%t(", to);
    return from != to;
}

/* Where there is no word for zeros they are listed, and an aggregate among them is a table of its own. */
static void put_listed_zeros(CWriter *w, Type type)
{
    Module *module = w->p.module;
    TypeInfo info = *type_info(module, type);
    if (info.length)
        c_unsupported(w, "the zero value of an array that an override sizes; --override can fix its length");
    spend_budget(module, info.count / 4);
    Value *zeros = NEW(w->p.arena, Value, info.count);
    for (uint32_t i = 0; i < info.count; i++)
        zeros[i] = constant_zero(module, type_part(module, type, i));
    c_put_construction(w, type, zeros, info.count);
}

/* The first call declares it. */
static Name table_of(CWriter *w, Value value)
{
    Printer *p = &w->p;
    if (*value_name(p, value))
        return *value_name(p, value);
    Inst inst = *module_inst(p->module, value);
    Name name = c_claim(p, inst.op == OP_COMPOSITE ? "table" : inst.op <= OP_UNDEF ? "zeros" : "derived");
    c_declare(p, SECTION_TYPES, c_format(p, "%s%d = %i;\n", w->dialect->constant, inst.type, name, value));
    return *value_name(p, value) = name;
}

/* glslang casts 0 only to a struct. */
static void put_wrapped_zeros(CWriter *w, Type array)
{
    Printer *p = &w->p;
    Value zero = constant_zero(p->module, array);
    if (!*value_name(p, zero)) {
        Member *member = NEW(p->module->arena, Member, 1);
        *member = (Member){.name = module_intern(p->module, "elements"), .type = array};
        Type wrapper = type_natural_struct(p->module, module_intern(p->module, "Zeros"), member, 1);
        Name name = table_of(w, constant_zero(p->module, wrapper));
        *value_name(p, zero) = name;
    }
    c_print(p, "%g.elements", zero);
}

static void put_zeros(CWriter *w, Type type, uint32_t place)
{
    Printer *p = &w->p;
    if (!is_aggregate(w, type))
        c_put_module_value(p, constant_zero(p->module, type), place);
    else if (w->dialect->aggregates == AGGREGATES_CALLED)
        put_listed_zeros(w, type);
    else if (w->dialect->aggregates == AGGREGATES_BRACED)
        c_print(p, "%t{}", type);
    else if (type_kind(p->module, type) == KIND_ARRAY)
        put_wrapped_zeros(w, type);
    else if (place == BINDS_PRIMARY) /* DXC takes a member only from a struct that has a name. */
        put_name(p, table_of(w, constant_zero(p->module, type)));
    else
        c_print(p, "(%t)0", type);
}

static void put_override(CWriter *w, Value value, const Inst *inst)
{
    Printer *p = &w->p;
    uint32_t *is_declared = map_at(p->arena, &w->helpers, 0, value);
    if (!*is_declared) {
        *is_declared = true;
        Aside aside = c_begin_aside(p);
        w->dialect->override(w, &p->module->overrides.items[inst->immediate]);
        c_end_aside(p, aside, SECTION_TYPES);
    }
    put_name(p, *value_name(p, value));
}

/* Printing may add module-level values, so this works on a copy of the instruction. */
static void put_module_definition(CWriter *w, Value value, uint32_t place)
{
    Inst inst = *module_inst(w->p.module, value);
    if (inst.op == OP_CONSTANT)
        put_scalar(w, &inst, place);
    else if (inst.op == OP_COMPOSITE)
        c_put_construction(w, inst.type, inst_operands(&inst),
                           is_splat(&inst) && !w->dialect->spells_out_splats ? 1 : inst.count);
    else if (inst.op <= OP_UNDEF)
        put_zeros(w, inst.type, place);
    else if (inst.op == OP_OVERRIDE)
        put_override(w, value, &inst);
    else if (inst.op == OP_GLOBAL)
        c_put_reference(&w->p, value, place);
    else
        c_put_operation(&w->p, value, &inst, place);
}

void c_put_initializer(CWriter *w, Value value)
{
    /* Arrays of arrays can share parts, and so be far longer as text than they were. */
    spend_budget(w->p.module, 1);
    put_module_definition(w, value, ANYTHING);
}

/* A table is named so that it is written once. So is an expression over overrides, which may be shared many ways. */
static bool deserves_name(const CWriter *w, const Inst *inst)
{
    if (inst->op > OP_UNDEF)
        return op_has(inst->op, OP_PURE) && inst->count > 1;
    if (!is_aggregate(w, inst->type) ||
        (w->dialect->has_no_matrix_tables && type_holds(w->p.module, inst->type, HOLDS_MATRIX)))
        return false;
    bool holds_array = type_holds(w->p.module, inst->type, HOLDS_ARRAY);
    if (inst->op == OP_COMPOSITE)
        return holds_array || w->dialect->aggregates == AGGREGATES_INITIALIZED;
    return w->dialect->aggregates == AGGREGATES_CALLED &&
           (holds_array || type_info(w->p.module, inst->type)->depth > 3);
}

static NOINLINE void put_compound_value(CWriter *w, Value value, uint32_t place)
{
    if (deserves_name(w, module_inst(w->p.module, value)))
        put_name(&w->p, table_of(w, value));
    else
        put_module_definition(w, value, place);
}

void c_put_module_value(Printer *p, Value value, uint32_t place)
{
    CWriter *w = c_writer_of(p);
    const Inst *inst = module_inst(p->module, value);
    if (inst->op == OP_CONSTANT)
        put_scalar(w, inst, place);
    else
        put_compound_value(w, value, place);
}
