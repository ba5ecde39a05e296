/* Textures and samplers. A storage cube is an array of its faces, and an input attachment a 2D texture. */
#include "hlsl/writer.h"

enum { SIZES = TYPE_U32 + 3, LOWEST_OFFSET = -8, HIGHEST_OFFSET = 7 };

static bool is_array_of_faces(const TypeInfo *image)
{
    return image->dimension == DIM_CUBE && is_writable_image(image);
}

static bool has_layers(const TypeInfo *image)
{
    return image->flags & IMAGE_ARRAYED || is_array_of_faces(image);
}

/* Atomics need a scalar, and all hardware can load one. */
static bool has_scalar_texels(const TypeInfo *image)
{
    return is_writable_image(image) && image->format >= FORMAT_r32uint && image->format <= FORMAT_r32float;
}

void hlsl_put_handle_type(CWriter *w, Type type)
{
    static const char *const shapes[DIM_COUNT] = {"Texture1D",   "Texture2D", "Texture3D",
                                                  "TextureCube", "Buffer",    "Texture2D"};
    Printer *p = &w->p;
    TypeInfo image = *type_info(p->module, type);
    if (image.kind == KIND_POINTER)
        c_unsupported(w, "buffer addresses");
    if (image.kind == KIND_SAMPLER) {
        put(p, image.flags & IMAGE_DEPTH ? "SamplerComparisonState" : "SamplerState");
        return;
    }
    bool is_writable = is_writable_image(&image), is_multisampled = image.flags & IMAGE_MULTISAMPLED;
    w->needs |= is_writable && is_multisampled ? NEEDS_WRITABLE_SAMPLES : 0;
    put(p, is_writable ? "RW" : "");
    put(p, shapes[is_array_of_faces(&image) ? DIM_2D : image.dimension]);
    put(p, is_multisampled ? "MS" : "");
    put(p, has_layers(&image) ? "Array<" : "<");
    if (is_writable && image.format && strstr(format_names[image.format], "norm"))
        put(p, strstr(format_names[image.format], "snorm") ? "snorm " : "unorm ");
    c_put_type(w, type_vector(image.element, has_scalar_texels(&image) ? 1 : 4));
    put(p, ">");
}

static TypeInfo image_of(const Printer *p, Value image)
{
    return *type_info(p->module, inst_at(p, image)->type);
}

static void put_converted(CWriter *w, Value value, Type scalar)
{
    Type type = inst_at(&w->p, value)->type;
    if (type_scalar(type) == scalar)
        put_value(&w->p, value, UP_TO_PRODUCT);
    else
        c_put_construction(w, type_with_scalar(type, scalar), &value, 1);
}

static void put_argument(Printer *p, Value value)
{
    if (!value)
        return;
    put(p, ", ");
    put_value(p, value, ANYTHING);
}

/* The coordinate, the layer and perhaps the level are one vector. A read takes its offset here, so that any will do. */
static void put_location(CWriter *w, const TypeInfo *image, const ImageOperands *operands, Type scalar, bool has_level)
{
    Printer *p = &w->p;
    Value coordinate = operands->role[ROLE_COORDINATE], layer = operands->role[ROLE_LAYER];
    Value offset = scalar == TYPE_F32 ? NO_VALUE : operands->role[ROLE_OFFSET], level = operands->role[ROLE_LEVEL];
    uint32_t lanes = type_lanes(inst_at(p, coordinate)->type);
    if (!layer && !has_level) {
        put_converted(w, coordinate, scalar);
        return;
    }
    if (is_array_of_faces(image)) {
        put_converted(w, coordinate, scalar);
        put(p, " + uint3(0u, 0u, 6u * ");
        put_converted(w, layer, scalar);
        put(p, ")");
        return;
    }
    c_put_type(w, type_vector(scalar, lanes + (layer != NO_VALUE) + has_level));
    put(p, "(");
    put_value(p, coordinate, offset ? UP_TO_SUM : ANYTHING);
    if (offset) {
        put(p, " + ");
        put_converted(w, offset, TYPE_I32);
    }
    put_argument(p, layer);
    put_argument(p, !has_level ? NO_VALUE : level ? level : constant_zero(p->module, TYPE_I32));
    put(p, ")");
}

static void put_subscript(CWriter *w, const TypeInfo *image, const ImageOperands *operands)
{
    Printer *p = &w->p;
    if (image->flags & IMAGE_MULTISAMPLED) {
        put(p, ".sample[");
        put_value(p, operands->role[ROLE_SAMPLE], ANYTHING);
        put(p, "]");
    }
    put(p, "[");
    put_location(w, image, operands, TYPE_U32, false);
    put(p, "]");
}

void put_texel(CWriter *w, const Inst *texel_pointer)
{
    const Value *operands = inst_operands(texel_pointer);
    TypeInfo image = *pointee_info(w->p.module, inst_at(&w->p, operands[0])->type);
    if (!has_scalar_texels(&image) && type_width(image.element) == 32)
        c_unsupported(w, "atomics on an image whose format is not r32uint or r32sint");
    c_put_reference(&w->p, operands[0], BINDS_PRIMARY);
    put_subscript(w, &image, &(ImageOperands){.role = {[ROLE_COORDINATE] = operands[1], [ROLE_SAMPLE] = operands[2]}});
}

static bool reports_status(const Printer *p, const Inst *inst)
{
    return op_set_has(&p->function->ops, OP_RESIDENCY) && inst->op >= OP_SAMPLE && inst->op <= OP_IMAGE_LOAD &&
           inst->op != OP_QUERY_LEVEL;
}

/* No claimed name starts with an underscore and a digit. */
void put_status(CWriter *w, Value value)
{
    put_number(&w->p, "_", value);
    put(&w->p, "_status");
}

void declare_status(CWriter *w, Value value, const Inst *inst)
{
    if (!reports_status(&w->p, inst))
        return;
    put(&w->p, "uint ");
    put_status(w, value);
    put(&w->p, ";\n");
    start_line(&w->p);
}

/* An argument can be left out only with all those after it. */
static void finish_call(CWriter *w, Value value, const Inst *inst, uint32_t offset_lanes, bool takes_clamp)
{
    Printer *p = &w->p;
    ImageOperands operands = image_operands(inst);
    Value offset = inst->op == OP_IMAGE_LOAD ? NO_VALUE : operands.role[ROLE_OFFSET],
          clamp = operands.role[ROLE_MIN_LEVEL];
    bool has_status = reports_status(p, inst);
    if (offset || (offset_lanes && (clamp || has_status))) {
        put(p, ", ");
        put_converted(w, offset ? offset : constant_zero(p->module, type_vector(TYPE_I32, offset_lanes)), TYPE_I32);
    }
    put_argument(p, clamp || !has_status || !takes_clamp ? clamp : constant_zero(p->module, TYPE_F32));
    if (has_status) {
        put(p, ", ");
        put_status(w, value);
    }
    put(p, ")");
}

static void check_offset(CWriter *w, Value offset)
{
    const Module *module = w->p.module;
    if (!is_constant(module, offset)) {
        w->needs |= NEEDS_VARIABLE_OFFSETS;
        return;
    }
    for (uint32_t lane = 0; lane < type_lanes(module_inst(module, offset)->type); lane++) {
        int32_t texels = (int32_t)constant_lane(module, offset, lane);
        if (texels < LOWEST_OFFSET || texels > HIGHEST_OFFSET)
            c_unsupported(w, "a sample's offset outside -8 to 7");
    }
}

static const char *gather_method(CWriter *w, Value component)
{
    static const char *const methods[] = {".GatherRed(", ".GatherGreen(", ".GatherBlue(", ".GatherAlpha("};
    if (component && !is_constant(w->p.module, component))
        c_unsupported(w, "a gather whose component is not a constant");
    return component ? methods[constant_lane(w->p.module, component, 0) % 4] : ".GatherCmp(";
}

/* A comparison at level 0 has a method of its own, which takes no level. */
static const char *sample_method(CWriter *w, const TypeInfo *image, Value *role)
{
    if (role[ROLE_OFFSET])
        check_offset(w, role[ROLE_OFFSET]);
    w->needs |= type_in(image->element, CLASS_INTEGER) ? NEEDS_INTEGER_SAMPLING : 0;
    if (!role[ROLE_COMPARE])
        return role[ROLE_BIAS]    ? ".SampleBias("
               : role[ROLE_LEVEL] ? ".SampleLevel("
               : role[ROLE_DDX]   ? ".SampleGrad("
                                  : ".Sample(";
    if (image->dimension == DIM_3D)
        c_unsupported(w, "depth comparison on a 3D image");
    if (role[ROLE_BIAS] || role[ROLE_DDX]) {
        w->needs |= NEEDS_COMPARISON_WITH_GRADIENTS;
        return role[ROLE_BIAS] ? ".SampleCmpBias(" : ".SampleCmpGrad(";
    }
    if (role[ROLE_LEVEL] && !is_zero_constant(w->p.module, role[ROLE_LEVEL])) {
        w->needs |= NEEDS_COMPARISON_AT_LEVEL;
        return ".SampleCmpLevel(";
    }
    const char *method = role[ROLE_LEVEL] ? ".SampleCmpLevelZero(" : ".SampleCmp(";
    role[ROLE_LEVEL] = NO_VALUE;
    return method;
}

static void put_sample(CWriter *w, Value value, const Inst *inst, const TypeInfo *image)
{
    Printer *p = &w->p;
    ImageOperands operands = image_operands(inst);
    Value *role = operands.role;
    bool takes_clamp = inst->op != OP_GATHER && !role[ROLE_LEVEL];
    put_value(p, operands.image, BINDS_PRIMARY);
    put(p, inst->op == OP_GATHER ? gather_method(w, role[ROLE_COMPONENT]) : sample_method(w, image, role));
    put_value(p, role[ROLE_SAMPLER], ANYTHING);
    put(p, ", ");
    put_location(w, image, &operands, TYPE_F32, false);
    for (ImageRole next = ROLE_COMPARE; next <= ROLE_DDY; next++)
        put_argument(p, role[next]);
    finish_call(w, value, inst, image->dimension == DIM_CUBE ? 0 : image_coordinate_lanes(image), takes_clamp);
}

static void put_load(CWriter *w, Value value, const Inst *inst, const TypeInfo *image)
{
    Printer *p = &w->p;
    ImageOperands operands = image_operands(inst);
    bool is_writable = is_writable_image(image), is_multisampled = image->flags & IMAGE_MULTISAMPLED;
    bool is_texture = !is_writable && image->dimension != DIM_BUFFER;
    if (has_scalar_texels(image)) {
        c_put_type(w, inst->type);
        put(p, "(");
    }
    put_value(p, operands.image, BINDS_PRIMARY);
    if (is_writable && !reports_status(p, inst)) {
        put_subscript(w, image, &operands);
    } else {
        put(p, ".Load(");
        put_location(w, image, &operands, TYPE_I32, is_texture && !is_multisampled);
        put_argument(p, operands.role[ROLE_SAMPLE]);
        finish_call(w, value, inst, is_texture ? image_coordinate_lanes(image) : 0, false);
    }
    put(p, has_scalar_texels(image) ? ", 0, 0, 1)" : "");
}

static void put_store(CWriter *w, const Inst *inst, const TypeInfo *image)
{
    Printer *p = &w->p;
    ImageOperands operands = image_operands(inst);
    put_value(p, operands.image, BINDS_PRIMARY);
    put_subscript(w, image, &operands);
    put(p, " = ");
    put_value(p, operands.role[ROLE_TEXEL], has_scalar_texels(image) ? BINDS_PRIMARY : ANYTHING);
    put(p, has_scalar_texels(image) ? ".x" : "");
}

#define DIMENSIONS(arguments) \
    { \
        .text = "dimensions{uint4 sizes = 0u;\n$0.GetDimensions(" arguments ");\nreturn sizes;}" \
    }

/* GetDimensions gives the size, then any layers, then any levels or samples. */
static void put_query(CWriter *w, const Inst *inst, const TypeInfo *image)
{
    static const Rule helpers[2][4] = {{DIMENSIONS("sizes.x"), DIMENSIONS("sizes.x, sizes.y"),
                                        DIMENSIONS("sizes.x, sizes.y, sizes.z"),
                                        DIMENSIONS("sizes.x, sizes.y, sizes.z, sizes.w")},
                                       {{0},
                                        DIMENSIONS("$1, sizes.x, sizes.y"),
                                        DIMENSIONS("$1, sizes.x, sizes.y, sizes.z"),
                                        DIMENSIONS("$1, sizes.x, sizes.y, sizes.z, sizes.w")}};
    Printer *p = &w->p;
    bool has_levels = image_has_levels(image), counts_cubes = inst->op == OP_IMAGE_LAYERS && is_array_of_faces(image);
    uint32_t lanes = image_size_lanes(image), last = lanes + has_layers(image);
    Inst call = {.count = has_levels ? 2 : 1, .type = SIZES};
    call.few[0] = inst->few[0];
    call.few[1] = inst->count > 1 ? inst->few[1] : constant_u32(p->module, 0);
    put(p, counts_cubes ? "(" : "");
    c_put_rule(w, &helpers[has_levels][last - !(has_levels || image->flags & IMAGE_MULTISAMPLED)], NO_VALUE, &call,
               BINDS_PRIMARY);
    if (inst->op == OP_IMAGE_SIZE)
        put_swizzle(p, SWIZZLE_IDENTITY, lanes);
    else
        put_swizzle(p, inst->op == OP_IMAGE_LAYERS ? lanes : last, 1);
    put(p, counts_cubes ? " / 6u)" : "");
}

void hlsl_put_image_operation(CWriter *w, Value value, const Inst *inst)
{
    static const Rule level_of_detail = {.text = "level_of_detail{return float2($0.CalculateLevelOfDetail($1, $2), "
                                                 "$0.CalculateLevelOfDetailUnclamped($1, $2));}"};
    TypeInfo image = image_of(&w->p, inst_operands(inst)[0]);
    if (inst->op == OP_QUERY_LEVEL)
        c_put_rule(w, &level_of_detail, value, inst, ANYTHING);
    else if (inst->op <= OP_GATHER)
        put_sample(w, value, inst, &image);
    else if (inst->op == OP_IMAGE_LOAD)
        put_load(w, value, inst, &image);
    else if (inst->op == OP_IMAGE_STORE)
        put_store(w, inst, &image);
    else
        put_query(w, inst, &image);
}
