/* Builds an image instruction from the forms that WebGPU has, or says which feature it lacks.
 *
 *     image_load[offset] %t, %p, %o    =>    image_load %t, (add %p, %o)
 *     gather[offset] %t, %uv, %o       =>    gather %t, (add %uv, (div %o, (image_size %t)))
 */
#include "pass/images.h"

enum { LOWEST_OFFSET = -8, HIGHEST_OFFSET = 7 };

static Value emit_form(Rewriter *w, Op op, const ImageOperands *operands)
{
    const TypeInfo *image = type_info(w->module, type_of(&w->b, operands->image));
    uint32_t flags = op == w->inst.op ? w->inst.flags & ~(uint32_t)INST_NONUNIFORM : 0;
    return build_image(&w->b, op, flags, image_result_type(op, image, operands->role[ROLE_COMPARE]), operands);
}

static bool is_at_most_zero(const Module *module, Value value)
{
    return value && is_constant(module, value) && constant_lane_float(module, value, 0) <= 0;
}

static bool is_small_offset(const Module *module, Value offset)
{
    if (!is_constant(module, offset))
        return false;
    for (uint32_t lane = 0; lane < type_lanes(module_inst(module, offset)->type); lane++) {
        int64_t texels = constant_lane_integer(module, offset, lane);
        if (texels < LOWEST_OFFSET || texels > HIGHEST_OFFSET)
            return false;
    }
    return true;
}

/* The size of the first level, in the coordinate's type. */
static Value build_base_size(Builder *b, const ImageOperands *operands)
{
    Type type = type_of(b, operands->role[ROLE_COORDINATE]);
    ImageOperands query = {operands->image, .role[ROLE_LEVEL] = constant_zero(b->module, TYPE_I32)};
    return build_convert(b, type, build_image(b, OP_IMAGE_SIZE, 0, type_with_scalar(type, TYPE_U32), &query));
}

static void add_to_coordinate(Builder *b, Value *role, Value step)
{
    role[ROLE_COORDINATE] = build_binary(b, OP_ADD, role[ROLE_COORDINATE], step);
    role[ROLE_OFFSET] = NO_VALUE;
}

void add_offset_at_first_level(Builder *b, ImageOperands *operands)
{
    Value texels = build_convert(b, type_of(b, operands->role[ROLE_COORDINATE]), operands->role[ROLE_OFFSET]);
    add_to_coordinate(b, operands->role, build_binary(b, OP_DIV, texels, build_base_size(b, operands)));
}

/* An offset counts texels of the level that is read, so it can join the coordinate only when that is known. */
void lower_offset(Rewriter *w, Op op, ImageOperands *operands)
{
    Builder *b = &w->b;
    Value *role = operands->role;
    if (!role[ROLE_OFFSET] || (op != OP_IMAGE_LOAD && is_small_offset(w->module, role[ROLE_OFFSET])))
        return;
    if (op == OP_IMAGE_LOAD)
        add_to_coordinate(b, role, build_convert(b, type_of(b, role[ROLE_COORDINATE]), role[ROLE_OFFSET]));
    else if (op == OP_GATHER || (op == OP_SAMPLE_LEVEL && is_at_most_zero(w->module, role[ROLE_LEVEL])))
        add_offset_at_first_level(b, operands);
    else
        fail_image_feature(w->module, "texel offsets that vary or lie outside -8 to 7, except on the first mip level");
}

/* Drops what is spelt out but changes nothing, and refuses the rest. */
static void lower_level(Module *module, Value *role)
{
    if (role[ROLE_MIN_LEVEL] && !is_at_most_zero(module, role[ROLE_MIN_LEVEL]))
        fail_image_feature(module, "clamp on a sample's level of detail (MinLod)");
    role[ROLE_MIN_LEVEL] = NO_VALUE;
    if (!role[ROLE_COMPARE])
        return;
    bool has_zero_gradients =
        role[ROLE_DDX] && is_zero_constant(module, role[ROLE_DDX]) && is_zero_constant(module, role[ROLE_DDY]);
    if (has_zero_gradients || is_at_most_zero(module, role[ROLE_LEVEL]))
        role[ROLE_LEVEL] = constant_zero(module, TYPE_F32);
    else if (role[ROLE_DDX] || role[ROLE_LEVEL])
        fail_image_feature(module, "depth comparison with gradients, or at a level of detail other than 0");
    if (role[ROLE_BIAS] && !is_zero_constant(module, role[ROLE_BIAS]))
        fail_image_feature(module, "depth comparison with a bias");
    role[ROLE_DDX] = role[ROLE_DDY] = role[ROLE_BIAS] = NO_VALUE;
}

static Value build_gather(Rewriter *w, ImageOperands *operands)
{
    Builder *b = &w->b;
    Value component = operands->role[ROLE_COMPONENT], result = NO_VALUE;
    if (!component || (is_constant(w->module, component) && constant_lane(w->module, component, 0) < TEXEL_LANES))
        return emit_form(w, OP_GATHER, operands);
    for (uint32_t lane = 0; lane < TEXEL_LANES; lane++) {
        operands->role[ROLE_COMPONENT] = constant_u32(w->module, lane);
        Value value = emit_form(w, OP_GATHER, operands);
        result = result ? build_select(b, build_with(b, OP_EQ, component, lane), value, result) : value;
    }
    return result;
}

/* Integers are never filtered, and only a gather takes them through a sampler, with its wrapping. At the far corner of
 * the nearest texel, that texel is the last of the four gathered. */
static Value build_integer_sample(Rewriter *w, const ImageOperands *given)
{
    Builder *b = &w->b;
    const Value *role = given->role;
    if (type_info(w->module, type_of(b, given->image))->dimension != DIM_2D)
        fail_image_feature(w->module, "sampling of integer cubes or 3D images");
    if (!is_at_most_zero(w->module, role[ROLE_LEVEL]))
        job_report(w->module->job, WEFT_WARNING, w->inst.offset,
                   "the target can sample only the first mip level of an integer image");
    Value size = build_base_size(b, given);
    Value texel = build_unary(b, OP_FLOOR, build_binary(b, OP_MUL, role[ROLE_COORDINATE], size));
    if (role[ROLE_OFFSET])
        texel = build_binary(b, OP_ADD, texel, build_convert(b, type_of(b, texel), role[ROLE_OFFSET]));
    ImageOperands gather = {given->image, .role[ROLE_SAMPLER] = role[ROLE_SAMPLER],
                            .role[ROLE_LAYER] = role[ROLE_LAYER]};
    gather.role[ROLE_COORDINATE] = build_binary(b, OP_DIV, build_with(b, OP_ADD, texel, 1), size);
    Value lanes[TEXEL_LANES];
    for (uint32_t lane = 0; lane < TEXEL_LANES; lane++) {
        gather.role[ROLE_COMPONENT] = constant_u32(w->module, lane);
        lanes[lane] = build_extract(b, emit_form(w, OP_GATHER, &gather), TEXEL_LANES - 1);
    }
    return build_construct(b, w->inst.type, lanes, TEXEL_LANES);
}

Value build_image_form(Rewriter *w, ImageOperands *operands)
{
    Op op = w->inst.op;
    TypeInfo image = *type_info(w->module, type_of(&w->b, operands->image));
    const char *missing = missing_image_form(op, &image);
    if (missing)
        fail_image_feature(w->module, missing);
    if (op < OP_GATHER && image.element != TYPE_F32)
        return build_integer_sample(w, operands);
    lower_level(w->module, operands->role);
    lower_offset(w, op, operands);
    return op == OP_GATHER ? build_gather(w, operands) : emit_form(w, op, operands);
}
