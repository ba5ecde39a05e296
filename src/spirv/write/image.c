/* Sampling, loading, storing and querying images. */
#include "spirv/write/writer.h"

typedef struct ImageWords {
    Id words[16];
    uint32_t count;
} ImageWords;

static void push(ImageWords *out, Id word)
{
    out->words[out->count++] = word;
}

static const TypeInfo *image_of(const Writer *w, const ImageOperands *operands)
{
    return type_info(w->module, value_type(w, operands->image));
}

/* The image with its sampler if the instruction samples, and otherwise without. */
static Id image_id(Writer *w, const ImageOperands *operands, bool samples)
{
    Id id = value_id(w, operands->image);
    bool is_combined = image_of(w, operands)->flags & IMAGE_COMBINED;
    if (is_combined == samples && !operands->role[ROLE_SAMPLER])
        return id;
    Id image = image_type_id(w, value_type(w, operands->image));
    if (is_combined) {
        id = WRITE_OP(w, SpvOpImage, image, id);
        pass_on_nonuniformity(w, operands->image, id);
    }
    if (!samples)
        return id;
    Id sampler = value_id(w, operands->role[ROLE_SAMPLER]);
    id = WRITE_OP(w, SpvOpSampledImage, unique_type(w, SpvOpTypeSampledImage, &image, 1, 0, NULL), id, sampler);
    pass_on_nonuniformity(w, operands->image, id);
    pass_on_nonuniformity(w, operands->role[ROLE_SAMPLER], id);
    return id;
}

/* A storage cube array numbers the faces of all its layers in one component. */
static Id face_coordinate_id(Writer *w, Type type, Id coordinate, Id layer)
{
    Id scalar = type_id(w, type_scalar(type)), faces = u32_id(w, 6);
    Id first = WRITE_OP(w, SpvOpIMul, scalar, layer, faces),
       face = WRITE_OP(w, SpvOpCompositeExtract, scalar, coordinate, 2);
    Id sum = WRITE_OP(w, SpvOpIAdd, scalar, first, face);
    return WRITE_OP(w, SpvOpCompositeInsert, type_id(w, type), sum, coordinate, 2);
}

/* The layer is the coordinate's last component. */
static Id coordinate_id(Writer *w, const ImageOperands *operands)
{
    Value coordinate = operands->role[ROLE_COORDINATE], layer = operands->role[ROLE_LAYER];
    Id id = value_id(w, coordinate);
    if (!layer)
        return id;
    Type type = value_type(w, coordinate), from = value_type(w, layer);
    Id last = value_id(w, layer);
    if (from != type_scalar(type)) {
        SpvOp opcode = type_in(type, CLASS_INTEGER) ? SpvOpBitcast
                       : type_in(from, CLASS_SINT)  ? SpvOpConvertSToF
                                                    : SpvOpConvertUToF;
        last = WRITE_OP(w, opcode, type_id(w, type_scalar(type)), last);
    }
    if (type_in(type, CLASS_INTEGER) && image_of(w, operands)->dimension == DIM_CUBE)
        return face_coordinate_id(w, type, id, last);
    return WRITE_OP(w, SpvOpCompositeConstruct, type_id(w, type_vector(type, type_lanes(type) + 1)), id, last);
}

static void push_optional_operands(Writer *w, ImageWords *out, const ImageOperands *operands)
{
    /* In the order of their bits. */
    static const struct {
        ImageRole role;
        SpvImageOperandsMask mask;
    } optional[] = {{ROLE_BIAS, SpvImageOperandsBiasMask},          {ROLE_LEVEL, SpvImageOperandsLodMask},
                    {ROLE_DDX, SpvImageOperandsGradMask},           {ROLE_DDY, SpvImageOperandsGradMask},
                    {ROLE_OFFSET, SpvImageOperandsConstOffsetMask}, {ROLE_SAMPLE, SpvImageOperandsSampleMask},
                    {ROLE_MIN_LEVEL, SpvImageOperandsMinLodMask}};
    uint32_t mask_at = out->count;
    push(out, 0);
    for (uint32_t i = 0; i < COUNT_OF(optional); i++) {
        Value value = operands->role[optional[i].role];
        if (!value)
            continue;
        bool is_variable_offset = optional[i].role == ROLE_OFFSET && !is_constant(w->module, value);
        if (is_variable_offset || optional[i].role == ROLE_MIN_LEVEL)
            require_capability(w, is_variable_offset ? SpvCapabilityImageGatherExtended : SpvCapabilityMinLod);
        out->words[mask_at] |= is_variable_offset ? SpvImageOperandsOffsetMask : optional[i].mask;
        push(out, value_id(w, value));
    }
    if (!out->words[mask_at])
        out->count = mask_at;
}

static SpvOp access_opcode(Op op, const TypeInfo *image, bool compares)
{
    switch (op) {
    case OP_SAMPLE: return compares ? SpvOpImageSampleDrefImplicitLod : SpvOpImageSampleImplicitLod;
    case OP_SAMPLE_LEVEL: return compares ? SpvOpImageSampleDrefExplicitLod : SpvOpImageSampleExplicitLod;
    case OP_GATHER: return compares ? SpvOpImageDrefGather : SpvOpImageGather;
    case OP_QUERY_LEVEL: return SpvOpImageQueryLod;
    case OP_IMAGE_STORE: return SpvOpImageWrite;
    default: return image->flags & IMAGE_STORAGE || image->dimension == DIM_SUBPASS ? SpvOpImageRead : SpvOpImageFetch;
    }
}

static ImageWords access_words(Writer *w, const Inst *inst, const ImageOperands *operands)
{
    static const ImageRole third_operands[] = {ROLE_COMPONENT, ROLE_COMPARE, ROLE_TEXEL};
    ImageWords out = {.count = 0};
    push(&out, image_id(w, operands, inst->op <= OP_GATHER));
    push(&out, coordinate_id(w, operands));
    for (uint32_t i = 0; i < COUNT_OF(third_operands); i++)
        if (operands->role[third_operands[i]])
            push(&out, value_id(w, operands->role[third_operands[i]]));
    push_optional_operands(w, &out, operands);
    return out;
}

/* The read is made again, in its sparse form. */
Id write_residency(Writer *w, const Inst *read)
{
    require_capability(w, SpvCapabilitySparseResidency);
    ImageOperands operands = image_operands(read);
    ImageWords out = access_words(w, read, &operands);
    SpvOp plain = access_opcode(read->op, image_of(w, &operands), operands.role[ROLE_COMPARE]);
    SpvOp sparse = plain == SpvOpImageRead ? SpvOpImageSparseRead
                                           : plain - SpvOpImageSampleImplicitLod + SpvOpImageSparseSampleImplicitLod;
    Id members[2] = {type_id(w, TYPE_I32)};
    members[1] = type_id(w, read->type);
    Id both = write_op(w, sparse, unique_type(w, SpvOpTypeStruct, members, 2, 0, NULL), out.words, out.count);
    return WRITE_OP(w, SpvOpCompositeExtract, members[0], both, 0);
}

static Id write_image_access(Writer *w, const Inst *inst, const ImageOperands *operands)
{
    ImageWords out = access_words(w, inst, operands);
    SpvOp opcode = access_opcode(inst->op, image_of(w, operands), operands->role[ROLE_COMPARE]);
    if (inst->type)
        return write_op(w, opcode, type_id(w, inst->type), out.words, out.count);
    append_instruction(w, &w->code, opcode, out.words, out.count);
    return 0;
}

/* SPIR-V gives the size and the number of layers together. */
static Id write_size_query(Writer *w, const Inst *inst, const ImageOperands *operands, Id image_alone)
{
    TypeInfo image = *image_of(w, operands);
    uint32_t lanes = image_size_lanes(&image), all_lanes = lanes + ((image.flags & IMAGE_ARRAYED) != 0);
    Id words[2] = {image_alone};
    if (image_has_levels(&image))
        words[1] = operands->role[ROLE_LEVEL] ? value_id(w, operands->role[ROLE_LEVEL]) : u32_id(w, 0);
    Id all = write_op(w, words[1] ? SpvOpImageQuerySizeLod : SpvOpImageQuerySize,
                      type_id(w, type_vector(TYPE_U32, all_lanes)), words, words[1] ? 2 : 1);
    if (all_lanes == lanes)
        return all;
    if (inst->op == OP_IMAGE_LAYERS || lanes == 1)
        return WRITE_OP(w, SpvOpCompositeExtract, type_id(w, TYPE_U32), all, inst->op == OP_IMAGE_LAYERS ? lanes : 0);
    return WRITE_OP(w, SpvOpVectorShuffle, type_id(w, inst->type), all, all, 0, 1);
}

Id write_image_operation(Writer *w, const Inst *inst)
{
    ImageOperands operands = image_operands(inst);
    if (inst->op >= OP_IMAGE_SIZE || inst->op == OP_QUERY_LEVEL)
        require_capability(w, SpvCapabilityImageQuery);
    if (inst->op < OP_IMAGE_SIZE)
        return write_image_access(w, inst, &operands);
    Id image = image_id(w, &operands, false);
    if (inst->op <= OP_IMAGE_LAYERS)
        return write_size_query(w, inst, &operands, image);
    return write_op(w, inst->op == OP_IMAGE_LEVELS ? SpvOpImageQueryLevels : SpvOpImageQuerySamples,
                    type_id(w, TYPE_U32), &image, 1);
}
