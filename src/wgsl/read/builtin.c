/* The numeric, logical, packing, derivative and subgroup built-in functions (17). Most are one instruction, and their
 * overloads are that opcode's signature. */
#include "base/text.h"
#include "ir/signature.h"
#include "wgsl/read/reader.h"

static bool is_generic(char letter)
{
    return letter == 'T' || letter == 'V' || letter == '3' || letter == 'S';
}

/* The signature's generic type for these arguments, or TYPE_VOID. */
static Type infer_generic(const Call *call, const char *letters, uint32_t scalars, Phase phase)
{
    Type first = call->arguments->type, scalar = type_scalar(first);
    for (uint32_t i = 0; i < call->count; i++) {
        if (!type_is_basic(call->arguments[i].type))
            return TYPE_VOID;
        if (is_generic(letters[i]))
            scalar = common_scalar(scalar, type_scalar(call->arguments[i].type));
    }
    scalar = choose_scalar(scalar, scalars, phase);
    return scalar ? type_with_scalar(first, scalar) : TYPE_VOID;
}

static const char *letter_text(Reader *r, char letter)
{
    switch (letter) {
    case 'S': return "T's scalar";
    case 'C': return "bool or bools in T's shape";
    case 'I': return "i32 in T's shape";
    case 'n': return "i32 or u32";
    default: return is_generic(letter) ? "T" : type_name(r, signature_type(letter, TYPE_VOID));
    }
}

static _Noreturn COLD void fail_signature(Reader *r, const Call *call, const char *letters, uint32_t scalars)
{
    static const Type concrete[] = {TYPE_BOOL, TYPE_I32, TYPE_U32, TYPE_F32, TYPE_F16};
    Text text = {.arena = r->arena};
    text_char(&text, '(');
    for (const char *letter = letters; *letter; letter++)
        text_format(&text, "%s%s", letter > letters ? ", " : "", letter_text(r, *letter));
    text_char(&text, ')');
    if (is_generic(letters[0])) {
        text_format(&text, ", where T is a %s",
                    *letters == 'T'   ? "scalar or vector"
                    : *letters == 'V' ? "vector"
                                      : "vec3");
        const char *separator = " of ";
        for (uint32_t i = 0; i < COUNT_OF(concrete); i++)
            if (type_in(concrete[i], scalars)) {
                text_format(&text, "%s%s", separator, type_name(r, concrete[i]));
                separator = " or ";
            }
    }
    fail_overload_with(r, call, text_finish(&text));
}

/* Overload resolution (6.1.3). Converts the arguments, and returns the generic type. */
static Type resolve(Reader *r, const Call *call, const char *letters, uint32_t scalars, Phase earliest)
{
    if (call->count != strlen(letters))
        fail_signature(r, call, letters, scalars);
    Type generic = TYPE_VOID;
    if (is_generic(letters[0])) {
        generic = infer_generic(call, letters, scalars, max_u32(earliest, latest_phase(call->arguments, call->count)));
        if (!generic)
            fail_signature(r, call, letters, scalars);
    }
    for (uint32_t i = 0; i < call->count; i++) {
        Operand *argument = &call->arguments[i];
        try_convert(r, argument, signature_type(letters[i], generic));
        if (!signature_accepts(letters[i], generic, argument->type))
            fail_signature(r, call, letters, scalars);
    }
    return generic;
}

void note_collective(Reader *r, const Call *call, Op op)
{
    uint32_t offset = call->callee->offset;
    const char *name = word_of(r, call->callee)->spelling;
    bool is_subgroup = op_is_subgroup(op);
    if (is_subgroup)
        require_extension(r, EXTENSION_SUBGROUPS, offset, name);
    restrict_stages(r, BIT(STAGE_FRAGMENT) | (is_subgroup ? BIT(STAGE_COMPUTE) : 0), offset, name);
    Severity severity = r->filters.severity[is_subgroup ? RULE_SUBGROUP_UNIFORMITY : RULE_DERIVATIVE_UNIFORMITY];
    if (severity != SEVERITY_ERROR)
        map_set(r->arena, &r->marks, offset, MARK_SEVERITY, severity);
}

void call_operation(Reader *r, const Call *call, const Word *word)
{
    Op op = word->a;
    const OpInfo *info = &op_table[op];
    /* An abstract float is an f64 that never gets as far as a target. */
    uint32_t scalars = word->c ? word->c : info->scalars == CLASS_SHORT ? CLASS_FLOAT : info->scalars;
    Type generic = resolve(r, call, signature_operands(info->signature), scalars,
                           op_has(op, OP_PURE) ? PHASE_CONST : PHASE_RUNTIME);
    if (op_has(op, OP_COLLECTIVE))
        note_collective(r, call, op);
    if ((op == OP_SUBGROUP_BROADCAST || op == OP_QUAD_BROADCAST) && call->arguments[1].phase != PHASE_CONST)
        fail(r, call->arguments[1].offset, "the lane of %s must be a constant expression", word->spelling);
    apply(r, op, signature_type(info->signature[0], generic), word->b, call->arguments, call->count);
}

static uint32_t total_bits(Type type)
{
    return type_in(type, CLASS_NUMBER) ? type_width(type) * type_lanes(type) : 0;
}

/* An abstract argument becomes f16 if only that has the result's size, and u32 if that is the result and can hold it.
 */
static void concretize_for_bitcast(Reader *r, Operand *argument, Type result)
{
    bool is_unsigned = type_in(argument->type, CLASS_INTEGER) && type_in(result, CLASS_OF(TYPE_U32));
    for (uint32_t lane = 0; is_unsigned && lane < type_lanes(argument->type); lane++)
        is_unsigned = constant_lane_integer(r->module, argument->value, lane) >= 0;
    if (total_bits(result) == 16 * type_lanes(argument->type))
        try_convert(r, argument, type_with_scalar(argument->type, TYPE_F16));
    else if (!is_unsigned || !try_convert(r, argument, result))
        concretize(r, argument);
}

static void call_bitcast(Reader *r, const Call *call)
{
    Operand *argument = call->arguments;
    Type type = call->template_type;
    if (call->count != 1)
        fail_overload(r, call);
    if (type_is_basic(argument->type) && is_abstract(r, argument->type))
        concretize_for_bitcast(r, argument, type);
    if (!total_bits(type) || total_bits(type) != total_bits(argument->type))
        fail(r, call->callee->offset, "there is no bitcast from '%s' to '%s'", type_name(r, argument->type),
             type_name(r, type));
    if (argument->type != type)
        apply(r, OP_BITCAST, type, 0, argument, 1);
}

static void call_mix(Reader *r, const Call *call)
{
    Operand *arguments = call->arguments;
    bool has_scalar_weight = call->count == 3 && type_is_vector(arguments[0].type) && type_is_scalar(arguments[2].type);
    Type type = resolve(r, call, has_scalar_weight ? "VVS" : "TTT", CLASS_FLOAT, PHASE_CONST);
    if (has_scalar_weight)
        apply(r, OP_SPLAT, type, 0, &arguments[2], 1);
    apply(r, OP_MIX, type, 0, arguments, 3);
}

/* The two arguments are abstract together or not at all. */
static void call_ldexp(Reader *r, const Call *call)
{
    Operand *arguments = call->arguments;
    bool is_all_abstract = call->count == 2 && type_in(arguments[1].type, CLASS_OF(TYPE_ABSTRACT_INT)) &&
                           try_convert(r, &arguments[0], type_with_scalar(arguments[1].type, TYPE_ABSTRACT_FLOAT));
    if (!is_all_abstract)
        resolve(r, call, "TI", CLASS_FLOAT, PHASE_RUNTIME);
    apply(r, OP_LDEXP, arguments[0].type, 0, arguments, 2);
}

/* frexp and modf. */
static void call_split(Reader *r, const Call *call, Op op)
{
    Type type = resolve(r, call, "T", CLASS_FLOAT, PHASE_CONST);
    Type result = result_struct(r, op == OP_TRUNC ? FACT_MODF_RESULT : FACT_FREXP_RESULT, type);
    Operand parts[2] = {call->arguments[0], call->arguments[0]};
    if (op == OP_TRUNC) {
        apply(r, op, type, 0, &parts[1], 1);
        apply(r, OP_SUB, type, 0, parts, 2);
    } else {
        apply(r, op, type, 0, &parts[0], 1);
        apply(r, OP_EXPONENT, type_part(r->module, result, 1), 0, &parts[1], 1);
    }
    apply(r, OP_CONSTRUCT, result, 0, parts, 2);
    call->arguments[0] = parts[0];
}

static void call_matrix(Reader *r, const Call *call, Op op)
{
    if (call->count != 1 || info_of(r, call->arguments->type)->kind != KIND_MATRIX)
        fail_overload(r, call);
    Type column = info_of(r, call->arguments->type)->element;
    uint32_t columns = info_of(r, call->arguments->type)->count;
    if (op == OP_DETERMINANT && columns != type_lanes(column))
        fail_overload(r, call);
    Type type = op == OP_DETERMINANT ? type_scalar(column)
                                     : type_matrix(r->module, type_vector(column, columns), type_lanes(column));
    apply(r, op, type, 0, call->arguments, 1);
}

static void call_packed_dot(Reader *r, const Call *call, Op unpack)
{
    resolve(r, call, "uu", CLASS_NONE, PHASE_CONST);
    Type vector = signature_type(op_table[unpack].signature[0], TYPE_VOID);
    for (uint32_t i = 0; i < 2; i++)
        apply(r, unpack, vector, 0, &call->arguments[i], 1);
    apply(r, OP_DOT, type_scalar(vector), 0, call->arguments, 2);
}

static void call_clamped_pack(Reader *r, const Call *call, Op pack)
{
    resolve(r, call, signature_operands(op_table[pack].signature), CLASS_NONE, PHASE_CONST);
    Type vector = call->arguments->type;
    int lowest = pack == OP_PACK_I8 ? INT8_MIN : 0;
    Operand bounded[3] = {call->arguments[0]};
    set_constant(r, &bounded[1], constant_integer(r->module, vector, lowest), NOWHERE);
    set_constant(r, &bounded[2], constant_integer(r->module, vector, lowest + UINT8_MAX), NOWHERE);
    apply(r, OP_CLAMP, vector, 0, bounded, 3);
    apply(r, pack, TYPE_U32, 0, bounded, 1);
    call->arguments[0] = bounded[0];
}

void call_compound(Reader *r, const Call *call, const Word *word)
{
    Op op = word->b;
    switch ((Compound)word->a) {
    case COMPOUND_BITCAST: call_bitcast(r, call); break;
    case COMPOUND_MIX: call_mix(r, call); break;
    case COMPOUND_LDEXP: call_ldexp(r, call); break;
    case COMPOUND_SPLIT: call_split(r, call, op); break;
    case COMPOUND_MATRIX: call_matrix(r, call, op); break;
    case COMPOUND_PACKED_DOT: call_packed_dot(r, call, op); break;
    case COMPOUND_CLAMPED_PACK: call_clamped_pack(r, call, op); break;
    case COMPOUND_REDUCE:
        if (resolve(r, call, "T", CLASS_BOOL, PHASE_CONST) != TYPE_BOOL)
            apply(r, op, TYPE_BOOL, 0, call->arguments, 1);
    }
}
