/* Types. Where the file gives no layout, a type gets the natural one. */
#include "base/limits.h"
#include "ir/validate_rule.h"
#include "spirv/read/reader.h"

static Type type_operand(const Reader *r, uint32_t index)
{
    return spv_type(r, spv_word(r, index));
}

const StructNotes *spv_struct_notes(const Reader *r, Type type)
{
    static const StructNotes none;
    uint32_t number = map_get(&r->struct_numbers, type, 0);
    return number ? &r->structs.items[number - 1] : &none;
}

Type spv_innermost(const Reader *r, Type type)
{
    while (type_kind(r->module, type) == KIND_ARRAY)
        type = type_info(r->module, type)->element;
    return type;
}

/* The rule's detail is the smallest type of its kind. */
Value spv_read_scalar_type(Reader *r)
{
    if (r->rule->detail <= TYPE_BOOL)
        return spv_define(r, ID_TYPE, r->rule->detail);
    bool is_float = r->rule->detail == TYPE_F16;
    uint32_t width = spv_word(r, 0);
    spv_require_count(r, is_float ? 1 : 2);
    if (!is_power_of_two(width) || width < type_width(r->rule->detail) || width > 64)
        spv_invalid(r, "there is no such type of %u bits", width);
    uint32_t doublings = lowest_bit(width / type_width(r->rule->detail));
    r->has_wide_integers |= !is_float && width == 64;
    return spv_define(r, ID_TYPE,
                      is_float ? TYPE_F16 + 4 * doublings : (r->operands[1] ? TYPE_I8 : TYPE_U8) + 8 * doublings);
}

/* The rule's detail is the TypeKind. */
Value spv_read_vector_type(Reader *r)
{
    spv_require_count(r, 2);
    Type part = type_operand(r, 0);
    uint32_t count = r->operands[1];
    if (count < 2 || count > 4)
        spv_invalid(r, "a vector or matrix has 2 to 4 parts, not %u", count);
    spv_require(r, r->rule->detail == KIND_VECTOR ? type_is_scalar(part)
                                                  : type_is_vector(part) && type_in(part, CLASS_FLOAT));
    return spv_define(r, ID_TYPE,
                      r->rule->detail == KIND_VECTOR ? type_vector(part, count) : type_matrix(r->module, part, count));
}

static void read_length(Reader *r, TypeInfo *array)
{
    Value length = spv_take_as(r, AS_INTEGER, spv_operand(r, 1));
    spv_require(r, type_is_scalar(spv_type_of(r, length)));
    if (!is_constant(r->module, length)) {
        array->length = type_in(spv_type_of(r, length), CLASS_WORD) ? length : spv_resize(r, TYPE_U32, length);
        return;
    }
    int64_t count = constant_lane_integer(r->module, length, 0);
    if (count <= 0 || count > UINT32_MAX)
        spv_invalid(r, "an array cannot have %lld elements", (long long)count);
    array->count = (uint32_t)count;
}

static Type part_type_operand(const Reader *r, uint32_t index)
{
    Type type = type_operand(r, index);
    if (type_holds(r->module, type, HOLDS_POINTER))
        spv_unsupported(r, "variable pointers");
    spv_require(r, type != TYPE_VOID);
    return type;
}

/* The rule's detail says whether it has a length. */
Value spv_read_array_type(Reader *r)
{
    spv_require_count(r, 1u + r->rule->detail);
    Notes notes = spv_notes(r, r->id, NULL, 0);
    TypeInfo array = {
        .kind = KIND_ARRAY, .element = part_type_operand(r, 0), .stride = notes.number[NOTE_ARRAY_STRIDE]};
    if (!array.stride || type_holds(r->module, array.element, HOLDS_HANDLE))
        array.stride = type_natural_stride(r->module, array.element);
    if (r->rule->detail)
        read_length(r, &array);
    spv_require(r, type_can_be_element(r->module, array.element));
    if (type_is_basic(array.element) && array.stride < type_info(r->module, array.element)->size)
        spv_invalid(r, "the stride is less than the element's size");
    return spv_define(r, ID_TYPE, type_intern(r->module, array));
}

/* Returns the member's size. */
static uint64_t lay_out_matrix(const Reader *r, Member *member, const Notes *notes)
{
    const TypeInfo *whole = type_info(r->module, member->type);
    const TypeInfo *matrix = type_info(r->module, spv_innermost(r, member->type));
    if (matrix->kind != KIND_MATRIX || !notes->number[NOTE_MATRIX_STRIDE])
        return whole->size;
    uint32_t stride = notes->number[NOTE_MATRIX_STRIDE];
    if (stride > LIMIT_TYPE_SIZE / 4)
        spv_invalid(r, "a matrix cannot have a stride of %u bytes", stride);
    member->is_row_major = notes_have(notes, NOTE_ROW_MAJOR);
    member->matrix_stride = member->is_row_major || stride != matrix->stride ? stride : 0;
    uint32_t vectors = member->is_row_major ? type_lanes(matrix->element) : matrix->count;
    return whole == matrix ? (uint64_t)stride * vectors : whole->size;
}

static Type make_struct(Reader *r, Name name, const Notes *notes, bool has_offsets)
{
    Member *members = NEW(r->module->arena, Member, r->count);
    uint64_t end = 0;
    uint32_t align = 1;
    for (uint32_t i = 0; i < r->count; i++) {
        Type type = part_type_operand(r, i);
        const TypeInfo *info = type_info(r->module, type);
        if (info->holds & HOLDS_HANDLE)
            spv_unsupported(r, "images and samplers in a struct");
        if (info->holds & HOLDS_RUNTIME_ARRAY && (i + 1 != r->count || !type_can_be_member(r->module, type)))
            spv_invalid(r, "a runtime array can only be the last member of a buffer");
        uint64_t offset = has_offsets ? notes[i].number[NOTE_OFFSET] : round_up(end, info->align);
        members[i] = (Member){.name = notes[i].number[NOTE_NAME], .type = type, .offset = (uint32_t)offset};
        uint64_t member_end = offset + lay_out_matrix(r, &members[i], &notes[i]);
        end = member_end > end ? member_end : end;
        align = max_u32(align, info->align);
    }
    return type_struct(r->module, name, members, r->count, round_up(end, align), align);
}

Value spv_read_struct_type(Reader *r)
{
    Notes *members = NEW_ZEROED(r->arena, Notes, r->count);
    Notes own = spv_notes(r, r->id, members, r->count);
    StructNotes notes = {.own = own.present, .on_all_members = r->count ? UINT32_MAX : 0, .members = members};
    for (uint32_t i = 0; i < r->count; i++) {
        notes.on_any_member |= members[i].present;
        notes.on_all_members &= members[i].present;
    }
    Type type = make_struct(r, own.number[NOTE_NAME], members, notes.on_all_members & BIT(NOTE_OFFSET));
    *array_add(r->arena, &r->structs) = notes;
    map_set(r->arena, &r->struct_numbers, type, 0, r->structs.count);
    return spv_define(r, ID_TYPE, type);
}

static TexelFormat texel_format(const Reader *r, uint32_t format)
{
    static const uint8_t formats[FORMAT_COUNT] = {SpvImageFormatUnknown,
#define X(name, spirv, scalar) SpvImageFormat##spirv,
                                                  TEXEL_FORMATS(X)
#undef X
    };
    for (uint32_t i = 0; i < FORMAT_COUNT; i++)
        if (formats[i] == format)
            return (TexelFormat)i;
    spv_invalid(r, "there is no image format %u", format);
}

static Value define_image(Reader *r, TypeInfo image)
{
    const char *fault = image_type_fault(&image);
    if (fault)
        spv_invalid(r, "%s", fault);
    return spv_define(r, ID_TYPE, type_intern(r->module, image));
}

Value spv_read_image_type(Reader *r)
{
    enum { TEXEL, DIMENSION, DEPTH, ARRAYED, MULTISAMPLED, SAMPLED, FORMAT };
    static const uint8_t dimensions[] = {DIM_1D, DIM_2D, DIM_3D, DIM_CUBE, DIM_COUNT, DIM_BUFFER, DIM_SUBPASS};
    TexelFormat format = texel_format(r, spv_word(r, FORMAT));
    const uint32_t *words = r->operands;
    if (words[DIMENSION] >= COUNT_OF(dimensions) || dimensions[words[DIMENSION]] == DIM_COUNT)
        spv_unsupported(r, "images of dimension number %u", words[DIMENSION]);
    TypeInfo image = {.kind = KIND_IMAGE, .element = type_operand(r, TEXEL), .dimension = dimensions[words[DIMENSION]]};
    spv_require(r, type_is_scalar(image.element) && type_in(image.element, CLASS_WORD | CLASS_SINGLE));
    if (words[SAMPLED] != 1 && words[SAMPLED] != 2)
        spv_invalid(r, "an image must say whether it is sampled");
    image.flags = (uint8_t)((words[ARRAYED] ? IMAGE_ARRAYED : 0) | (words[MULTISAMPLED] ? IMAGE_MULTISAMPLED : 0));
    if (words[SAMPLED] == 2 && image.dimension != DIM_SUBPASS) {
        if (format && format_scalar(format) != image.element)
            spv_unsupported(r, "an image whose format holds another type than its texels");
        image.flags |= IMAGE_STORAGE;
        image.access = ACCESS_READ_WRITE;
        image.format = (uint8_t)format;
    } else if (words[DEPTH] == 1) {
        image.flags |= IMAGE_DEPTH;
    }
    return define_image(r, image);
}

/* The rule's detail says whether it is combined with an image. */
Value spv_read_sampler_type(Reader *r)
{
    spv_require_count(r, r->rule->detail);
    if (!r->rule->detail)
        return spv_define(r, ID_TYPE, type_intern(r->module, (TypeInfo){.kind = KIND_SAMPLER}));
    TypeInfo image = *type_info(r->module, type_operand(r, 0));
    spv_require(r, image.kind == KIND_IMAGE && !(image.flags & (IMAGE_STORAGE | IMAGE_COMBINED)));
    /* A texel buffer has no sampler, however it is declared. */
    image.flags |= image.dimension == DIM_BUFFER ? 0 : IMAGE_COMBINED;
    return define_image(r, image);
}

static Space space_for(const Reader *r, uint32_t storage_class, Type pointee)
{
    switch (storage_class) {
    case SpvStorageClassFunction: return SPACE_FUNCTION;
    case SpvStorageClassPrivate: return SPACE_PRIVATE;
    case SpvStorageClassWorkgroup: return SPACE_WORKGROUP;
    case SpvStorageClassUniform:
        return spv_struct_notes(r, spv_innermost(r, pointee))->own & BIT(NOTE_BUFFER_BLOCK) ? SPACE_STORAGE
                                                                                            : SPACE_UNIFORM;
    case SpvStorageClassStorageBuffer: return SPACE_STORAGE;
    case SpvStorageClassPushConstant: return SPACE_IMMEDIATE;
    case SpvStorageClassUniformConstant:
    case SpvStorageClassImage: return SPACE_HANDLE;
    case SpvStorageClassInput: return SPACE_INPUT;
    case SpvStorageClassOutput: return SPACE_OUTPUT;
    case SpvStorageClassPhysicalStorageBuffer: return SPACE_DEVICE;
    default: spv_unsupported(r, "storage class number %u", storage_class);
    }
}

Value spv_read_pointer_type(Reader *r)
{
    spv_require_count(r, 2);
    Type pointee = type_operand(r, 1);
    if (type_holds(r->module, pointee, HOLDS_POINTER))
        return spv_define(r, ID_VARIABLE_POINTER_TYPE, 0);
    Space space = space_for(r, r->operands[0], pointee);
    if (space == SPACE_DEVICE) {
        spv_require(r, pointee && !type_holds(r->module, pointee, HOLDS_BOOL | HOLDS_HANDLE));
        map_set(r->arena, &r->address_strides, r->id, 0, spv_notes(r, r->id, NULL, 0).number[NOTE_ARRAY_STRIDE]);
        r->type_id = r->operands[1];
        return spv_define(r, ID_TYPE, TYPE_ADDRESS);
    }
    spv_require(r, r->result->tag != ID_FORWARD_TYPE);
    return spv_define(
        r, ID_TYPE,
        type_pointer(r->module, space, space_is_read_only(space) ? ACCESS_READ : ACCESS_READ_WRITE, pointee));
}

Value spv_read_forward_pointer(Reader *r)
{
    spv_require(r, spv_word(r, 0) == SpvStorageClassPhysicalStorageBuffer);
    return spv_define(r, ID_FORWARD_TYPE, TYPE_ADDRESS);
}

Value spv_read_function_type(Reader *r)
{
    type_operand(r, 0);
    for (uint32_t i = 1; i < r->count; i++) {
        Type type = type_operand(r, i);
        const TypeInfo *info = type_info(r->module, type);
        r->passes_buffers |= info->kind == KIND_POINTER && info->space == SPACE_STORAGE;
        type = spv_innermost(r, info->kind == KIND_POINTER ? info->element : type);
        if (type_kind(r->module, type) == KIND_IMAGE)
            map_set(r->arena, &r->passed_types, type, 0, true);
    }
    return spv_define(r, ID_FUNCTION_TYPE, r->at);
}
