/* Image instructions, as calls of a texture's methods. Metal's 1D textures have one level, which no call names. */
#include "msl/writer.h"

enum { CUBE_FACES = 6 };

typedef struct Call {
    MslWriter *w;
    Printer *p;
    TypeInfo image;
    ImageOperands operands;
    uint32_t argument_count;
} Call;

static Call call_of(MslWriter *w, const Inst *inst)
{
    Printer *p = &w->c.p;
    ImageOperands operands = image_operands(inst);
    return (Call){w, p, *type_info(p->module, inst_at(p, operands.image)->type), operands, 0};
}

static void open_method(Call *call, const char *prefix, const char *name)
{
    put_value(call->p, call->operands.image, BINDS_PRIMARY);
    put(call->p, prefix);
    put(call->p, name);
    put(call->p, "(");
    call->argument_count = 0;
}

static void start_argument(Call *call, const char *text)
{
    put(call->p, call->argument_count++ ? ", " : "");
    put(call->p, text);
}

/* The operand, if it is there: converted to `scalar` if that is given, and inside a `wrapper(` if that is. */
static void put_role(Call *call, ImageRole role, Type scalar, const char *wrapper)
{
    Value value = call->operands.role[role];
    if (!value)
        return;
    start_argument(call, wrapper);
    if (scalar)
        c_put_converted(&call->w->c, value, scalar);
    else
        put_value(call->p, value, ANYTHING);
    close_bracket(call->p, *wrapper);
}

static void put_level_options(Call *call)
{
    static const char *const gradients[DIM_COUNT] = {[DIM_2D] = "gradient2d(", "gradient3d(", "gradientcube("};
    const Value *role = call->operands.role;
    bool picks_level =
        role[ROLE_BIAS] || role[ROLE_DDX] || (role[ROLE_LEVEL] && !is_zero_constant(call->p->module, role[ROLE_LEVEL]));
    require_features(call->w, (role[ROLE_COMPARE] && picks_level ? NEEDS(COMPARE_LEVEL) : 0) |
                                  (role[ROLE_MIN_LEVEL] ? NEEDS(MIN_LEVEL) : 0));
    put_role(call, ROLE_BIAS, TYPE_VOID, "bias(");
    put_role(call, ROLE_LEVEL, TYPE_VOID, "level(");
    if (role[ROLE_DDX]) {
        start_argument(call, gradients[call->image.dimension]);
        put_value(call->p, role[ROLE_DDX], ANYTHING);
        put_role(call, ROLE_DDY, TYPE_VOID, "");
        put(call->p, ")");
    }
    put_role(call, ROLE_MIN_LEVEL, TYPE_VOID, "min_lod_clamp(");
}

static void put_component(Call *call)
{
    Value component = call->operands.role[ROLE_COMPONENT];
    if (!is_constant(call->p->module, component))
        c_unsupported(&call->w->c, "a gather whose component is not constant; --override can fix it");
    uint32_t lane = (uint32_t)constant_lane(call->p->module, component, 0) & 3;
    if (lane && is_depth_texture(&call->image))
        c_unsupported(&call->w->c, "a gather of green, blue or alpha from a depth texture");
    if (!lane)
        return;
    if (call->image.dimension == DIM_2D && !call->operands.role[ROLE_OFFSET])
        start_argument(call, "int2(0)");
    start_argument(call, "component::");
    text_char(&call->p->out, "xyzw"[lane]);
}

static void put_filtered(Call *call, Op op, const char *prefix)
{
    const Value *role = call->operands.role;
    if (role[ROLE_COMPARE] && !is_depth_texture(&call->image))
        c_unsupported(&call->w->c, "depth comparison on 1D, 3D or integer images");
    if (op == OP_GATHER && call->image.dimension != DIM_2D && call->image.dimension != DIM_CUBE)
        c_unsupported(&call->w->c, "a gather from 1D or 3D images");
    open_method(call, prefix,
                op == OP_GATHER      ? role[ROLE_COMPARE] ? "gather_compare" : "gather"
                : role[ROLE_COMPARE] ? "sample_compare"
                                     : "sample");
    put_role(call, ROLE_SAMPLER, TYPE_VOID, "");
    put_role(call, ROLE_COORDINATE, TYPE_VOID, "");
    put_role(call, ROLE_LAYER, TYPE_U32, "");
    put_role(call, ROLE_COMPARE, TYPE_VOID, "");
    if (call->image.dimension != DIM_1D)
        put_level_options(call);
    put_role(call, ROLE_OFFSET, TYPE_VOID, "");
    if (role[ROLE_COMPONENT])
        put_component(call);
    put(call->p, ")");
}

/* Some lanes of a coordinate, which has a name, as unsigned integers. */
static void put_lanes(Call *call, Value coordinate, uint32_t first, uint32_t count)
{
    start_argument(call, "");
    c_put_type(&call->w->c, type_vector(TYPE_U32, count));
    put(call->p, "(");
    put_value(call->p, coordinate, BINDS_PRIMARY);
    if (count < type_lanes(inst_at(call->p, coordinate)->type))
        put_swizzle(call->p, SWIZZLE_IDENTITY >> 2 * first, count);
    put(call->p, ")");
}

static void put_level(Call *call)
{
    if (call->image.dimension != DIM_1D && !is_zero_constant(call->p->module, call->operands.role[ROLE_LEVEL]))
        put_role(call, ROLE_LEVEL, TYPE_U32, "");
}

/* What a thread writes to a texture, it can read only after a fence. That method is not const, and an array may be. */
static void put_fence(Call *call)
{
    Printer *p = call->p;
    const Inst *image = inst_at(p, call->operands.image);
    put(p, ";\n");
    start_line(p);
    if (image->op == OP_LOAD && inst_at(p, image->few[0])->op == OP_ACCESS) {
        c_put_type(&call->w->c, image->type);
        put(p, "(");
        put_value(p, call->operands.image, ANYTHING);
        put(p, ")");
    } else {
        put_value(p, call->operands.image, BINDS_PRIMARY);
    }
    put(p, ".fence()");
}

static void put_texel_access(Call *call, Op op, const char *prefix)
{
    open_method(call, prefix, op == OP_IMAGE_LOAD ? "read" : "write");
    put_role(call, ROLE_TEXEL, TYPE_VOID, "");
    if (call->image.dimension == DIM_CUBE) {
        put_lanes(call, call->operands.role[ROLE_COORDINATE], 0, 2);
        put_lanes(call, call->operands.role[ROLE_COORDINATE], 2, 1);
    } else {
        put_role(call, ROLE_COORDINATE, TYPE_U32, "");
    }
    put_role(call, ROLE_LAYER, TYPE_U32, "");
    put_role(call, ROLE_SAMPLE, TYPE_U32, "");
    put_level(call);
    put(call->p, ")");
    if (op == OP_IMAGE_STORE && call->image.access == ACCESS_READ_WRITE)
        put_fence(call);
}

static void put_read(Call *call, Op op, const char *prefix)
{
    (op <= OP_GATHER ? put_filtered : put_texel_access)(call, op, prefix);
}

static void put_size(Call *call, Type type)
{
    static const char *const axes[] = {"width", "height", "depth"};
    if (type_is_vector(type)) {
        c_put_type(&call->w->c, type);
        put(call->p, "(");
    }
    for (uint32_t axis = 0; axis < type_lanes(type); axis++) {
        put(call->p, axis ? ", " : "");
        open_method(call, ".get_", axes[axis]);
        put_level(call);
        put(call->p, ")");
    }
    close_bracket(call->p, type_is_vector(type));
}

static void put_level_query(Call *call)
{
    require_features(call->w, NEEDS(LEVEL_QUERY));
    if (call->image.dimension == DIM_1D)
        c_unsupported(&call->w->c, "a query of a 1D image's level of detail");
    for (uint32_t lane = 0; lane < 2; lane++) {
        put(call->p, lane ? "), " : "float2(");
        open_method(call, ".calculate_", lane ? "unclamped_lod" : "clamped_lod");
        put_role(call, ROLE_SAMPLER, TYPE_VOID, "");
        put_role(call, ROLE_COORDINATE, TYPE_VOID, "");
    }
    put(call->p, "))");
}

static void put_count(Call *call, Op op)
{
    if (op == OP_IMAGE_LEVELS && call->image.dimension == DIM_1D) {
        put(call->p, "1u");
        return;
    }
    open_method(call, ".get_",
                op == OP_IMAGE_LAYERS   ? "array_size"
                : op == OP_IMAGE_LEVELS ? "num_mip_levels"
                                        : "num_samples");
    put(call->p, ")");
}

/* Whether Metal gives a scalar where the IR has a vector. */
static bool gives_depth(const Printer *p, const Inst *inst)
{
    return (inst->op == OP_SAMPLE || inst->op == OP_SAMPLE_LEVEL || inst->op == OP_IMAGE_LOAD) &&
           type_is_vector(inst->type) &&
           is_depth_texture(type_info(p->module, inst_at(p, inst_operands(inst)[0])->type));
}

/* For the first lane of a depth, and the residency of a read. */
static bool put_part_of_read(MslWriter *w, const Inst *inst)
{
    Printer *p = &w->c.p;
    const Inst *read = inlined_inst(p, inst->few[0]);
    bool asks_residency = inst->op == OP_RESIDENCY;
    if (!read || !(asks_residency || (!inst->immediate && gives_depth(p, read))))
        return false;
    Call call = call_of(w, read);
    require_features(w, asks_residency ? NEEDS(SPARSE) : 0);
    put(p, asks_residency ? "int(" : "");
    put_read(&call, read->op, asks_residency ? ".sparse_" : ".");
    put(p, asks_residency ? ".resident())" : "");
    return true;
}

bool put_texture_operation(MslWriter *w, const Inst *inst)
{
    if (!op_is_image(inst->op))
        return (inst->op == OP_EXTRACT || inst->op == OP_RESIDENCY) && put_part_of_read(w, inst);
    Call call = call_of(w, inst);
    if (inst->op == OP_QUERY_LEVEL) {
        put_level_query(&call);
    } else if (inst->op == OP_IMAGE_SIZE) {
        put_size(&call, inst->type);
    } else if (inst->op > OP_IMAGE_SIZE) {
        put_count(&call, inst->op);
    } else {
        bool is_depth = gives_depth(call.p, inst);
        put(call.p, is_depth ? "float4(" : "");
        put_read(&call, inst->op, ".");
        put(call.p, is_depth ? ", 0.0f, 0.0f, 1.0f)" : "");
    }
    return true;
}

/* The coordinate ends with the layer, and a cube's with six times that plus the face. */
static void put_texel_place(Call *call, Value coordinate)
{
    bool is_cube = call->image.dimension == DIM_CUBE, is_arrayed = call->image.flags & IMAGE_ARRAYED;
    uint32_t lanes = image_size_lanes(&call->image);
    put_lanes(call, coordinate, 0, lanes);
    if (is_cube || is_arrayed)
        put_lanes(call, coordinate, lanes, 1);
    if (is_cube && is_arrayed) {
        put_number(call->p, " % ", CUBE_FACES);
        put_lanes(call, coordinate, lanes, 1);
        put_number(call->p, " / ", CUBE_FACES);
    }
}

static void put_texel_operand(Call *call, Value value)
{
    start_argument(call, "");
    c_put_construction(&call->w->c, type_vector(call->image.element, 4), &value, 1);
}

/* `name` is NULL for a compare-exchange. */
void put_texel_atomic(MslWriter *w, const Inst *inst, const char *name)
{
    Printer *p = &w->c.p;
    const Value *operands = inst_operands(inst), *texel = inst_at(p, operands[0])->many;
    Call call = {w, p, .image = *pointee_info(p->module, inst_at(p, texel[0])->type)};
    if (call.image.element == TYPE_F32)
        c_unsupported(&w->c, "atomics on an image of floats");
    require_features(w, call.image.dimension == DIM_CUBE ? NEEDS(CUBE_ATOMICS) : NEEDS(IMAGE_ATOMICS));
    if (!name) {
        put_template_name(w, TEMPLATE_TEXEL_COMPARE_EXCHANGE);
        start_argument(&call, "(");
    }
    c_put_reference(p, texel[0], BINDS_PRIMARY);
    if (name) {
        put(p, ".atomic_");
        put(p, name);
        put(p, "(");
    }
    bool is_place_last = !name || inst->op == OP_ATOMIC_STORE;
    if (!is_place_last)
        put_texel_place(&call, texel[1]);
    for (uint32_t i = 1; i < inst->count; i++)
        put_texel_operand(&call, operands[i]);
    if (is_place_last)
        put_texel_place(&call, texel[1]);
    put(p, inst->type ? ").x" : ")");
}
