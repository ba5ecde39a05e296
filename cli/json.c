/* Reflection and diagnostics as JSON. Users depend on every key and word: see docs/reflection.md and docs/command.md.
 */
#include <cjson/cJSON.h>
#include <stdlib.h>

#include "cli.h"

static const char *const stage_words[] = {"vertex",   "tess-control", "tess-evaluation",
                                          "geometry", "fragment",     "compute"};
static const char *const access_words[] = {
    [WEFT_READ] = "read", [WEFT_WRITE] = "write", [WEFT_READ_WRITE] = "read-write"};

static const char *const type_words[] = {
    [WEFT_TYPE_SCALAR] = "scalar", [WEFT_TYPE_VECTOR] = "vector", [WEFT_TYPE_MATRIX] = "matrix",
    [WEFT_TYPE_ARRAY] = "array",   [WEFT_TYPE_STRUCT] = "struct",
};

static const char *const descriptor_words[] = {
    [WEFT_UNIFORM_BUFFER] = "uniform-buffer",
    [WEFT_STORAGE_BUFFER] = "storage-buffer",
    [WEFT_PUSH_CONSTANTS] = "push-constants",
    [WEFT_SAMPLER] = "sampler",
    [WEFT_TEXTURE] = "texture",
    [WEFT_COMBINED_TEXTURE] = "combined-texture",
    [WEFT_STORAGE_TEXTURE] = "storage-texture",
    [WEFT_EXTERNAL_TEXTURE] = "external-texture",
    [WEFT_TEXEL_BUFFER] = "texel-buffer",
    [WEFT_STORAGE_TEXEL_BUFFER] = "storage-texel-buffer",
    [WEFT_INPUT_ATTACHMENT] = "input-attachment",
};

static const char *const dimension_words[] = {
    [WEFT_DIMENSION_1D] = "1d",
    [WEFT_DIMENSION_1D_ARRAY] = "1d-array",
    [WEFT_DIMENSION_2D] = "2d",
    [WEFT_DIMENSION_2D_ARRAY] = "2d-array",
    [WEFT_DIMENSION_3D] = "3d",
    [WEFT_DIMENSION_CUBE] = "cube",
    [WEFT_DIMENSION_CUBE_ARRAY] = "cube-array",
};

static const char *const sample_words[] = {
    [WEFT_SAMPLE_FLOAT] = "float", [WEFT_SAMPLE_UNFILTERABLE_FLOAT] = "unfilterable-float",
    [WEFT_SAMPLE_DEPTH] = "depth", [WEFT_SAMPLE_SINT] = "sint",
    [WEFT_SAMPLE_UINT] = "uint",
};

static const char *const sampler_words[] = {
    [WEFT_SAMPLER_FILTERING] = "filtering",
    [WEFT_SAMPLER_NON_FILTERING] = "non-filtering",
    [WEFT_SAMPLER_COMPARISON] = "comparison",
};

/* Leaves the key out if there is no word. */
static void add_word(cJSON *object, const char *key, const char *word)
{
    if (word && *word)
        cJSON_AddStringToObject(object, key, word);
}

static cJSON *add_item(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

static void add_numbers(cJSON *object, const char *key, const uint32_t *numbers, size_t count)
{
    cJSON *array = cJSON_AddArrayToObject(object, key);
    for (size_t i = 0; i < count; i++)
        cJSON_AddItemToArray(array, cJSON_CreateNumber(numbers[i]));
}

static void add_varyings(cJSON *array, const weft_varying *const *varyings, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const weft_varying *varying = varyings[i];
        cJSON *object = add_item(array);
        cJSON_AddStringToObject(object, "name", varying->name);
        cJSON_AddStringToObject(object, "type", varying->type->id);
        add_word(object, "builtin", varying->builtin);
        add_word(object, "semantic", varying->semantic);
        if (*varying->builtin)
            continue;
        cJSON_AddNumberToObject(object, "location", varying->location);
        cJSON_AddNumberToObject(object, "component", varying->component);
        cJSON_AddStringToObject(object, "interpolation", varying->interpolation);
        cJSON_AddStringToObject(object, "sampling", varying->sampling);
        if (varying->blend_source)
            cJSON_AddNumberToObject(object, "blend_source", varying->blend_source);
        if (varying->is_per_patch)
            cJSON_AddTrueToObject(object, "per_patch");
    }
}

static void fill_entry_point(cJSON *object, const weft_entry_point *entry)
{
    cJSON_AddStringToObject(object, "name", entry->name);
    cJSON_AddStringToObject(object, "target_name", entry->target_name);
    cJSON_AddStringToObject(object, "stage", stage_words[__builtin_ctz(entry->stage)]);
    if (entry->stage == WEFT_STAGE_COMPUTE) {
        add_numbers(object, "workgroup_size", entry->workgroup_size, 3);
        cJSON_AddBoolToObject(object, "workgroup_size_overridable", entry->is_workgroup_size_overridable != 0);
    }
    cJSON_AddNumberToObject(object, "push_constant_size", entry->push_constant_size);
    if (entry->user_register_count)
        add_numbers(object, "user_registers", entry->user_registers, entry->user_register_count);
    add_varyings(cJSON_AddArrayToObject(object, "inputs"), entry->inputs, entry->input_count);
    add_varyings(cJSON_AddArrayToObject(object, "outputs"), entry->outputs, entry->output_count);
}

static void fill_descriptor(cJSON *object, const weft_descriptor *descriptor)
{
    cJSON_AddStringToObject(object, "name", descriptor->name);
    cJSON_AddStringToObject(object, "kind", descriptor_words[descriptor->kind]);
    if (descriptor->kind != WEFT_PUSH_CONSTANTS) {
        cJSON_AddNumberToObject(object, "group", descriptor->slot.group);
        cJSON_AddNumberToObject(object, "binding", descriptor->slot.binding);
        cJSON_AddNumberToObject(object, "count", descriptor->count);
    }
    add_word(object, "register", descriptor->register_name);
    add_word(object, "attribute", descriptor->attribute);
    if (descriptor->size_slot) {
        cJSON_AddNumberToObject(object, "size_buffer", descriptor->size_slot->group);
        cJSON_AddNumberToObject(object, "size_index", descriptor->size_slot->binding);
    }
    cJSON_AddStringToObject(object, "access", access_words[descriptor->access]);
    if (descriptor->kind <= WEFT_PUSH_CONSTANTS)
        cJSON_AddNumberToObject(object, "min_size", descriptor->min_size);
    add_word(object, "dimension", dimension_words[descriptor->dimension]);
    if (descriptor->dimension)
        cJSON_AddBoolToObject(object, "multisampled", descriptor->is_multisampled != 0);
    add_word(object, "sample_type", sample_words[descriptor->sample_type]);
    add_word(object, "format", descriptor->format);
    add_word(object, "sampler_type", sampler_words[descriptor->sampler_type]);
    if (descriptor->kind == WEFT_INPUT_ATTACHMENT)
        cJSON_AddNumberToObject(object, "attachment_index", descriptor->attachment_index);
    if (descriptor->sampler) {
        cJSON *sampler = cJSON_AddObjectToObject(object, "sampler");
        cJSON_AddStringToObject(sampler, "name", descriptor->sampler->name);
        cJSON_AddNumberToObject(sampler, "group", descriptor->sampler->slot.group);
        cJSON_AddNumberToObject(sampler, "binding", descriptor->sampler->slot.binding);
        cJSON_AddNumberToObject(sampler, "element", (double)descriptor->sampler_element);
    }
    cJSON *stages = cJSON_AddArrayToObject(object, "stages");
    for (uint32_t rest = descriptor->stages; rest; rest &= rest - 1)
        cJSON_AddItemToArray(stages, cJSON_CreateString(stage_words[__builtin_ctz(rest)]));
    add_numbers(object, "entry_points", descriptor->entry_points, descriptor->entry_point_count);
}

static void fill_binding(cJSON *object, const weft_binding *binding)
{
    if (*binding->register_name)
        cJSON_AddStringToObject(object, "register", binding->register_name);
    add_word(object, "type", binding->type ? binding->type->id : NULL);
    fill_descriptor(cJSON_AddObjectToObject(object, "source"), binding->source);
    cJSON *targets = cJSON_AddArrayToObject(object, "targets");
    for (size_t i = 0; i < binding->target_count; i++) {
        cJSON *target = add_item(targets);
        fill_descriptor(target, binding->targets[i]);
        if (binding->targets[i]->count != binding->source->count)
            cJSON_AddNumberToObject(target, "element", binding->targets[i]->element);
    }
}

static void fill_override(cJSON *object, const weft_override_info *override)
{
    cJSON_AddStringToObject(object, "name", override->name);
    cJSON_AddStringToObject(object, "type", override->type->id);
    cJSON_AddNumberToObject(object, "id", override->id);
    cJSON_AddBoolToObject(object, "explicit_id", override->is_id_explicit != 0);
    cJSON_AddBoolToObject(object, "required", override->is_required != 0);
    if (override->has_default_value)
        cJSON_AddNumberToObject(object, "default", override->default_value);
    add_word(object, "target_key", override->target_key);
    add_numbers(object, "entry_points", override->entry_points, override->entry_point_count);
}

static void fill_member(cJSON *object, const weft_member *member)
{
    cJSON_AddStringToObject(object, "name", member->name);
    cJSON_AddStringToObject(object, "type", member->type->id);
    cJSON_AddNumberToObject(object, "offset", member->offset);
    if (!member->matrix_stride)
        return;
    cJSON_AddNumberToObject(object, "matrix_stride", member->matrix_stride);
    cJSON_AddBoolToObject(object, "row_major", member->is_row_major != 0);
}

static void fill_type(cJSON *object, const weft_type *type)
{
    cJSON_AddStringToObject(object, "kind", type_words[type->kind]);
    cJSON_AddNumberToObject(object, "size", type->size);
    if (type->element) {
        cJSON_AddStringToObject(object, "element", type->element->id);
        cJSON_AddNumberToObject(object, "count", type->count);
    }
    if (type->kind == WEFT_TYPE_ARRAY)
        cJSON_AddNumberToObject(object, "stride", type->stride);
    if (type->kind != WEFT_TYPE_STRUCT)
        return;
    cJSON_AddStringToObject(object, "name", type->name);
    cJSON *members = cJSON_AddArrayToObject(object, "members");
    for (uint32_t i = 0; i < type->count; i++)
        fill_member(add_item(members), type->members[i]);
}

static void *allocate(size_t size)
{
    return reallocate(NULL, size);
}

void prepare_json(void)
{
    cJSON_InitHooks(&(cJSON_Hooks){allocate, free});
}

cJSON *reflection_tree(const weft_reflection *reflection)
{
    cJSON *root = cJSON_CreateObject(), *list = cJSON_AddArrayToObject(root, "entry_points");
    for (size_t i = 0; i < reflection->entry_point_count; i++)
        fill_entry_point(add_item(list), reflection->entry_points[i]);
    list = cJSON_AddArrayToObject(root, "bindings");
    for (size_t i = 0; i < reflection->binding_count; i++)
        fill_binding(add_item(list), reflection->bindings[i]);
    list = cJSON_AddArrayToObject(root, "overrides");
    for (size_t i = 0; i < reflection->override_count; i++)
        fill_override(add_item(list), reflection->overrides[i]);
    list = cJSON_AddObjectToObject(root, "types");
    for (size_t i = 0; i < reflection->type_count; i++)
        fill_type(cJSON_AddObjectToObject(list, reflection->types[i]->id), reflection->types[i]);
    add_word(root, "target_version", reflection->target_version);
    return root;
}

char *reflection_json(const weft_reflection *reflection)
{
    cJSON *root = reflection_tree(reflection);
    char *json = cJSON_Print(root), *line = json ? format_string("%s\n", json) : NULL;
    free(json);
    cJSON_Delete(root);
    return line;
}

cJSON *diagnostic_json(const char *name, const weft_diagnostic *diagnostic, weft_status status)
{
    static const char *const severities[] = {[WEFT_ERROR] = "error", [WEFT_WARNING] = "warning", [WEFT_NOTE] = "note"};
    cJSON *object = cJSON_CreateObject();
    add_word(object, "file", name);
    if (diagnostic->line) {
        cJSON_AddNumberToObject(object, "line", diagnostic->line);
        cJSON_AddNumberToObject(object, "column", diagnostic->column);
    }
    cJSON_AddStringToObject(object, "severity", severities[diagnostic->severity]);
    add_word(object, "kind", diagnostic->severity == WEFT_ERROR ? weft_status_name(status) : NULL);
    cJSON_AddStringToObject(object, "message", diagnostic->text);
    return object;
}
