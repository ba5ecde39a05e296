/* Types and constants in the text form. The validator trusts types, so they are checked here. */
#include <math.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/unicode.h"
#include "ir/parser.h"
#include "ir/validate_rule.h"

static void require(const IrParser *p, bool holds, uint32_t offset, const char *rule)
{
    if (!holds)
        ir_fail(p, offset, "%s", rule);
}

static Type scalar_in(IrParser *p, uint32_t scalars)
{
    uint32_t offset = ir_offset(p);
    Type scalar = ir_keyword(p, KEYWORDS_OF(scalar_names), "a scalar type") * 4;
    require(p, type_in(scalar, scalars), offset, "this scalar type cannot be used here");
    return scalar;
}

/* The count in `vec3` or `mat2x4`, or 0. */
static uint32_t dimension_digit(char c)
{
    return c >= '2' && c <= '4' ? (uint32_t)(c - '0') : 0;
}

static bool is_vector_word(Spelling word)
{
    return word.length == 4 && memcmp(word.text, "vec", 3) == 0 && dimension_digit(word.text[3]);
}

static bool is_matrix_word(Spelling word)
{
    return word.length == 6 && memcmp(word.text, "mat", 3) == 0 && dimension_digit(word.text[3]) &&
           word.text[4] == 'x' && dimension_digit(word.text[5]);
}

static Type array_arguments(IrParser *p, uint32_t offset)
{
    Module *module = p->module;
    TypeInfo array = {.kind = KIND_ARRAY, .element = ir_type_specifier(p)};
    TypeInfo element = *type_info(module, array.element);
    require(p, type_can_be_element(module, array.element), offset, "an array cannot hold this type");
    array.stride = type_natural_stride(module, array.element);
    while (ir_accept(p, ",")) {
        if (ir_accept(p, "stride")) {
            array.stride = ir_number(p, LIMIT_TYPE_SIZE);
        } else if (*p->at == '@') {
            array.length = ir_lookup(p, '@');
            const Inst *length = module_inst(module, array.length);
            require(p, length->op > OP_UNDEF && (length->type == TYPE_I32 || length->type == TYPE_U32), offset,
                    "a length must be a number, or an i32 or u32 that overrides decide");
        } else {
            array.count = ir_number(p, LIMIT_TYPE_SIZE);
            require(p, array.count, offset, "an array cannot be empty");
        }
    }
    require(p, !(array.count && array.length), offset, "an array has one length");
    /* Any other element may end in padding that its neighbour uses, or be laid out by its member. */
    require(p, !type_is_basic(array.element) || array.stride >= element.size, offset,
            "the stride is less than the element's size");
    module->offset = offset;
    return type_intern(module, array);
}

static Type pointer_arguments(IrParser *p, uint32_t offset)
{
    Space space = ir_keyword(p, KEYWORDS_OF(space_names), "an address space");
    ir_expect(p, ",");
    Type pointee = ir_type_specifier(p);
    ir_expect(p, ",");
    Access access = ir_keyword(p, KEYWORDS_OF(access_names), "an access mode");
    require(p, pointee && !type_holds(p->module, pointee, HOLDS_POINTER), offset,
            "a pointer cannot point to this type");
    bool is_read_only = space_is_read_only(space) && !is_texel_pointer(space, access, pointee);
    require(p,
            space == SPACE_STORAGE || space == SPACE_DEVICE
                ? access != ACCESS_NONE
                : access == (is_read_only ? ACCESS_READ : ACCESS_READ_WRITE),
            offset, "this address space does not have this access mode");
    return type_pointer(p->module, space, access, pointee);
}

static Type image_arguments(IrParser *p, uint32_t offset)
{
    TypeInfo image = {.kind = KIND_IMAGE, .dimension = (uint8_t)ir_keyword(p, dimension_words, "a dimension")};
    ir_expect(p, ",");
    image.element = scalar_in(p, CLASS_WORD | CLASS_SINGLE);
    for (uint32_t flag; (flag = ir_accept_keyword(p, image_flag_words)) != UINT32_MAX;)
        image.flags |= (uint8_t)BIT(flag);
    if (image.flags & IMAGE_STORAGE) {
        ir_expect(p, ",");
        image.format = (uint8_t)ir_keyword(p, KEYWORDS_OF(format_names), "a texel format");
        ir_expect(p, ",");
        image.access = (uint8_t)ir_keyword(p, KEYWORDS_OF(access_names), "an access mode");
    }
    const char *fault = image_type_fault(&image);
    require(p, !fault, offset, fault);
    return type_intern(p->module, image);
}

static Type generic_type(IrParser *p, Spelling word, uint32_t offset)
{
    if (is_vector_word(word))
        return type_vector(scalar_in(p, CLASS_ANY), dimension_digit(word.text[3]));
    if (is_matrix_word(word))
        return type_matrix(p->module, type_vector(scalar_in(p, CLASS_FLOAT), dimension_digit(word.text[5])),
                           dimension_digit(word.text[3]));
    if (spelling_is(word, "array"))
        return array_arguments(p, offset);
    if (spelling_is(word, "ptr"))
        return pointer_arguments(p, offset);
    require(p, spelling_is(word, "image"), offset, "expected a type");
    return image_arguments(p, offset);
}

Type ir_type_specifier(IrParser *p)
{
    static const char *const samplers[] = {"sampler", "sampler_comparison"};
    uint32_t offset = ir_offset(p), index;
    if (*p->at == '$')
        return ir_lookup(p, '$');
    if ((index = ir_accept_keyword(p, KEYWORDS_OF(scalar_names))) != UINT32_MAX)
        return index * 4;
    if ((index = ir_accept_keyword(p, KEYWORDS_OF(samplers))) != UINT32_MAX)
        return type_intern(p->module, (TypeInfo){.kind = KIND_SAMPLER, .flags = index ? IMAGE_DEPTH : 0});
    Spelling word = ir_peek_word(p);
    if (!word.length)
        ir_fail_expected(p, "a type");
    ir_skip(p, word.length);
    require(p, ir_accept(p, "<"), offset, "expected a type");
    if (++p->depth > job_depth(p->module->job, LIMIT_TYPE_DEPTH) + 2)
        job_fail(p->module->job, WEFT_LIMIT, offset, "types nest more than %u deep",
                 job_depth(p->module->job, LIMIT_TYPE_DEPTH));
    Type type = generic_type(p, word, offset);
    p->depth--;
    ir_expect(p, ">");
    return type;
}

static Member struct_member(IrParser *p)
{
    uint32_t offset = ir_offset(p);
    Member member = {.type = ir_type_specifier(p)};
    member.name = ir_name(p);
    ir_expect(p, "offset");
    member.offset = ir_number(p, LIMIT_TYPE_SIZE);
    if (ir_accept(p, "matrix_stride"))
        member.matrix_stride = ir_number(p, LIMIT_TYPE_SIZE / 4);
    member.is_row_major = ir_accept(p, "row_major");
    require(p, type_can_be_member(p->module, member.type), offset, "a member cannot have this type");
    require(p, !member.is_row_major || member.matrix_stride, offset, "a row-major matrix needs a stride");
    return member;
}

void ir_struct(IrParser *p)
{
    Module *module = p->module;
    Label label = ir_label(p, '$');
    ir_expect(p, "=");
    ir_expect(p, "struct");
    Name name = ir_name(p);
    ir_expect(p, "size");
    uint32_t size = ir_number(p, LIMIT_TYPE_SIZE);
    ir_expect(p, "align");
    uint32_t align = ir_number(p, LIMIT_TYPE_SIZE);
    require(p, is_power_of_two(align), label.offset, "a struct needs an alignment that is a power of two");
    ir_expect(p, "{");
    ARRAY(Member) members = {0};
    while (!ir_accept(p, "}")) {
        require(p, !members.count || !type_holds(module, array_last(&members)->type, HOLDS_RUNTIME_ARRAY), ir_offset(p),
                "a runtime array must be the last member");
        uint32_t offset = ir_offset(p);
        Member member = struct_member(p);
        const TypeInfo *info = type_info(module, member.type);
        bool has_plain_size = !member.matrix_stride && !(info->holds & (HOLDS_RUNTIME_ARRAY | HOLDS_OVERRIDE_ARRAY));
        require(p, member.offset + (has_plain_size ? info->size : 0) <= size, offset,
                "this member ends past its struct's size");
        *array_add(module->arena, &members) = member;
    }
    module->offset = label.offset;
    ir_define(p, label, type_struct(module, name, members.items, members.count, size, align));
}

bool ir_at_constant(const IrParser *p)
{
    Spelling word = ir_peek_word(p);
    for (uint32_t i = 1; i < COUNT_OF(scalar_names); i++)
        if (spelling_is(word, scalar_names[i]))
            return true;
    return is_vector_word(word);
}

static uint64_t lane_bits(IrParser *p, Type scalar)
{
    static const char *const booleans[] = {"false", "true"};
    if (scalar == TYPE_BOOL)
        return ir_keyword(p, KEYWORDS_OF(booleans), "'true' or 'false'");
    uint32_t offset = ir_offset(p), width = type_width(scalar);
    bool is_raw = ir_accept(p, "bits"), is_negative = !is_raw && ir_accept(p, "-");
    if (!is_digit(*p->at))
        ir_fail_expected(p, "a number");
    Numeral numeral = scan_numeral(p->at);
    ir_skip(p, (size_t)(numeral.end - p->at));
    if (type_in(scalar, CLASS_FLOAT) && !is_raw) {
        require(p, isfinite(float_round(numeral.real, width)), offset, "this number does not fit its type");
        return float_to_bits(is_negative ? -numeral.real : numeral.real, width);
    }
    bool is_signed = type_in(scalar, CLASS_SINT) && !is_raw;
    uint64_t most = is_signed ? low_bits(width - 1) + is_negative : is_negative ? 0 : low_bits(width);
    require(p, !numeral.has_point && !numeral.has_exponent && !numeral.overflows && numeral.integer <= most, offset,
            "this number does not fit its type");
    return is_negative ? 0 - numeral.integer : numeral.integer;
}

Value ir_constant(IrParser *p)
{
    Type type = ir_type_specifier(p);
    Value lanes[4] = {0};
    for (uint32_t lane = 0; lane < type_lanes(type); lane++) {
        ir_expect(p, lane ? "," : "(");
        lanes[lane] = constant_bits(p->module, type_scalar(type), lane_bits(p, type_scalar(type)));
    }
    ir_expect(p, ")");
    return type_is_scalar(type) ? lanes[0] : constant_composite(p->module, type, lanes);
}
