/* Each resource as a descriptor. The same code describes the source's and the target's. */
#include "api/reflect.h"
#include "pass/passes.h"
#include "pass/resources.h"

/* What the module does with its resources, as it stands. Both arrays are by global. */
typedef struct Survey {
    Words *entry_points;
    const ResourceUse *uses;
} Survey;

static bool is_resource(const Module *module, const Global *global)
{
    Space space = global_pointer(module, global)->space;
    return space_has_bindings(space) || space == SPACE_IMMEDIATE;
}

static Survey survey(Reflector *r)
{
    const Module *module = r->module;
    Survey s = {.entry_points = NEW_ZEROED(&r->scratch, Words, module->globals.count)};
    for (uint32_t entry = 0; entry < r->entry_point_count; entry++) {
        Arena notes = arena_open(module->job);
        Words used = entry_point_globals(module, &notes, &module->entry_points.items[entry]);
        array_for (const uint32_t, global, &used)
            if (is_resource(module, &module->globals.items[*global]))
                words_add(r->arena, &s.entry_points[*global], entry);
        arena_release(&notes);
    }
    /* Specializing shows which resource each use is of. It is done on a copy, and after the above, as it forgets
     * an argument that the callee ignores, which WGSL still counts as accessed. */
    Module *copy = module_fork(module, &r->scratch);
    specialize_pointer_parameters(copy, &r->scratch);
    specialize_handle_parameters(copy, &r->scratch);
    s.uses = find_resource_uses(copy, &r->scratch).globals;
    return s;
}

static weft_sampler_type sampler_type_of(const TypeInfo *handle, const ResourceUse *use)
{
    if (use->samples)
        return use->samples_unfilterable ? WEFT_SAMPLER_NON_FILTERING : WEFT_SAMPLER_FILTERING;
    return use->compares || handle->flags & IMAGE_DEPTH ? WEFT_SAMPLER_COMPARISON : WEFT_SAMPLER_FILTERING;
}

static weft_sample_type sample_type_of(const Global *global, const TypeInfo *image, const ResourceUse *use)
{
    if (image->element != TYPE_F32)
        return type_in(image->element, CLASS_SINT) ? WEFT_SAMPLE_SINT : WEFT_SAMPLE_UINT;
    if (!(image->flags & IMAGE_STORAGE) && (image->flags & IMAGE_DEPTH || use->is_compared))
        return WEFT_SAMPLE_DEPTH;
    bool may_be_filtered = use->is_operand ? use->is_sampled && !global->origin.is_twin : image_has_levels(image);
    return may_be_filtered ? WEFT_SAMPLE_FLOAT : WEFT_SAMPLE_UNFILTERABLE_FLOAT;
}

static weft_descriptor_kind image_kind_of(const TypeInfo *image)
{
    if (image->dimension == DIM_SUBPASS)
        return WEFT_INPUT_ATTACHMENT;
    if (image->dimension == DIM_BUFFER)
        return image->flags & IMAGE_STORAGE ? WEFT_STORAGE_TEXEL_BUFFER : WEFT_TEXEL_BUFFER;
    return image->flags & IMAGE_STORAGE    ? WEFT_STORAGE_TEXTURE
           : image->flags & IMAGE_EXTERNAL ? WEFT_EXTERNAL_TEXTURE
           : image->flags & IMAGE_COMBINED ? WEFT_COMBINED_TEXTURE
                                           : WEFT_TEXTURE;
}

static void describe_image(weft_descriptor *descriptor, const Global *global, const TypeInfo *image,
                           const ResourceUse *use)
{
    static const weft_dimension dimensions[DIM_COUNT][2] = {
        [DIM_1D] = {WEFT_DIMENSION_1D, WEFT_DIMENSION_1D_ARRAY},
        [DIM_2D] = {WEFT_DIMENSION_2D, WEFT_DIMENSION_2D_ARRAY},
        [DIM_3D] = {WEFT_DIMENSION_3D, WEFT_DIMENSION_3D},
        [DIM_CUBE] = {WEFT_DIMENSION_CUBE, WEFT_DIMENSION_CUBE_ARRAY},
        [DIM_SUBPASS] = {WEFT_DIMENSION_2D, WEFT_DIMENSION_2D}};
    descriptor->kind = image_kind_of(image);
    descriptor->dimension = dimensions[image->dimension][(image->flags & IMAGE_ARRAYED) != 0];
    descriptor->is_multisampled = (image->flags & IMAGE_MULTISAMPLED) != 0;
    descriptor->sample_type = sample_type_of(global, image, use);
    descriptor->format = image->format ? format_names[image->format] : "";
    descriptor->access = image->access ? (weft_access)image->access : WEFT_READ;
    if (descriptor->kind == WEFT_INPUT_ATTACHMENT)
        descriptor->attachment_index = global->attachment;
    if (descriptor->kind == WEFT_COMBINED_TEXTURE)
        descriptor->sampler_type = sampler_type_of(image, use);
}

static void describe_buffer(weft_descriptor *descriptor, const Module *module, const Global *global)
{
    const TypeInfo *pointer = global_pointer(module, global), *contents = descriptor_info(module, global);
    descriptor->kind = pointer->space == SPACE_UNIFORM   ? WEFT_UNIFORM_BUFFER
                       : pointer->space == SPACE_STORAGE ? WEFT_STORAGE_BUFFER
                                                         : WEFT_PUSH_CONSTANTS;
    descriptor->access = (weft_access)pointer->access;
    descriptor->format = global->origin.format ? format_names[global->origin.format] : "";
    /* Both APIs measure these two in whole words. */
    descriptor->min_size = (uint32_t)round_up(contents->size, pointer->space == SPACE_UNIFORM ? 1 : 4);
    if (pointer->space == SPACE_IMMEDIATE)
        descriptor->slot = (weft_slot){0, 0};
}

static weft_descriptor *describe(Reflector *r, const Survey *s, uint32_t index, weft_slot slot)
{
    const Module *module = r->module;
    const Global *global = &module->globals.items[index];
    const TypeInfo *info = descriptor_info(module, global);
    weft_descriptor *descriptor = NEW(r->arena, weft_descriptor, 1);
    *descriptor = (weft_descriptor){.name = reflect_name(r, global->name),
                                    .format = "",
                                    .register_name = "",
                                    .attribute = global->origin.attribute ? global->origin.attribute : "",

                                    .entry_points = s->entry_points[index].items,
                                    .entry_point_count = s->entry_points[index].count,
                                    .slot = slot,
                                    .count = descriptor_count(module, global),
                                    .element = global->origin.element,
                                    .access = WEFT_READ};
    if (global->origin.has_size)
        descriptor->size_slot =
            NEW_COPY(r->arena, weft_slot, (&(weft_slot){global->origin.size_buffer, global->origin.size_index}), 1);
    if (global->origin.target_class)
        descriptor->register_name = job_format(module->job, "%c%u", global->origin.target_class, slot.binding);
    array_for (const uint32_t, entry, &s->entry_points[index])
        descriptor->stages |= r->entry_points[*entry]->stage;
    if (info->kind == KIND_IMAGE) {
        describe_image(descriptor, global, info, &s->uses[index]);
    } else if (info->kind == KIND_SAMPLER) {
        descriptor->kind = WEFT_SAMPLER;
        descriptor->sampler_type = sampler_type_of(info, &s->uses[index]);
    } else {
        describe_buffer(descriptor, module, global);
    }
    return descriptor;
}

static weft_binding *add_binding(Reflector *r, const Global *global, const weft_descriptor *source)
{
    const Module *module = r->module;
    const Origin *origin = &global->origin;
    weft_binding *binding = NEW(r->arena, weft_binding, 1);
    *binding = (weft_binding){.source = source, .register_name = ""};
    if (origin->register_class)
        binding->register_name = job_format(module->job, "%c%u%s", origin->register_class, origin->register_index,
                                            origin->is_counter ? ".counter" : "");
    if (global_pointer(module, global)->space != SPACE_HANDLE)
        binding->type = reflect_type(r, (Type)(descriptor_info(module, global) - module->types.items));
    *array_add(r->arena, &r->bindings) = binding;
    return binding;
}

void reflect_source_bindings(Reflector *r)
{
    const Module *module = r->module;
    Survey s = survey(r);
    r->bindings_by_global = NEW_ZEROED(&r->scratch, weft_binding *, module->globals.count);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const Global *global = &module->globals.items[i];
        weft_slot slot = {global->origin.group, global->origin.binding};
        if (is_resource(module, global))
            r->bindings_by_global[i] = add_binding(r, global, describe(r, &s, i, slot));
    }
}

typedef ARRAY(const weft_descriptor *) Descriptors;

static void add_target(Reflector *r, weft_binding *binding, Descriptors *list, const weft_descriptor *target)
{
    *array_add(r->arena, list) = target;
    binding->targets = list->items;
    binding->target_count = list->count;
}

void reflect_target_bindings(Reflector *r)
{
    const Module *module = r->module;
    Survey s = survey(r);
    Descriptors *lists = NEW_ZEROED(&r->scratch, Descriptors, module->globals.count);
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const Global *global = &module->globals.items[i];
        if (!s.entry_points[i].count)
            continue;
        weft_descriptor *descriptor = describe(r, &s, i, (weft_slot){global->group, global->binding});
        uint32_t source = source_global(module, i);
        weft_binding *binding = source < r->global_count ? r->bindings_by_global[source] : NULL;
        binding = binding ? binding : add_binding(r, global, descriptor);
        /* A flattened buffer has forgotten what comes before its runtime array. */
        if (global->flags & GLOBAL_OPAQUE)
            descriptor->min_size = max_u32(descriptor->min_size, binding->source->min_size);
        add_target(r, binding, &lists[source], descriptor);
        if (global->origin.sampler) {
            uint32_t sampler = source_global(module, global->origin.sampler - 1);
            descriptor->sampler = r->bindings_by_global[sampler]->source;
            descriptor->sampler_element = module->globals.items[global->origin.sampler - 1].origin.element;
            add_target(r, r->bindings_by_global[sampler], &lists[sampler], descriptor);
        }
        if (descriptor->kind == WEFT_PUSH_CONSTANTS)
            array_for (const uint32_t, entry, &s.entry_points[i])
                r->entry_points[*entry]->push_constant_size = descriptor->min_size;
    }
}
