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
    c_print(p, "%s%s%s%s<", is_writable ? "RW" : "", shapes[is_array_of_faces(&image) ? DIM_2D : image.dimension],
            is_multisampled ? "MS" : "", has_layers(&image) ? "Array" : "");
    if (is_writable && image.format && strstr(format_names[image.format], "norm"))
        put(p, strstr(format_names[image.format], "snorm") ? "snorm " : "unorm ");
    c_print(p, "%t>", type_vector(image.element, has_scalar_texels(&image) ? 1 : 4));
}

/* The coordinate, the layer and perhaps the level are one vector. A read takes its offset here, so that any will do. */
static void put_location(CWriter *w, const TypeInfo *image, const Value *role, Type scalar, bool has_level)
{
    Printer *p = &w->p;
    Value coordinate = role[ROLE_COORDINATE], layer = role[ROLE_LAYER];
    if (!layer && !has_level) {
        c_put_converted(w, coordinate, scalar, ANYTHING);
    } else if (is_array_of_faces(image)) {
        c_put_converted(w, coordinate, scalar, UP_TO_SUM);
        c_print(p, " + uint3(0u, 0u, 6u * uint(%v))", layer);
    } else {
        c_put_type(w, type_vector(scalar, image_coordinate_lanes(image) + (layer != NO_VALUE) + has_level));
        c_print(p, scalar != TYPE_F32 && role[ROLE_OFFSET] ? "(%f + %f" : "(%v", coordinate, role[ROLE_OFFSET]);
        c_print(p, layer ? ", %v" : "", layer);
        c_print(p, !has_level ? ")" : role[ROLE_LEVEL] ? ", %v)" : ", 0)", role[ROLE_LEVEL]);
    }
}

static void put_subscript(CWriter *w, const TypeInfo *image, const Value *role)
{
    c_print(&w->p, image->flags & IMAGE_MULTISAMPLED ? ".sample[%v][" : "[", role[ROLE_SAMPLE]);
    put_location(w, image, role, TYPE_U32, false);
    put(&w->p, "]");
}

void put_texel(CWriter *w, const Inst *texel_pointer)
{
    const Value *operands = inst_operands(texel_pointer);
    TypeInfo image = *type_info(w->p.module, pointee_at(&w->p, operands[0]));
    if (!has_scalar_texels(&image) && type_width(image.element) == 32)
        c_unsupported(w, "atomics on an image whose format is not r32uint or r32sint");
    if (image.flags & IMAGE_MULTISAMPLED)
        c_unsupported(w, "atomics on a multisampled image");
    c_put_reference(&w->p, operands[0], BINDS_PRIMARY);
    put_subscript(w, &image, (Value[ROLE_COUNT]){[ROLE_COORDINATE] = operands[1]});
}

bool reports_status(const Printer *p, const Inst *inst)
{
    return op_set_has(&p->function->ops, OP_RESIDENCY) && inst->op >= OP_SAMPLE && inst->op <= OP_IMAGE_LOAD &&
           inst->op != OP_QUERY_LEVEL;
}

/* An argument can be left out only with all those after it. */
static void finish_call(CWriter *w, Value value, const Inst *inst, uint32_t offset_lanes, bool takes_clamp)
{
    Printer *p = &w->p;
    ImageOperands operands = image_operands(inst);
    Value offset = inst->op == OP_IMAGE_LOAD ? NO_VALUE : operands.role[ROLE_OFFSET];
    Value clamp = operands.role[ROLE_MIN_LEVEL];
    bool has_status = reports_status(p, inst);
    if (!offset && offset_lanes && (clamp || has_status))
        offset = constant_zero(p->module, type_vector(TYPE_I32, offset_lanes));
    c_put_argument(w, offset, TYPE_I32);
    c_put_argument(w, !clamp && has_status && takes_clamp ? constant_zero(p->module, TYPE_F32) : clamp, TYPE_F32);
    c_print(p, has_status ? ", " STATUS ")" : ")", value);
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
    static const char *const methods[] = {"GatherRed", "GatherGreen", "GatherBlue", "GatherAlpha"};
    if (component && !is_constant(w->p.module, component))
        c_unsupported(w, "a gather whose component is not a constant");
    return component ? methods[constant_lane(w->p.module, component, 0) % 4] : "GatherCmp";
}

/* A comparison at level 0 has a method of its own, which takes no level. */
static const char *sample_method(CWriter *w, const TypeInfo *image, Value *role)
{
    if (role[ROLE_OFFSET])
        check_offset(w, role[ROLE_OFFSET]);
    w->needs |= type_in(image->element, CLASS_INTEGER) ? NEEDS_INTEGER_SAMPLING : 0;
    if (!role[ROLE_COMPARE])
        return role[ROLE_BIAS]    ? "SampleBias"
               : role[ROLE_LEVEL] ? "SampleLevel"
               : role[ROLE_DDX]   ? "SampleGrad"
                                  : "Sample";
    if (image->dimension == DIM_3D)
        c_unsupported(w, "depth comparison on a 3D image");
    if (role[ROLE_BIAS] || role[ROLE_DDX]) {
        w->needs |= NEEDS_COMPARISON_WITH_GRADIENTS;
        return role[ROLE_BIAS] ? "SampleCmpBias" : "SampleCmpGrad";
    }
    if (is_zero_constant(w->p.module, role[ROLE_LEVEL])) {
        role[ROLE_LEVEL] = NO_VALUE;
        return "SampleCmpLevelZero";
    }
    w->needs |= role[ROLE_LEVEL] ? NEEDS_COMPARISON_AT_LEVEL : 0;
    return role[ROLE_LEVEL] ? "SampleCmpLevel" : "SampleCmp";
}

static void put_sample(CWriter *w, Value value, const Inst *inst, const TypeInfo *image)
{
    ImageOperands operands = image_operands(inst);
    Value *role = operands.role;
    bool takes_clamp = inst->op != OP_GATHER && !role[ROLE_LEVEL];
    const char *method = inst->op == OP_GATHER ? gather_method(w, role[ROLE_COMPONENT]) : sample_method(w, image, role);
    c_print(&w->p, "%p.%s(%v, ", operands.image, method, role[ROLE_SAMPLER]);
    put_location(w, image, role, TYPE_F32, false);
    for (ImageRole next = ROLE_COMPARE; next <= ROLE_DDY; next++)
        c_put_argument(w, role[next], TYPE_F32);
    finish_call(w, value, inst, image->dimension == DIM_CUBE ? 0 : image_coordinate_lanes(image), takes_clamp);
}

static void put_load(CWriter *w, Value value, const Inst *inst, const TypeInfo *image)
{
    Printer *p = &w->p;
    ImageOperands operands = image_operands(inst);
    bool is_writable = is_writable_image(image), is_multisampled = image->flags & IMAGE_MULTISAMPLED;
    bool is_texture = !is_writable && image->dimension != DIM_BUFFER;
    bool is_open = c_open_conversion(p, has_scalar_texels(image) ? image->element : inst->type, inst->type);
    put_value(p, operands.image, BINDS_PRIMARY);
    if (is_writable && !reports_status(p, inst)) {
        put_subscript(w, image, operands.role);
    } else {
        put(p, ".Load(");
        put_location(w, image, operands.role, TYPE_I32, is_texture && !is_multisampled);
        c_print(p, is_multisampled ? ", %v" : "", operands.role[ROLE_SAMPLE]);
        finish_call(w, value, inst, is_texture ? image_coordinate_lanes(image) : 0, false);
    }
    put(p, is_open ? ", 0, 0, 1)" : "");
}

static void put_store(CWriter *w, const Inst *inst, const TypeInfo *image)
{
    ImageOperands operands = image_operands(inst);
    put_value(&w->p, operands.image, BINDS_PRIMARY);
    put_subscript(w, image, operands.role);
    c_print(&w->p, has_scalar_texels(image) ? " = %p.x" : " = %v", operands.role[ROLE_TEXEL]);
}

#define DIMENSIONS(arguments) "dimensions{uint4 sizes = 0u;\n$0.GetDimensions(" arguments ");\nreturn sizes;}"

/* GetDimensions gives the size, then any layers, then any levels or samples. */
static void put_query(CWriter *w, const Inst *inst, const TypeInfo *image)
{
    static const char *const helpers[2][4] = {
        {DIMENSIONS("sizes.x"), DIMENSIONS("sizes.x, sizes.y"), DIMENSIONS("sizes.x, sizes.y, sizes.z"),
         DIMENSIONS("sizes.x, sizes.y, sizes.z, sizes.w")},
        {NULL, DIMENSIONS("$1, sizes.x, sizes.y"), DIMENSIONS("$1, sizes.x, sizes.y, sizes.z"),
         DIMENSIONS("$1, sizes.x, sizes.y, sizes.z, sizes.w")}};
    Printer *p = &w->p;
    bool has_levels = image_has_levels(image), counts_cubes = inst->op == OP_IMAGE_LAYERS && is_array_of_faces(image);
    uint32_t lanes = image_size_lanes(image), last = lanes + has_layers(image);
    Inst call = {.count = has_levels ? 2 : 1, .type = SIZES};
    call.few[0] = inst->few[0];
    call.few[1] = inst->count > 1 ? inst->few[1] : constant_u32(p->module, 0);
    put(p, counts_cubes ? "(" : "");
    c_put_as(w, helpers[has_levels][last - !(has_levels || image->flags & IMAGE_MULTISAMPLED)], &call);
    if (inst->op == OP_IMAGE_SIZE)
        put_swizzle(p, SWIZZLE_IDENTITY, lanes);
    else
        put_swizzle(p, inst->op == OP_IMAGE_LAYERS ? lanes : last, 1);
    put(p, counts_cubes ? " / 6u)" : "");
}

void hlsl_put_image_operation(CWriter *w, Value value, const Inst *inst)
{
    static const char level_of_detail[] = "level_of_detail{return float2($0.CalculateLevelOfDetail($1, $2), "
                                          "$0.CalculateLevelOfDetailUnclamped($1, $2));}";
    TypeInfo image = *type_info(w->p.module, inst_at(&w->p, inst_operands(inst)[0])->type);
    if (inst->op == OP_QUERY_LEVEL)
        c_put_as(w, level_of_detail, inst);
    else if (inst->op <= OP_GATHER)
        put_sample(w, value, inst, &image);
    else if (inst->op == OP_IMAGE_LOAD)
        put_load(w, value, inst, &image);
    else if (inst->op == OP_IMAGE_STORE)
        put_store(w, inst, &image);
    else
        put_query(w, inst, &image);
}
