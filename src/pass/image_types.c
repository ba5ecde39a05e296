/* Gives each image and sampler a type that WebGPU has and that suits its uses, and adapts their coordinates.
 *
 *     @t = image<d2, f32 combined>        =>    @t = image<d2, f32 depth>;  @t_sampler = sampler_comparison
 *     sample[compare] (load @t), ...            sample[sampler compare] (load @t), (load @t_sampler), ...
 *
 * Storage cubes become 2D arrays, and input attachments 2D images. So does a 1D image, one texel high, if it has layers
 * or a use that WebGPU's 1D textures lack. Where no one type suits every use, the resource gets a twin. */
#include "pass/images.h"

enum { CUBE_FACES = 6 };
enum { GRADIENT_ROLES = BIT(ROLE_BIAS) | BIT(ROLE_DDX) };
/* Instructions with any of these may have a form that WebGPU lacks. */
enum { DOUBTFUL_ROLES = BIT(ROLE_COMPONENT) | BIT(ROLE_COMPARE) | BIT(ROLE_OFFSET) | BIT(ROLE_MIN_LEVEL) };

typedef enum Companion { PLAIN_SAMPLER, COMPARISON_SAMPLER, PLAIN_IMAGE, COMPANION_COUNT } Companion;

typedef struct ImageLowerer {
    Rewriter w;
    const ResourceUse *uses;
    Value (*companions)[COMPANION_COUNT]; /* By global, once made. */
    Value pixel;                          /* A private copy of the fragment's position, for input attachments. */
} ImageLowerer;

static Type sampler_type(Module *module, bool compares)
{
    return type_intern(module, (TypeInfo){.kind = KIND_SAMPLER, .flags = compares ? IMAGE_DEPTH : 0});
}

static TexelFormat choose_format(Module *module, const Global *global, const TypeInfo *image)
{
    if (global->origin.format || image->format)
        return global->origin.format ? global->origin.format : image->format;
    TexelFormat format = image->element == TYPE_F32   ? FORMAT_rgba32float
                         : image->element == TYPE_I32 ? FORMAT_rgba32sint
                                                      : FORMAT_rgba32uint;
    job_report(module->job, WEFT_WARNING, module->offset,
               "the target needs a format for '%s', which is taken to be %s; --texel-format %u:%u=FORMAT sets another",
               module_name(module, global->name), format_names[format], global->origin.group, global->origin.binding);
    return format;
}

static void choose_shape(const Module *module, TypeInfo *image, const ResourceUse *use)
{
    bool is_arrayed = image->flags & IMAGE_ARRAYED, is_storage = image->flags & IMAGE_STORAGE;
    bool outgrows_1d = is_arrayed || use->roles & (GRADIENT_ROLES | BIT(ROLE_COMPARE) | BIT(ROLE_OFFSET)) ||
                       (use->is_sampled && image->element != TYPE_F32);
    if (image->dimension == DIM_CUBE && is_storage)
        image->flags |= IMAGE_ARRAYED;
    if (image->dimension == DIM_1D     ? outgrows_1d
        : image->dimension == DIM_CUBE ? is_storage
                                       : image->dimension == DIM_SUBPASS)
        image->dimension = DIM_2D;
    if (image->flags & IMAGE_MULTISAMPLED && (is_arrayed || is_storage || image->dimension != DIM_2D))
        fail_image_feature(module, is_storage   ? "multisampled storage images"
                                   : is_arrayed ? "multisampled image arrays"
                                                : "multisampled images other than 2D ones");
    bool can_be_depth =
        !is_storage && image->element == TYPE_F32 && (image->dimension == DIM_2D || image->dimension == DIM_CUBE);
    if (use->is_compared && !can_be_depth)
        fail_image_feature(module, "depth comparison on 3D or integer images");
    /* One that is only measured stays as declared, to agree with a stage that compares. */
    bool is_depth = use->is_compared || (image->flags & IMAGE_DEPTH && can_be_depth && !use->access);
    image->flags = (uint8_t)((image->flags & ~(IMAGE_DEPTH | IMAGE_COMBINED)) | (is_depth ? IMAGE_DEPTH : 0));
}

static void retype_image(Module *module, Global *global, TypeInfo image, const ResourceUse *use)
{
    if (image.dimension == DIM_BUFFER) {
        global->origin.format = (uint8_t)choose_format(module, global, &image);
        retype_resource(module, global, SPACE_STORAGE, use->access & ACCESS_WRITE ? ACCESS_READ_WRITE : ACCESS_READ,
                        texel_array(module, global->origin.format));
        return;
    }
    choose_shape(module, &image, use);
    bool is_storage = image.flags & IMAGE_STORAGE;
    image.format = (uint8_t)(is_storage ? choose_format(module, global, &image) : FORMAT_UNKNOWN);
    image.access = (uint8_t)(!is_storage ? ACCESS_NONE : use->access ? use->access : ACCESS_READ);
    retype_resource(module, global, SPACE_HANDLE, ACCESS_READ, type_intern(module, image));
}

/* Returns whether the code that uses it may have to change. */
static bool retype_handle(Module *module, Global *global, const ResourceUse *use)
{
    Type before = module_inst(module, global->value)->type;
    TypeInfo handle = *pointee_info(module, before);
    module->offset = module_inst(module, global->value)->offset;
    if (handle.kind == KIND_SAMPLER)
        retype_resource(module, global, SPACE_HANDLE, ACCESS_READ,
                        sampler_type(module, use->compares && !use->samples));
    else
        retype_image(module, global, handle, use);
    return module_inst(module, global->value)->type != before || use->roles & DOUBTFUL_ROLES || use->needs_more ||
           (use->is_sampled && handle.element != TYPE_F32);
}

static Value sampler_for(ImageLowerer *l, uint32_t owner, bool compares)
{
    Module *module = l->w.module;
    const Global *global = &module->globals.items[owner];
    bool is_twin = compares && l->uses[owner].samples;
    bool is_split = type_kind(module, global_pointer(module, global)->element) != KIND_SAMPLER;
    if (!is_twin && !is_split)
        return global->value;
    Value *known = &l->companions[owner][compares ? COMPARISON_SAMPLER : PLAIN_SAMPLER];
    if (!*known) {
        Type pointer = type_pointer(module, SPACE_HANDLE, ACCESS_READ, sampler_type(module, compares));
        Global *sampler = derive_resource(module, owner, is_twin ? "comparison" : "sampler", pointer);
        sampler->origin.is_split_sampler = is_split;
        sampler->origin.is_twin = is_twin;
        *known = sampler->value;
    }
    return *known;
}

/* A depth texture has no bias, no gradients and only one component to gather. */
static Value image_for(ImageLowerer *l, uint32_t owner, const ImageOperands *operands)
{
    Module *module = l->w.module;
    Value address = module->globals.items[owner].value, component = operands->role[ROLE_COMPONENT];
    TypeInfo image = *pointee_info(module, module_inst(module, address)->type);
    bool is_beyond_depth = l->w.inst.immediate & GRADIENT_ROLES || (component && !is_zero_constant(module, component));
    if (!(image.flags & IMAGE_DEPTH) || operands->role[ROLE_COMPARE] || !is_beyond_depth)
        return address;
    Value *known = &l->companions[owner][PLAIN_IMAGE];
    if (!*known) {
        image.flags &= (uint8_t)~IMAGE_DEPTH;
        Type pointer = type_pointer(module, SPACE_HANDLE, ACCESS_READ, type_intern(module, image));
        Global *twin = derive_resource(module, owner, "plain", pointer);
        twin->origin.is_twin = true;
        *known = twin->value;
    }
    return *known;
}

static void add_second_axis(Builder *b, ImageOperands *operands)
{
    static const ImageRole roles[] = {ROLE_COORDINATE, ROLE_DDX, ROLE_DDY, ROLE_OFFSET};
    for (uint32_t i = 0; i < COUNT_OF(roles); i++) {
        Value *x = &operands->role[roles[i]];
        if (!*x)
            continue;
        Type type = type_of(b, *x);
        Value y = roles[i] == ROLE_COORDINATE && type == TYPE_F32 ? constant_float(b->module, type, 0.5)
                                                                  : constant_zero(b->module, type);
        *x = build_construct(b, type_vector(type, 2), (Value[]){*x, y}, 2);
    }
}

static void turn_faces_into_layers(Builder *b, Value *role)
{
    Value face = build_extract(b, role[ROLE_COORDINATE], 2);
    role[ROLE_COORDINATE] = build_swizzle(b, role[ROLE_COORDINATE], SWIZZLE_IDENTITY, 2);
    if (role[ROLE_LAYER]) {
        Value first = build_with(b, OP_MUL, build_convert(b, type_of(b, face), role[ROLE_LAYER]), CUBE_FACES);
        face = build_binary(b, OP_ADD, first, face);
    }
    role[ROLE_LAYER] = face;
}

static void read_at_pixel(ImageLowerer *l, Value *role)
{
    Builder *b = &l->w.b;
    Value pixel = build_convert(b, type_of(b, role[ROLE_COORDINATE]), build_load(b, l->pixel));
    role[ROLE_COORDINATE] = build_binary(b, OP_ADD, pixel, role[ROLE_COORDINATE]);
    role[ROLE_LEVEL] = role[ROLE_SAMPLE] ? NO_VALUE : constant_zero(b->module, TYPE_I32);
}

/* For an image that has become 2D. */
static Value build_reshaped(ImageLowerer *l, Dimension declared, ImageOperands *operands)
{
    Builder *b = &l->w.b;
    Op op = l->w.inst.op;
    if (declared == DIM_1D)
        add_second_axis(b, operands);
    else if (operands->role[ROLE_COORDINATE] && declared == DIM_CUBE)
        turn_faces_into_layers(b, operands->role);
    else if (operands->role[ROLE_COORDINATE])
        read_at_pixel(l, operands->role);
    Value value = build_image_form(&l->w, operands);
    if (declared == DIM_1D && op == OP_IMAGE_SIZE)
        return build_extract(b, value, 0);
    return declared == DIM_CUBE && op == OP_IMAGE_LAYERS ? build_with(b, OP_DIV, value, CUBE_FACES) : value;
}

static Value lower_image_instruction(ImageLowerer *l)
{
    Rewriter *w = &l->w;
    Module *module = w->module;
    const Value *old = old_operands(w);
    uint32_t owner = handle_global(module, w->old, old[0]);
    Dimension declared = type_info(module, w->old->code.items[old[0]].type)->dimension;
    ImageOperands operands = image_operands(&w->inst);
    if (declared == DIM_BUFFER)
        return build_texel_access(w, &module->globals.items[owner], &operands);
    operands.image = build_load(&w->b, image_for(l, owner, &operands));
    if (w->inst.op <= OP_GATHER) {
        uint32_t sampler = w->inst.immediate & BIT(ROLE_SAMPLER) ? handle_global(module, w->old, old[1]) : owner;
        operands.role[ROLE_SAMPLER] = build_load(&w->b, sampler_for(l, sampler, operands.role[ROLE_COMPARE]));
    }
    return type_info(module, type_of(&w->b, operands.image))->dimension == declared
               ? build_image_form(w, &operands)
               : build_reshaped(l, declared, &operands);
}

static Value lower_texel_pointer(Rewriter *w)
{
    const Value *operands = inst_operands(&w->inst);
    if (space_of(&w->b, operands[0]) != SPACE_STORAGE)
        fail_image_feature(w->module, "atomics on images");
    return build_texel_address(w, operands[0], operands[1]);
}

/* A function may serve several entry points, each with an input of its own for the position. */
static void record_pixel(ImageLowerer *l)
{
    Rewriter *w = &l->w;
    Module *module = w->module;
    Type pointer = type_pointer(module, SPACE_PRIVATE, ACCESS_READ_WRITE, type_vector(TYPE_F32, 2));
    l->pixel = module_add_global(module, module_intern(module, "pixel"), pointer)->value;
    array_for (EntryPoint, entry, &module->entry_points) {
        if (entry->stage != STAGE_FRAGMENT)
            continue;
        rewrite_begin(w, entry->function);
        Value input = entry_point_builtin(module, entry, SPACE_INPUT, BUILTIN_FRAG_COORD, type_vector(TYPE_F32, 4));
        build_store(&w->b, l->pixel, build_swizzle(&w->b, build_load(&w->b, input), SWIZZLE_IDENTITY, 2));
        while (rewrite_next(w))
            rewrite_copy(w);
        rewrite_finish(w);
    }
}

/* Handles are loaded again at each use, so one that has no use is dropped. */
static void lower_function(ImageLowerer *l, uint32_t function)
{
    Rewriter *w = &l->w;
    rewrite_begin(w, function);
    while (rewrite_next_with_handle(w))
        if (op_is_image(w->inst.op))
            rewrite_as(w, lower_image_instruction(l));
        else if (w->inst.op == OP_TEXEL_POINTER)
            rewrite_as(w, lower_texel_pointer(w));
        else if (!is_handle(w->module, w->inst.type))
            rewrite_copy(w);
    rewrite_finish(w);
}

void lower_images(Module *module, Arena *scratch, const ResourceUses *uses)
{
    if (!uses->handle_users.count)
        return;
    bool has_changes = false, has_attachments = false;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        Global *global = &module->globals.items[i];
        if (global_pointer(module, global)->space != SPACE_HANDLE || !uses->globals[i].is_mentioned)
            continue;
        has_attachments |= type_info(module, global_pointer(module, global)->element)->dimension == DIM_SUBPASS;
        has_changes |= !uses->globals[i].is_operand || retype_handle(module, global, &uses->globals[i]);
    }
    if (!has_changes)
        return;
    ImageLowerer l = {.w = rewriter(module, scratch), .uses = uses->globals};
    l.companions = arena_zeroed(scratch, array_bytes(module->globals.count, sizeof *l.companions));
    if (has_attachments)
        record_pixel(&l);
    array_for (const uint32_t, function, &uses->handle_users)
        lower_function(&l, *function);
}
