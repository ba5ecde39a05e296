#include "ir/validate_rule.h"

#include "ir/constant.h"
#include "ir/signature.h"

/* An instruction, with the types of its first operands to hand. Those that it lacks are void. */
typedef struct Subject {
    const Module *module;
    const Function *function;
    const Inst *inst;
    const Value *operands;
    Type types[4];
    const TypeInfo *first, *result;
} Subject;

static Type type_of_operand(const Subject *s, Value value)
{
    return value_inst(s->module, s->function, value)->type;
}

static bool follows_signature(const Subject *s, const OpInfo *info)
{
    const char *letters = signature_operands(info->signature);
    Type generic = s->types[0];
    if (info->scalars && !type_in(generic, info->scalars))
        return false;
    for (uint32_t i = 0; i < s->inst->count; i++)
        if (!letters[i] || !type_is_basic(s->types[i]) || !signature_accepts(letters[i], generic, s->types[i]))
            return false;
    return !letters[s->inst->count] && s->inst->type == signature_type(info->signature[0], generic);
}

static bool is_index(Type type)
{
    return type_is_scalar(type) && type_in(type, CLASS_INTEGER);
}

static bool is_composite(const TypeInfo *info)
{
    return info->kind >= KIND_VECTOR && info->kind <= KIND_STRUCT;
}

static bool has_part(const Subject *s, Type whole, uint64_t index, Type part)
{
    const TypeInfo *info = type_info(s->module, whole);
    bool is_in_range = index < info->count || (info->kind == KIND_ARRAY && !info->count);
    return is_composite(info) && is_in_range && type_part(s->module, whole, (uint32_t)index) == part;
}

static bool is_valid_construct(const Subject *s)
{
    uint32_t parts = 0;
    for (uint32_t i = 0; i < s->inst->count; i++) {
        Type type = type_of_operand(s, s->operands[i]);
        bool is_subvector = s->inst->op == OP_CONSTRUCT && s->result->kind == KIND_VECTOR && type_is_vector(type);
        if (!has_part(s, s->inst->type, parts, is_subvector ? type_scalar(type) : type))
            return false;
        parts += is_subvector ? type_lanes(type) : 1;
    }
    return parts && parts == s->result->count && (s->inst->count > 1 || s->result->kind != KIND_VECTOR);
}

static bool is_valid_swizzle(const Subject *s)
{
    if (!type_is_vector(s->types[0]) || !type_is_vector(s->inst->type) || s->first->element != s->result->element)
        return false;
    for (uint32_t lane = 0; lane < s->result->count; lane++)
        if ((s->inst->immediate >> 2 * lane & 3) >= s->first->count)
            return false;
    return s->inst->immediate < BIT(2 * s->result->count);
}

/* The sizes of a matrix, or of a vector taken as one column. Both are 0 for anything else. */
typedef struct Shape {
    uint32_t columns, rows;
    Type scalar;
} Shape;

static Shape shape_of(const Subject *s, Type type)
{
    const TypeInfo *info = type_info(s->module, type);
    if (info->kind == KIND_MATRIX)
        return (Shape){info->count, type_lanes(info->element), type_scalar(info->element)};
    return type_is_vector(type) && type_in(type, CLASS_FLOAT) ? (Shape){1, info->count, info->element} : (Shape){0};
}

static bool is_valid_matrix_operation(const Subject *s)
{
    Shape a = shape_of(s, s->types[0]), b = shape_of(s, s->types[1]), result = shape_of(s, s->inst->type);
    Op op = s->inst->op;
    if (!a.columns || s->inst->count != (op >= OP_TRANSPOSE ? 1 : 2))
        return false;
    switch (op) {
    case OP_SCALE: return s->inst->type == s->types[0] && s->types[1] == a.scalar;
    case OP_MATRIX_MUL:
        if (a.scalar != b.scalar || a.scalar != result.scalar)
            return false;
        if (a.columns == 1)
            return b.columns > 1 && a.rows == b.rows && result.columns == 1 && result.rows == b.columns;
        return a.columns == b.rows && result.rows == a.rows && result.columns == b.columns;
    case OP_TRANSPOSE: return a.scalar == result.scalar && a.columns == result.rows && a.rows == result.columns;
    case OP_INVERSE: return a.columns == a.rows && s->inst->type == s->types[0];
    case OP_DETERMINANT: return a.columns == a.rows && s->inst->type == a.scalar;
    default: return a.columns > 1 && s->inst->type == s->types[0] && s->inst->type == s->types[1];
    }
}

static bool is_valid_pure_operation(const Subject *s)
{
    Type type = s->inst->type, from = s->types[0];
    uint32_t count = s->inst->count;
    switch (s->inst->op) {
    case OP_CONSTRUCT: return is_valid_construct(s);
    case OP_SPLAT: return count == 1 && type_is_vector(type) && from == type_scalar(type);
    case OP_EXTRACT: return count == 1 && has_part(s, from, s->inst->immediate, type);
    case OP_INSERT: return count == 2 && type == from && has_part(s, from, s->inst->immediate, s->types[1]);
    case OP_INDEX:
        return count == 2 && s->first->kind != KIND_STRUCT && has_part(s, from, 0, type) && is_index(s->types[1]);
    case OP_SWIZZLE: return count == 1 && is_valid_swizzle(s);
    case OP_CONVERT:
        return count == 1 && type_is_basic(type) && type_is_basic(from) && type != from &&
               type_lanes(type) == type_lanes(from);
    case OP_BITCAST:
        return count == 1 && type_in(type, CLASS_NUMBER) && type_in(from, CLASS_NUMBER) && type != from &&
               s->first->size == s->result->size;
    default: return is_valid_matrix_operation(s);
    }
}

bool points_to_bytes(const Module *module, Type type)
{
    const TypeInfo *pointer = type_info(module, type), *pointee = pointee_info(module, type);
    return pointer->kind == KIND_POINTER && pointer->space >= SPACE_WORKGROUP && pointer->space <= SPACE_STORAGE &&
           pointee->kind == KIND_ARRAY && pointee->element == TYPE_U8;
}

bool is_opaque_pointer(const Module *module, const Function *function, Value pointer)
{
    const Inst *inst = value_inst(module, function, pointer);
    const Global *owner = inst->op == OP_ACCESS ? value_global(module, inst->few[0]) : NULL;
    const Global *global = owner && owner->flags & GLOBAL_ARRAYED ? owner : value_global(module, pointer);
    return points_to_bytes(module, inst->type) && (global ? global->flags & GLOBAL_OPAQUE : inst->op != OP_ACCESS);
}

static bool is_opaque(const Subject *s)
{
    return is_opaque_pointer(s->module, s->function, s->operands[0]);
}

/* No target can ask how many resources an array of them has. */
static bool has_no_length(const Subject *s)
{
    const Global *global = value_global(s->module, s->operands[0]);
    bool is_resources = s->first->space == SPACE_HANDLE || (global && global->flags & GLOBAL_ARRAYED);
    const TypeInfo *pointee = type_info(s->module, s->first->element);
    return is_resources && pointee->kind == KIND_ARRAY && !pointee->count;
}

static bool is_valid_address(const Subject *s)
{
    const TypeInfo *from = s->first, *to = s->result;
    if (to->kind != KIND_POINTER || to->space != from->space || to->access != from->access)
        return false;
    if (s->inst->op == OP_VIEW)
        return is_opaque(s) && s->types[1] == TYPE_U32 &&
               (s->inst->count == 2 || (s->inst->count == 3 && s->types[2] == TYPE_U32)) &&
               !type_holds(s->module, to->element, HOLDS_BOOL | HOLDS_HANDLE | HOLDS_OVERRIDE_ARRAY);
    if (s->inst->count != 2 || !is_index(s->types[1]) || (s->inst->flags & INST_DEFINED && has_no_length(s)))
        return false;
    if (type_kind(s->module, from->element) != KIND_STRUCT)
        return has_part(s, from->element, 0, to->element);
    return is_constant(s->module, s->operands[1]) && type_width(s->types[1]) == 32 &&
           has_part(s, from->element, constant_lane(s->module, s->operands[1], 0), to->element);
}

static bool is_valid_atomic(const Subject *s)
{
    Op op = s->inst->op;
    Type scalar = s->first->element;
    uint32_t count = op == OP_ATOMIC_LOAD ? 1 : op >= OP_ATOMIC_COMPARE_EXCHANGE ? 3 : 2;
    for (uint32_t i = 1; i < count; i++)
        if (s->types[i] != scalar)
            return false;
    Space space = s->first->space;
    bool only_moves = op == OP_ATOMIC_LOAD || op == OP_ATOMIC_STORE || op == OP_ATOMIC_EXCHANGE;
    return s->inst->count == count && (is_index(scalar) || (only_moves && scalar == TYPE_F32)) &&
           type_width(scalar) >= 32 &&
           (space == SPACE_WORKGROUP || space == SPACE_STORAGE || space == SPACE_DEVICE || space == SPACE_HANDLE) &&
           (op == OP_ATOMIC_LOAD || s->first->access & ACCESS_WRITE) &&
           s->inst->type == (op == OP_ATOMIC_STORE || op == OP_ATOMIC_TRY_EXCHANGE ? TYPE_VOID : scalar);
}

/* Its coordinate is SPIR-V's, with the layer in it. */
static bool is_valid_texel_pointer(const Subject *s)
{
    const TypeInfo *image = type_info(s->module, s->first->element);
    if (s->inst->count != 3 || image->kind != KIND_IMAGE || !(image->flags & IMAGE_STORAGE))
        return false;
    uint32_t lanes = min_u32(image_coordinate_lanes(image) + ((image->flags & IMAGE_ARRAYED) != 0), 3);
    return s->result->kind == KIND_POINTER && s->result->space == SPACE_HANDLE &&
           s->result->element == image->element && type_in(s->types[1], CLASS_WORD) &&
           type_lanes(s->types[1]) == lanes && is_index(s->types[2]);
}

static bool is_valid_interpolation(const Subject *s)
{
    bool has_place = s->inst->count == 2 && (is_index(s->types[1]) || s->types[1] == type_vector(TYPE_F32, 2));
    return s->first->space == SPACE_INPUT && s->inst->type == s->first->element &&
           type_in(s->inst->type, CLASS_FLOAT) && (s->inst->count == 1 || has_place);
}

static bool is_valid_residency(const Subject *s)
{
    Op read = s->inst->count == 1 ? value_inst(s->module, s->function, s->operands[0])->op : OP_UNDEF;
    return s->inst->type == TYPE_I32 &&
           (read == OP_SAMPLE || read == OP_SAMPLE_LEVEL || read == OP_GATHER || read == OP_IMAGE_LOAD);
}

static bool is_valid_memory_operation(const Subject *s)
{
    Type type = s->inst->type, pointee = s->first->element;
    uint32_t count = s->inst->count;
    if (s->inst->op == OP_RESIDENCY)
        return is_valid_residency(s);
    if (s->inst->op == OP_TO_POINTER)
        return count == 1 && s->types[0] == TYPE_ADDRESS && s->result->kind == KIND_POINTER &&
               s->result->space == SPACE_DEVICE &&
               !type_holds(s->module, s->result->element, HOLDS_BOOL | HOLDS_HANDLE);
    if (s->first->kind != KIND_POINTER)
        return false;
    switch (s->inst->op) {
    case OP_TO_ADDRESS: return count == 1 && s->first->space == SPACE_DEVICE && type == TYPE_ADDRESS;
    case OP_TEXEL_POINTER: return is_valid_texel_pointer(s);
    case OP_INTERPOLATE: return is_valid_interpolation(s);
    case OP_ACCESS:
    case OP_VIEW: return is_valid_address(s);
    case OP_ARRAY_LENGTH:
        return count == 1 && type == TYPE_U32 && type_kind(s->module, pointee) == KIND_ARRAY &&
               (is_opaque(s) || type_holds(s->module, pointee, HOLDS_RUNTIME_ARRAY)) && !has_no_length(s);
    case OP_KEEP: return count == 1 && !type;
    case OP_LOAD:
        return count == 1 && type == pointee && (type_is_data(s->module, type) || s->result->kind >= KIND_IMAGE);
    case OP_UNIFORM_LOAD:
        return count == 1 && type == pointee && type_is_data(s->module, type) && s->first->space == SPACE_WORKGROUP;
    case OP_STORE:
        return count == 2 && !type && s->types[1] == pointee && type_is_data(s->module, pointee) &&
               s->first->access & ACCESS_WRITE;
    default: return is_valid_atomic(s);
    }
}

static bool is_valid_image_operand(const Subject *s, ImageRole role, Type type)
{
    bool is_filtered = s->inst->op <= OP_GATHER;
    uint32_t lanes = image_coordinate_lanes(s->first);
    bool is_integer = type_in(type, CLASS_WORD);
    switch (role) {
    case ROLE_SAMPLER: return type_kind(s->module, type) == KIND_SAMPLER;
    case ROLE_COORDINATE:
    case ROLE_DDX:
    case ROLE_DDY: return is_filtered ? type == type_vector(TYPE_F32, lanes) : is_integer && type_lanes(type) == lanes;
    case ROLE_LAYER: return (is_integer && type_is_scalar(type)) || (is_filtered && type == TYPE_F32);
    case ROLE_LEVEL: return is_filtered ? type == TYPE_F32 : is_integer && type_is_scalar(type);
    case ROLE_COMPONENT:
    case ROLE_SAMPLE: return is_integer && type_is_scalar(type);
    case ROLE_OFFSET: return type == type_vector(TYPE_I32, lanes) && s->first->dimension != DIM_CUBE;
    case ROLE_TEXEL: return type == type_vector(s->first->element, 4);
    default: return type == TYPE_F32;
    }
}

typedef struct Roles {
    uint32_t required, optional;
} Roles;

static Roles image_roles(const Subject *s)
{
    const TypeInfo *image = s->first;
    uint32_t present = s->inst->immediate, level = image_has_levels(image) ? BIT(ROLE_LEVEL) : 0;
    uint32_t texel = BIT(ROLE_COORDINATE) | (image->flags & IMAGE_ARRAYED ? BIT(ROLE_LAYER) : 0) |
                     (image->flags & IMAGE_MULTISAMPLED ? BIT(ROLE_SAMPLE) : 0);
    uint32_t sampled = texel | (image->flags & IMAGE_COMBINED ? 0 : BIT(ROLE_SAMPLER));
    uint32_t extras = BIT(ROLE_SAMPLER) | BIT(ROLE_OFFSET) | (image->flags & IMAGE_EXTERNAL ? 0 : BIT(ROLE_COMPARE));
    switch (s->inst->op) {
    case OP_SAMPLE: return (Roles){sampled, extras | BIT(ROLE_BIAS) | BIT(ROLE_MIN_LEVEL)};
    case OP_SAMPLE_LEVEL:
        return present & BIT(ROLE_LEVEL)
                   ? (Roles){sampled | BIT(ROLE_LEVEL), extras}
                   : (Roles){sampled | BIT(ROLE_DDX) | BIT(ROLE_DDY), extras | BIT(ROLE_MIN_LEVEL)};
    case OP_SAMPLE_CLAMPED: return (Roles){sampled, 0};
    case OP_QUERY_LEVEL: return (Roles){sampled & ~BIT(ROLE_LAYER), BIT(ROLE_SAMPLER)};
    case OP_GATHER: return (Roles){sampled | (present & BIT(ROLE_COMPARE) ? 0 : BIT(ROLE_COMPONENT)), extras};
    case OP_IMAGE_LOAD: return (Roles){texel | level, level ? BIT(ROLE_OFFSET) : 0};
    case OP_IMAGE_STORE: return (Roles){texel | BIT(ROLE_TEXEL), 0};
    case OP_IMAGE_SIZE: return (Roles){level, 0};
    default: return (Roles){0, 0};
    }
}

static bool image_allows(const TypeInfo *image, Op op)
{
    switch (op) {
    case OP_IMAGE_LOAD: return !(image->flags & IMAGE_STORAGE) || image->access & ACCESS_READ;
    case OP_IMAGE_STORE: return image->access & ACCESS_WRITE;
    case OP_SAMPLE_CLAMPED:
        return image->dimension == DIM_2D && image_has_levels(image) && !(image->flags & IMAGE_ARRAYED);
    case OP_IMAGE_SIZE: return image->dimension != DIM_SUBPASS;
    case OP_IMAGE_LAYERS: return image->flags & IMAGE_ARRAYED;
    case OP_IMAGE_SAMPLES: return image->flags & IMAGE_MULTISAMPLED;
    default: return image_has_levels(image);
    }
}

static bool is_valid_image_operation(const Subject *s)
{
    Op op = s->inst->op;
    if (s->first->kind != KIND_IMAGE || !image_allows(s->first, op))
        return false;
    /* A bounds check needs a size for each component of the coordinate. */
    bool has_bounds = s->first->dimension != DIM_SUBPASS && s->first->dimension != DIM_CUBE;
    if (s->inst->flags & INST_DEFINED && (op == OP_IMAGE_LOAD || op == OP_IMAGE_STORE) && !has_bounds)
        return false;
    Roles roles = image_roles(s);
    uint32_t present = s->inst->immediate, next = 1;
    if ((present & roles.required) != roles.required || present & ~(roles.required | roles.optional))
        return false;
    for (uint32_t rest = present; rest; rest &= rest - 1)
        if (next == s->inst->count ||
            !is_valid_image_operand(s, lowest_bit(rest), type_of_operand(s, s->operands[next++])))
            return false;
    return next == s->inst->count && s->inst->type == image_result_type(op, s->first, present & BIT(ROLE_COMPARE));
}

static bool is_valid_cluster(const Subject *s)
{
    return s->inst->immediate <= OP_SUBGROUP_XOR - OP_SUBGROUP_ADD && s->inst->count == 2 &&
           type_in(s->types[0], op_table[OP_SUBGROUP_ADD + s->inst->immediate].scalars) &&
           is_constant(s->module, s->operands[1]);
}

static bool has_valid_immediate(const Inst *inst)
{
    switch (op_table[inst->op].immediate) {
    case IMMEDIATE_NONE: return inst->immediate == 0;
    case IMMEDIATE_PRECISION:
    case IMMEDIATE_SCAN:
    case IMMEDIATE_DIRECTION: return inst->immediate < 3;
    default: return true;
    }
}

static NOINLINE bool follows_any_rule(const Module *module, const Function *function, const Inst *inst)
{
    Subject s = {module, function, inst, inst_operands(inst), {0}, NULL, type_info(module, inst->type)};
    for (uint32_t i = 0; i < min_u32(inst->count, COUNT_OF(s.types)); i++)
        s.types[i] = type_of_operand(&s, s.operands[i]);
    s.first = type_info(module, s.types[0]);
    const OpInfo *info = &op_table[inst->op];
    if (!has_valid_immediate(inst) || (inst->flags & INST_DEFINED && !(info->traits & OP_HAS_EDGES)))
        return false;
    if (inst->op == OP_SUBGROUP_CLUSTER && !is_valid_cluster(&s))
        return false;
    if (info->signature)
        return follows_signature(&s, info);
    if (inst->op == OP_COMPOSITE)
        return is_valid_construct(&s);
    if (info->traits & OP_PURE)
        return type_is_data(module, inst->type) && type_is_data(module, s.types[0]) && is_valid_pure_operation(&s);
    return info->immediate == IMMEDIATE_IMAGE ? is_valid_image_operation(&s) : is_valid_memory_operation(&s);
}

/* Most operations with a signature take operands that are all of one type. */
bool follows_type_rule(const Module *module, const Function *function, const Inst *inst)
{
    const OpInfo *info = &op_table[inst->op];
    if (!info->signature || !inst->count || inst->immediate | inst->flags || info->immediate)
        return follows_any_rule(module, function, inst);
    const char *letters = signature_operands(info->signature);
    Type generic = value_inst(module, function, inst_operands(inst)[0])->type;
    for (uint32_t i = 0; i < inst->count; i++)
        if ((letters[i] != 'T' && (letters[i] != 'V' || !type_is_vector(generic))) ||
            (i && value_inst(module, function, inst_operands(inst)[i])->type != generic))
            return follows_any_rule(module, function, inst);
    return !letters[inst->count] && type_in(generic, info->scalars ? info->scalars : CLASS_ANY) &&
           inst->type == signature_type(info->signature[0], generic);
}
