/* Prints a module. Everything is numbered in the order printed, so equal modules give equal text. */
#include <math.h>

#include "base/number.h"
#include "ir/constant.h"
#include "ir/text_form.h"
#include "ir/uses.h"

enum { DEEPEST_INDENT = 32 };

typedef struct Printer {
    const Module *module;
    Arena arena;
    Text out;
    uint32_t *type_numbers, *value_numbers, *function_numbers; /* Each plus one, once printed. */
    uint32_t type_count, value_count;

    const Function *function;
    uint32_t *numbers; /* By instruction. A control instruction has its label's. */
    Name *names;
    uint32_t next_number, next_label, depth;
} Printer;

static void put(Printer *p, const char *string)
{
    text_string(&p->out, string);
}

static void put_number(Printer *p, const char *prefix, uint64_t number)
{
    put(p, prefix);
    text_unsigned(&p->out, number);
}

static void put_word(Printer *p, const char *prefix, const char *word)
{
    put(p, prefix);
    put(p, word);
}

static void put_flags(Printer *p, const char *prefix, Keywords keywords, uint32_t flags)
{
    for (uint32_t bit = 0; bit < keywords.count; bit++)
        if (flags & BIT(bit))
            put_word(p, prefix, keywords.words[bit]);
}

static void put_name(Printer *p, Name name)
{
    Spelling spelling = name_spelling(&p->module->names, name);
    if (!name)
        return;
    put(p, " \"");
    for (uint32_t i = 0; i < spelling.length; i++) {
        uint8_t c = (uint8_t)spelling.text[i];
        if (c < ' ' || c >= 0x7f || c == '"' || c == '\\')
            text_format(&p->out, "\\%02x", c);
        else
            text_char(&p->out, (char)c);
    }
    put(p, "\"");
}

static void put_value(Printer *p, Value value);
static void put_type(Printer *p, Type type);

static void put_array_type(Printer *p, const TypeInfo *info)
{
    put(p, "array<");
    put_type(p, info->element);
    if (info->count)
        put_number(p, ", ", info->count);
    if (info->length) {
        put(p, ", ");
        put_value(p, info->length);
    }
    if (info->stride != type_natural_stride(p->module, info->element))
        put_number(p, ", stride ", info->stride);
}

static void put_type(Printer *p, Type type)
{
    const TypeInfo *info = type_info(p->module, type);
    switch (info->kind) {
    case KIND_VECTOR:
        put_number(p, "vec", info->count);
        put_word(p, "<", scalar_names[type / 4]);
        break;
    case KIND_MATRIX:
        put_number(p, "mat", info->count);
        put_number(p, "x", type_lanes(info->element));
        put_word(p, "<", scalar_names[info->element / 4]);
        break;
    case KIND_ARRAY: put_array_type(p, info); break;
    case KIND_POINTER:
        put_word(p, "ptr<", space_names[info->space]);
        put(p, ", ");
        put_type(p, info->element);
        put_word(p, ", ", access_names[info->access]);
        break;
    case KIND_IMAGE:
        put_word(p, "image<", dimension_words.words[info->dimension]);
        put_word(p, ", ", scalar_names[info->element / 4]);
        put_flags(p, " ", image_flag_words, info->flags);
        if (info->flags & IMAGE_STORAGE) {
            put_word(p, ", ", format_names[info->format]);
            put_word(p, ", ", access_names[info->access]);
        }
        break;
    case KIND_SAMPLER: put(p, info->flags & IMAGE_DEPTH ? "sampler_comparison" : "sampler"); return;
    case KIND_STRUCT: put_number(p, "$", p->type_numbers[type] - 1); return;
    default: put(p, scalar_names[type / 4]); return;
    }
    put(p, ">");
}

static void put_struct(Printer *p, Type type, const TypeInfo *info)
{
    put_type(p, type);
    put(p, " = struct");
    put_name(p, info->name);
    put_number(p, " size ", info->size);
    put_number(p, " align ", info->align);
    put(p, " {\n");
    for (const Member *member = info->members; member < info->members + info->count; member++) {
        put(p, "  ");
        put_type(p, member->type);
        put_name(p, member->name);
        put_number(p, " offset ", member->offset);
        if (member->matrix_stride)
            put_number(p, " matrix_stride ", member->matrix_stride);
        put(p, member->is_row_major ? " row_major\n" : "\n");
    }
    put(p, "}\n");
}

static void declare_value(Printer *p, Value value);

/* Prints the structs and lengths that a type is made of, unless they have been. */
static void declare_type(Printer *p, Type type)
{
    const TypeInfo *info = type_info(p->module, type);
    if (type < FIXED_TYPE_COUNT || p->type_numbers[type])
        return;
    for (uint32_t i = 0; i < (info->kind == KIND_STRUCT ? info->count : 1); i++)
        declare_type(p, type_part(p->module, type, i));
    declare_value(p, info->length);
    p->type_numbers[type] = info->kind == KIND_STRUCT ? ++p->type_count : 1;
    if (info->kind == KIND_STRUCT)
        put_struct(p, type, info);
}

static bool is_spelt_in_place(const Inst *inst)
{
    return inst->op <= OP_COMPOSITE && type_is_basic(inst->type);
}

static void put_lane(Printer *p, Value constant, Type type, uint32_t lane)
{
    uint64_t bits = constant_lane(p->module, constant, lane);
    if (type_in(type, CLASS_BOOL))
        put(p, bits ? "true" : "false");
    else if (type_in(type, CLASS_SINT))
        text_signed(&p->out, sign_extend(bits, type_width(type)));
    else if (type_in(type, CLASS_UINT))
        text_unsigned(&p->out, bits);
    else if (isfinite(float_from_bits(bits, type_width(type))))
        text_float(&p->out, float_from_bits(bits, type_width(type)), type_width(type));
    else
        text_format(&p->out, "bits 0x%llx", (unsigned long long)bits);
}

static void put_value(Printer *p, Value value)
{
    const Inst *inst = value_inst(p->module, p->function, value);
    if (!value_is_module(value)) {
        put_number(p, op_has(inst->op, OP_CONTROL) ? "^" : "%",
                   value_is_code(value) ? p->numbers[value] : value_index(value));
    } else if (is_spelt_in_place(inst)) {
        put_type(p, inst->type);
        for (uint32_t lane = 0; lane < type_lanes(inst->type); lane++) {
            put(p, lane ? ", " : "(");
            put_lane(p, value, inst->type, lane);
        }
        put(p, ")");
    } else {
        put_number(p, "@", p->value_numbers[value_index(value)] - 1);
    }
}

static void put_values(Printer *p, const char *prefix, const Value *values, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        put(p, i ? ", " : prefix);
        put_value(p, values[i]);
    }
}

static void put_immediate(Printer *p, const Inst *inst)
{
    ImmediateKind kind = op_table[inst->op].immediate;
    if (kind <= IMMEDIATE_STRUCTURE)
        return;
    put(p, " [");
    size_t start = p->out.size;
    if (kind == IMMEDIATE_NUMBER)
        text_unsigned(&p->out, inst->immediate);
    else if (kind == IMMEDIATE_SWIZZLE)
        for (uint32_t lane = 0; lane < type_lanes(inst->type); lane++)
            text_char(&p->out, "xyzw"[inst->immediate >> 2 * lane & 3]);
    else if (!immediate_is_flags(kind))
        put(p, immediate_words(kind).words[inst->immediate]);
    else
        for (uint32_t rest = inst->immediate; rest; rest &= rest - 1)
            put_word(p, p->out.size > start ? " " : "", immediate_words(kind).words[lowest_bit(rest)]);
    put(p, "]");
}

static void put_operation(Printer *p, const Inst *inst)
{
    put(p, op_table[inst->op].name);
    put_flags(p, ".", inst_flag_words, inst->flags);
    put_immediate(p, inst);
    if (inst->op == OP_CALL)
        put_number(p, " &", p->function_numbers[inst->immediate] - 1);
    put_values(p, " ", inst_operands(inst), inst->count);
}

static void put_varying(Printer *p, const Varying *varying)
{
    if (varying->builtin)
        put_word(p, " builtin ", builtin_names[varying->builtin]);
    else
        put_number(p, " location ", varying->location);
    if (varying->component)
        put_number(p, " component ", varying->component);
    if (varying->blend_source)
        put_number(p, " blend_source ", varying->blend_source - 1u);
    if (varying->stream)
        put_number(p, " stream ", varying->stream);
    if (varying->interpolation || varying->sampling) {
        put_word(p, " interpolate ", interpolation_words.words[varying->interpolation]);
        put_word(p, " ", sampling_words.words[varying->sampling]);
    }
    if (varying->semantic)
        put(p, " semantic");
    put_name(p, varying->semantic);
}

static void put_global(Printer *p, const Global *global)
{
    Space space = global_pointer(p->module, global)->space;
    put_flags(p, ".", global_flag_words, global->flags);
    if (space_has_bindings(space)) {
        put_number(p, " group ", global->group);
        put_number(p, " binding ", global->binding);
        if (global->attachment)
            put_number(p, " attachment ", global->attachment);
    }
    if (space == SPACE_INPUT || space == SPACE_OUTPUT)
        put_varying(p, &global->varying);
}

static void declare_value(Printer *p, Value value)
{
    const Module *module = p->module;
    if (!value_is_module(value) || p->value_numbers[value_index(value)] ||
        is_spelt_in_place(module_inst(module, value)))
        return;
    const Inst *inst = module_inst(module, value);
    const Global *global = value_global(module, value);
    const Override *override = inst->op == OP_OVERRIDE ? &module->overrides.items[inst->immediate] : NULL;
    Value initializer = global ? global->initializer : override ? override->initializer : NO_VALUE;
    declare_type(p, inst->type);
    declare_value(p, initializer);
    for (uint32_t i = 0; i < inst->count; i++)
        declare_value(p, inst_operands(inst)[i]);
    p->value_numbers[value_index(value)] = ++p->value_count;
    put_value(p, value);
    put(p, ": ");
    put_type(p, inst->type);
    put_name(p, global ? global->name : override ? override->name : NO_NAME);
    put(p, " = ");
    put_operation(p, inst);
    if (global)
        put_global(p, global);
    if (override)
        put_number(p, override->is_id_explicit ? " id " : " implicit id ", override->id);
    put_values(p, " initially ", &initializer, initializer != NO_VALUE);
    put(p, "\n");
}

static void put_definition(Printer *p, Value value, Name name)
{
    put_value(p, value);
    put(p, ": ");
    put_type(p, value_inst(p->module, p->function, value)->type);
    put_name(p, name);
}

/* Prints `count` instructions from `first` on as the values that something defines. */
static void put_definitions(Printer *p, const char *prefix, uint32_t first, uint32_t count, const char *suffix)
{
    for (uint32_t at = first; at < first + count; at++) {
        put(p, at == first ? prefix : ", ");
        p->numbers[at] = p->next_number++;
        put_definition(p, at, p->names[at]);
    }
    put(p, count ? suffix : "");
}

static void start_line(Printer *p)
{
    text_repeat(&p->out, ' ', (size_t)2 * min_u32(p->depth, DEEPEST_INDENT));
}

static void put_block_header(Printer *p, uint32_t at, const Inst *inst)
{
    if (at != inst_operands(inst)[0] + 1) {
        p->depth--;
        start_line(p);
        put(p, "}");
    }
    put(p, inst->flags & INST_DEFAULT ? " default" : "");
    put_values(p, " case ", inst_operands(inst) + 1, inst->count - 1u);
    put_definitions(p, " (", at + 1, count_following(p->function, at, OP_BLOCK_PARAMETER), ")");
    put(p, " {\n");
    p->depth++;
}

static void put_instruction(Printer *p, uint32_t at, const Inst *inst)
{
    bool is_control = op_has(inst->op, OP_CONTROL);
    uint32_t last = is_control ? inst->immediate : at;
    p->depth -= inst->op == OP_END;
    start_line(p);
    if (inst->op == OP_END) {
        put(p, "}\n");
        return;
    }
    if (inst->type)
        put_definitions(p, "", at, 1, " = ");
    else
        put_definitions(p, "", last + 1, count_following(p->function, last, OP_RESULT), " = ");
    if (is_control) {
        p->numbers[at] = p->next_label++;
        put(p, op_table[inst->op].name);
        put_values(p, " ", &at, 1);
        put_values(p, " ", inst->few, inst->count);
    } else {
        put_operation(p, inst);
        put(p, "\n");
    }
}

static void put_function(Printer *p, uint32_t index)
{
    const Function *function = p->function = p->module->functions.items[index];
    p->numbers = NEW(&p->arena, uint32_t, function->code.count);
    p->names = NEW_ZEROED(&p->arena, Name, function->code.count);
    array_for (const ValueName, named, &function->names)
        p->names[named->value] = p->names[named->value] ? p->names[named->value] : named->name;
    p->next_number = function->locals.count;
    p->next_label = 0;
    p->depth = 1;
    put_number(p, "\nfn &", p->function_numbers[index] - 1);
    put_name(p, function->name);
    put(p, " (");
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        put(p, i ? ", " : "");
        put_definition(p, VALUE_LOCAL | i, function->locals.items[i].immediate);
    }
    put(p, ") -> ");
    put_type(p, function->result);
    put(p, " {\n");
    for (uint32_t i = function->parameter_count; i < function->locals.count; i++) {
        start_line(p);
        put_definition(p, VALUE_LOCAL | i, function->locals.items[i].immediate);
        put(p, " = var\n");
    }
    for (uint32_t at = 1; at < function->code.count; at++) {
        const Inst *inst = &function->code.items[at];
        if (inst->op == OP_BLOCK)
            put_block_header(p, at, inst);
        else if (inst->op != OP_BLOCK_PARAMETER && inst->op != OP_RESULT)
            put_instruction(p, at, inst);
    }
    put(p, "}\n");
}

static void put_entry_point(Printer *p, const EntryPoint *entry)
{
    put_word(p, "\nentry ", stage_names[entry->stage]);
    put_name(p, entry->name);
    put(p, entry->name ? "" : " \"\"");
    put_number(p, " &", p->function_numbers[entry->function] - 1);
    put_values(p, " workgroup_size ", entry->workgroup_size, entry->stage == STAGE_COMPUTE ? 3 : 0);
    put_values(p, " subgroup_size ", &entry->subgroup_size, entry->subgroup_size != NO_VALUE);
    for (uint32_t rest = entry->modes; rest; rest &= rest - 1) {
        put_word(p, " mode ", mode_names[lowest_bit(rest)]);
        if (mode_has_number[lowest_bit(rest)])
            put_number(p, " ", entry->mode_numbers[lowest_bit(rest)]);
    }
    for (uint32_t i = 0; i < entry->interface.count; i++)
        put_values(p, i ? ", " : " interface ", &p->module->globals.items[entry->interface.items[i]].value, 1);
    put(p, "\n");
}

static void declare_for_function(Printer *p, const Function *function)
{
    declare_type(p, function->result);
    array_for (const Inst, local, &function->locals)
        declare_type(p, local->type);
    array_for (const Inst, inst, &function->code) {
        declare_type(p, inst->type);
        for (uint32_t i = 0; i < inst->count; i++)
            declare_value(p, inst_operands(inst)[i]);
    }
}

static void put_declarations(Printer *p, const Words *functions, bool is_whole)
{
    const Module *module = p->module;
    const uint8_t *used = module_used_values(module, &p->arena, functions, is_whole);
    array_for (const Override, override, &module->overrides)
        declare_value(p, used[value_index(override->value)] ? override->value : NO_VALUE);
    array_for (const Global, global, &module->globals)
        declare_value(p, used[value_index(global->value)] ? global->value : NO_VALUE);
    array_for (const uint32_t, index, functions)
        declare_for_function(p, module->functions.items[*index]);
    array_for (const EntryPoint, entry, &module->entry_points)
        for (uint32_t i = 0; i < 4; i++)
            declare_value(p, i < 3 ? entry->workgroup_size[i] : entry->subgroup_size);
}

Text ir_print(const Module *module)
{
    Printer printer = {.module = module, .arena = arena_open(module->job), .out.arena = &module->job->arena};
    Printer *p = &printer;
    p->type_numbers = NEW_ZEROED(&p->arena, uint32_t, module->types.count);
    p->value_numbers = NEW_ZEROED(&p->arena, uint32_t, module->values.count);
    p->function_numbers = NEW(&p->arena, uint32_t, module->functions.count);
    Words functions =
        module->is_narrowed ? module_live_functions(module, &p->arena) : module_all_functions(module, &p->arena);
    put_number(p, IR_TEXT_MAGIC " ", IR_TEXT_VERSION);
    put(p, module->points_have_unit_size ? "\nunit_points" : "");
    put(p, module->is_webgpu ? "\nwebgpu\n\n" : "\n\n");
    put_declarations(p, &functions, !module->is_narrowed);
    for (uint32_t i = 0; i < functions.count; i++) {
        p->function_numbers[functions.items[i]] = i + 1;
        put_function(p, functions.items[i]);
    }
    array_for (const EntryPoint, entry, &module->entry_points)
        put_entry_point(p, entry);
    arena_release(&p->arena);
    text_finish(&p->out);
    return p->out;
}
