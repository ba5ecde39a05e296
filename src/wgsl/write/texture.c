/* Image instructions as texture built-in functions. wgsl_lower_resources has left only forms that WGSL has. */
#include "wgsl/write/writer.h"

static const TypeInfo *image_of(const Printer *p, const Inst *inst)
{
    return type_info(p->module, inst_at(p, inst_operands(inst)[0])->type);
}

bool gives_depth_scalar(const Printer *p, const Inst *inst)
{
    return op_table[inst->op].immediate == IMMEDIATE_IMAGE && inst->op != OP_GATHER &&
           inst->type == type_vector(TYPE_F32, 4) && image_of(p, inst)->flags & IMAGE_DEPTH;
}

static const char *function_name(const Printer *p, const Inst *inst)
{
    uint32_t roles = inst->immediate;
    bool compares = roles & BIT(ROLE_COMPARE);
    switch (inst->op) {
    case OP_SAMPLE:
        return compares ? "textureSampleCompare(" : roles & BIT(ROLE_BIAS) ? "textureSampleBias(" : "textureSample(";
    case OP_SAMPLE_LEVEL:
        return compares                ? "textureSampleCompareLevel("
               : roles & BIT(ROLE_DDX) ? "textureSampleGrad("
                                       : "textureSampleLevel(";
    case OP_SAMPLE_CLAMPED: return "textureSampleBaseClampToEdge(";
    case OP_GATHER: return compares ? "textureGatherCompare(" : "textureGather(";
    case OP_IMAGE_LOAD: return "textureLoad(";
    case OP_IMAGE_STORE: return "textureStore(";
    case OP_IMAGE_SIZE: return "textureDimensions(";
    case OP_IMAGE_LAYERS: return "textureNumLayers(";
    case OP_IMAGE_LEVELS: return "textureNumLevels(";
    case OP_IMAGE_SAMPLES: return "textureNumSamples(";
    default: fail_unsupported(p->module, job_format(p->module->job, "the operation '%s'", op_table[inst->op].name));
    }
}

/* WGSL wants an integer for a layer, and for a depth texture's level. */
static void put_rounded(Printer *p, Value value)
{
    const Inst *inst = inlined_inst(p, value);
    if (inst && inst->op == OP_CONVERT && type_in(inst_at(p, inst->few[0])->type, CLASS_WORD)) {
        put_value(p, inst->few[0], ANYTHING);
        return;
    }
    put(p, "i32(round(");
    put_value(p, inst && inst->op == OP_ROUND ? inst->few[0] : value, ANYTHING);
    put(p, "))");
}

void put_texture_call(Printer *p, const Inst *inst)
{
    ImageOperands operands = image_operands(inst);
    uint32_t flags = image_of(p, inst)->flags, roles = inst->immediate & ~BIT(ROLE_COMPONENT);
    if (roles & BIT(ROLE_COMPARE) || flags & IMAGE_EXTERNAL ||
        (inst->op == OP_IMAGE_SIZE && is_zero_constant(p->module, operands.role[ROLE_LEVEL])))
        roles &= ~BIT(ROLE_LEVEL);
    put(p, function_name(p, inst));
    if (operands.role[ROLE_COMPONENT] && !(flags & IMAGE_DEPTH)) {
        put_value(p, operands.role[ROLE_COMPONENT], ANYTHING);
        put(p, ", ");
    }
    put_value(p, operands.image, ANYTHING);
    for (; roles; roles &= roles - 1) {
        ImageRole role = lowest_bit(roles);
        Value value = operands.role[role];
        put(p, ", ");
        if (inst_at(p, value)->type == TYPE_F32 && (role == ROLE_LAYER || (role == ROLE_LEVEL && flags & IMAGE_DEPTH)))
            put_rounded(p, value);
        else
            put_value(p, value, ANYTHING);
    }
    put(p, ")");
}
