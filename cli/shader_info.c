/* Shader info from JSON, which docs/rdna-info.md defines. This file checks its form; the library checks its sense. It
 * does no I/O. A key that it does not know is an error, since a misspelt one would give a wrong translation. */
#include <cjson/cJSON.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

typedef enum FieldKind { NUMBER, FLAG, WORD, TEXT, SIZE, EXPORT, LIST, OBJECT, IGNORED } FieldKind;

/* A table of these ends with a row of zeros. Every number, flag and enum is 32 bits. */
typedef struct Field {
    const char *key;
    FieldKind kind;
    bool is_required;
    size_t offset;
    const char *const *words; /* By value, with "" for a value that has no word, and then NULL. */
    const struct Field *fields;
    size_t item_size, count_offset;
} Field;

static const char *const holds[] = {"nothing",
                                    "constant",
                                    "push_constant",
                                    "user_data",
                                    "descriptor",
                                    "descriptor_set",
                                    "descriptor_set_address",
                                    "buffer_address",
                                    "kernel_arguments",
                                    "dispatch_packet",
                                    "push_constant_pointer",
                                    "vertex_buffer_table",
                                    "scratch_descriptor",
                                    "scratch_lo",
                                    "scratch_hi",
                                    "scratch_offset",
                                    "workgroup_id_x",
                                    "workgroup_id_y",
                                    "workgroup_id_z",
                                    "num_workgroups_x",
                                    "num_workgroups_y",
                                    "num_workgroups_z",
                                    "grid_size_x",
                                    "grid_size_y",
                                    "grid_size_z",
                                    "local_id_x",
                                    "local_id_y",
                                    "local_id_z",
                                    "workgroup_info",
                                    "view_index",
                                    "draw_id",
                                    "vertex_id",
                                    "base_vertex",
                                    "instance_id",
                                    "base_instance",
                                    "primitive_id",
                                    "primitive_mask",
                                    "persp_sample_i",
                                    "persp_sample_j",
                                    "persp_center_i",
                                    "persp_center_j",
                                    "persp_centroid_i",
                                    "persp_centroid_j",
                                    "linear_sample_i",
                                    "linear_sample_j",
                                    "linear_center_i",
                                    "linear_center_j",
                                    "linear_centroid_i",
                                    "linear_centroid_j",
                                    "position_x",
                                    "position_y",
                                    "position_z",
                                    "position_w",
                                    "front_face",
                                    "ancillary",
                                    "sample_coverage",
                                    "position_fixed",
                                    "ngg_wave_info",
                                    "ngg_group_info",
                                    "ngg_primitive",
                                    "ngg_vertices_2",
                                    "ngg_invocation",
                                    NULL};
_Static_assert(sizeof holds / sizeof *holds == WEFT_HOLDS_NGG_INVOCATION + 2, "each value has its word");

static const char *const stages[] = {"vertex", "", "", "", "fragment", "compute", NULL};
static const char *const kinds[] = {"uniform_buffer",
                                    "storage_buffer",
                                    "",
                                    "sampler",
                                    "sampled_image",
                                    "combined_image_sampler",
                                    "storage_image",
                                    "",
                                    "uniform_texel_buffer",
                                    "storage_texel_buffer",
                                    "input_attachment",
                                    NULL};
static const char *const dimensions[] = {"", "1d", "", "2d", "", "3d", "cube", NULL};
static const char *const scalars[] = {"", "float", "", "", "sint", "uint", NULL};
static const char *const interpolations[] = {"smooth", "noperspective", "flat", NULL};
static const char *const builtins[] = {
    "",      "position", "misc", "clip_cull_distances", "layer", "viewport_index", "primitive_id", "point_coord",
    "depth", NULL};

/* The JSON has two flags for what the API folds into other fields. The API's part comes first, and `sizes` is made to
 * match, so they must be zero again before the library sees them. */
typedef struct JsonDescriptor {
    weft_shader_descriptor api;
    uint32_t is_arrayed, is_depth;
} JsonDescriptor;

#define IN_REGISTER(field) offsetof(weft_register, field)
#define IN_DESCRIPTOR(field) offsetof(JsonDescriptor, field)
#define IN_VARYING(field) offsetof(weft_shader_varying, field)
#define IN_INFO(field) offsetof(weft_shader_info, field)
#define LIST_OF(key, count, T, table) \
    { \
#key, LIST, .offset = IN_INFO(key), .fields = (table), sizeof(T), IN_INFO(count) \
    }

static const Field register_fields[] = {
    {"reg", NUMBER, true, .offset = IN_REGISTER(reg)},
    {"holds", WORD, true, .offset = IN_REGISTER(holds), .words = holds},
    {"set", NUMBER, .offset = IN_REGISTER(set)},
    {"binding", NUMBER, .offset = IN_REGISTER(binding)},
    {"offset", NUMBER, .offset = IN_REGISTER(offset)},
    {"value", NUMBER, .offset = IN_REGISTER(value)},
    {"element", NUMBER, .offset = IN_REGISTER(value)},
    {0},
};

static const Field descriptor_fields[] = {
    {"type", WORD, true, .offset = IN_DESCRIPTOR(api.kind), .words = kinds},
    {"set", NUMBER, .offset = IN_DESCRIPTOR(api.set)},
    {"binding", NUMBER, true, .offset = IN_DESCRIPTOR(api.binding)},
    {"count", NUMBER, .offset = IN_DESCRIPTOR(api.count)},
    {"offset", NUMBER, .offset = IN_DESCRIPTOR(api.offset)},
    {"stride", NUMBER, .offset = IN_DESCRIPTOR(api.stride)},
    {"sampler_offset", NUMBER, .offset = IN_DESCRIPTOR(api.sampler_offset)},
    {"record_stride", NUMBER, .offset = IN_DESCRIPTOR(api.record_stride)},
    {"record_format", NUMBER, .offset = IN_DESCRIPTOR(api.record_format)},
    {"dim", WORD, .offset = IN_DESCRIPTOR(api.dimension), .words = dimensions},
    {"arrayed", FLAG, .offset = IN_DESCRIPTOR(is_arrayed)},
    {"multisampled", FLAG, .offset = IN_DESCRIPTOR(api.is_multisampled)},
    {"depth", FLAG, .offset = IN_DESCRIPTOR(is_depth)},
    {"texel", WORD, .offset = IN_DESCRIPTOR(api.sample_type), .words = scalars},
    {"format", TEXT, .offset = IN_DESCRIPTOR(api.format)},
    {0},
};

static const Field varying_fields[] = {
    {"offset", NUMBER, .offset = IN_VARYING(place)},
    {"attr", NUMBER, .offset = IN_VARYING(place)},
    {"export", EXPORT, .offset = IN_VARYING(place)},
    {"builtin", WORD, .offset = IN_VARYING(builtin), .words = builtins},
    {"location", NUMBER, .offset = IN_VARYING(location)},
    {"type", WORD, .offset = IN_VARYING(type), .words = scalars},
    {"components", NUMBER, .offset = IN_VARYING(components)},
    {"interpolation", WORD, .offset = IN_VARYING(interpolation), .words = interpolations},
    {"clip", NUMBER, .offset = IN_VARYING(clip_count)},
    {"cull", NUMBER, .offset = IN_VARYING(cull_count)},
    {"packed_f16", .kind = IGNORED}, /* The export itself says so. */
    {0},
};

static const Field raw_register_fields[] = {
    {"ps_input_addr", NUMBER, .offset = IN_INFO(ps_input_addr)},
    {"ps_input_ena", .kind = IGNORED},
    {"rsrc1", .kind = IGNORED},
    {"rsrc2", .kind = IGNORED},
    {0},
};

static const Field info_fields[] = {
    {"stage", WORD, .offset = IN_INFO(stage), .words = stages},
    {"wave_size", NUMBER, .offset = IN_INFO(wave_size)},
    {"code_bytes", NUMBER, .offset = IN_INFO(code_bytes)},
    {"workgroup_size", SIZE, .offset = IN_INFO(workgroup_size)},
    {"vgpr_count", NUMBER, .offset = IN_INFO(allocated_vgprs)},
    {"shared_vgpr_count", NUMBER, .offset = IN_INFO(shared_vgprs)},
    {"lds_bytes", NUMBER, .offset = IN_INFO(lds_bytes)},
    {"scratch_bytes_per_lane", NUMBER, .offset = IN_INFO(scratch_bytes_per_lane)},
    {"float_mode", NUMBER, .offset = IN_INFO(float_mode)},
    {"ngg", FLAG, .offset = IN_INFO(is_ngg)},
    {"early_fragment_tests", FLAG, .offset = IN_INFO(has_early_fragment_tests)},
    {"registers", OBJECT, .fields = raw_register_fields},
    LIST_OF(sgprs, sgpr_count, weft_register, register_fields),
    LIST_OF(vgprs, vgpr_count, weft_register, register_fields),
    LIST_OF(arguments, argument_count, weft_register, register_fields),
    LIST_OF(descriptors, descriptor_count, JsonDescriptor, descriptor_fields),
    LIST_OF(inputs, input_count, weft_shader_varying, varying_fields),
    LIST_OF(outputs, output_count, weft_shader_varying, varying_fields),
    {0},
};

/* Each of the next returns NULL, or a fault that starts with the rest of the path to it and is the caller's to free. */

static char *read_object(const cJSON *json, const Field *fields, char *object);

static char *within(char *path, char *fault)
{
    char *joined = format_string("%s%s", path, fault);
    free(path);
    free(fault);
    return joined;
}

static char *read_number(const cJSON *json, uint32_t *number)
{
    if (!cJSON_IsNumber(json) || !(json->valuedouble >= 0 && json->valuedouble <= UINT32_MAX) ||
        (*number = (uint32_t)json->valuedouble) != json->valuedouble)
        return format_string(" must be a whole number from 0 to %u", UINT32_MAX);
    return NULL;
}

static char *read_word(const cJSON *json, const char *const *words, uint32_t *value)
{
    for (*value = 0; words[*value]; ++*value)
        if (cJSON_IsString(json) && *words[*value] && !strcmp(words[*value], json->valuestring))
            return NULL;
    char *fault = format_string(" must be one of:");
    for (; *words; words++)
        fault = **words ? within(fault, format_string(" \"%s\"", *words)) : fault;
    return fault;
}

static char *read_export(const cJSON *json, uint32_t *target)
{
    static const struct {
        const char *prefix;
        uint32_t first, count;
    } ranges[] = {{"mrt", WEFT_EXPORT_MRT, 8}, {"pos", WEFT_EXPORT_POS, 5}, {"param", WEFT_EXPORT_PARAM, 32}};
    const char *text = cJSON_IsString(json) ? json->valuestring : "";
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        size_t length = strlen(ranges[i].prefix);
        if (!strncmp(text, ranges[i].prefix, length) && scan_number(text + length, target, 0) &&
            *target < ranges[i].count) {
            *target += ranges[i].first;
            return NULL;
        }
    }
    *target = WEFT_EXPORT_MRTZ;
    return strcmp(text, "mrtz") ? format_string(" must be mrt0 to mrt7, mrtz, pos0 to pos4, or param0 to param31")
                                : NULL;
}

static char *read_size(const cJSON *json, uint32_t *size)
{
    if (!cJSON_IsArray(json) || !json->child || cJSON_GetArraySize(json) > 3)
        return format_string(" must be a list of up to three numbers");
    char *fault = NULL;
    for (const cJSON *item = json->child; item && !fault; item = item->next)
        fault = read_number(item, size++);
    return fault;
}

static char *read_list(const cJSON *json, const Field *field, char *object)
{
    if (!cJSON_IsArray(json))
        return format_string(" must be a list");
    size_t count = (size_t)cJSON_GetArraySize(json), index = 0;
    char *items = memset(reallocate(NULL, count * field->item_size + 1), 0, count * field->item_size);
    memcpy(object + field->offset, (const void *)&items, sizeof items);
    memcpy(object + field->count_offset, &count, sizeof count);
    for (const cJSON *item = json->child; item; item = item->next, index++) {
        char *fault = read_object(item, field->fields, items + index * field->item_size);
        if (fault)
            return within(format_string("[%zu]", index), fault);
    }
    return NULL;
}

static char *read_field(const cJSON *json, const Field *field, char *object)
{
    void *place = object + field->offset;
    switch (field->kind) {
    case NUMBER: return read_number(json, place);
    case WORD: return read_word(json, field->words, place);
    case SIZE: return read_size(json, place);
    case EXPORT: return read_export(json, place);
    case LIST: return read_list(json, field, object);
    case OBJECT: return read_object(json, field->fields, object);
    case FLAG:
        *(uint32_t *)place = cJSON_IsTrue(json) != 0;
        return cJSON_IsBool(json) ? NULL : format_string(" must be true or false");
    case TEXT:
        *(const char **)place = json->valuestring;
        return cJSON_IsString(json) ? NULL : format_string(" must be a string");
    default: return NULL;
    }
}

static char *unknown_key(const char *key)
{
    char *fault = format_string(".%.40s is not a field of shader info", key);
    for (char *c = fault; *c; c++)
        *c = (char)(*c >= ' ' && *c <= '~' ? *c : '?');
    return fault;
}

static char *read_object(const cJSON *json, const Field *fields, char *object)
{
    if (!cJSON_IsObject(json))
        return format_string(" must be an object");
    uint32_t seen = 0;
    for (const cJSON *member = json->child; member; member = member->next) {
        const Field *field = fields;
        while (field->key && strcmp(field->key, member->string) != 0)
            field++;
        if (!field->key && (*member->string == '_' || *member->string == '$' || !strcmp(member->string, "name") ||
                            !strcmp(member->string, "comment")))
            continue;
        if (!field->key)
            return unknown_key(member->string);
        char *fault =
            seen >> (field - fields) & 1 ? format_string(" is there twice") : read_field(member, field, object);
        if (fault)
            return within(format_string(".%s", field->key), fault);
        seen |= 1u << (field - fields);
    }
    for (const Field *field = fields; field->key; field++)
        if (field->is_required && !(seen >> (field - fields) & 1))
            return format_string(" needs \"%s\"", field->key);
    return NULL;
}

static char *fold_descriptor_flags(weft_shader_info *info)
{
    JsonDescriptor *items = (JsonDescriptor *)info->descriptors;
    info->sizes[2] = sizeof *items;
    for (size_t i = 0; i < info->descriptor_count; i++) {
        weft_shader_descriptor *api = &items[i].api;
        if (items[i].is_arrayed && api->dimension == WEFT_DIMENSION_3D)
            return format_string(".descriptors[%zu] cannot be both 3d and arrayed", i);
        if (items[i].is_arrayed)
            api->dimension = api->dimension ? api->dimension + 1 : WEFT_DIMENSION_2D_ARRAY;
        if (items[i].is_depth && api->sample_type <= WEFT_SAMPLE_FLOAT)
            api->sample_type = WEFT_SAMPLE_DEPTH;
        items[i].is_arrayed = items[i].is_depth = 0;
    }
    return NULL;
}

static char *syntax_fault(const char *text, const char *end)
{
    size_t line = 1, column = 1;
    for (; text < end; text++) {
        line += *text == '\n';
        column = *text == '\n' ? 1 : column + 1;
    }
    return format_string("this is not JSON, from line %zu, column %zu", line, column);
}

char *parse_shader_info(const char *text, size_t size, ShaderInfo *parsed)
{
    *parsed = (ShaderInfo){.info = {.sizes = WEFT_SHADER_INFO_SIZES}};
    if (size >= 2 && (!memcmp(text, "\xff\xfe", 2) || !memcmp(text, "\xfe\xff", 2)))
        return format_string("the file is UTF-16; save it as UTF-8");
    const char *end = text;
    cJSON *json = cJSON_ParseWithLengthOpts(text, size, &end, false);
    parsed->json = json;
    while (json && end < text + size && *end && strchr(" \t\r\n", *end))
        end++;
    if (!json || end < text + size)
        return syntax_fault(text, end);
    char *fault = read_object(json, info_fields, (char *)&parsed->info);
    fault = fault ? fault : fold_descriptor_flags(&parsed->info);
    if (cJSON_GetObjectItemCaseSensitive(json, "stage"))
        parsed->info.stage = 1u << parsed->info.stage;
    if (!fault)
        return NULL;
    char *whole = format_string("%s%s", *fault == '.' ? "" : "it", fault + (*fault == '.'));
    free(fault);
    return whole;
}

void free_shader_info(ShaderInfo *parsed)
{
    const weft_shader_info *info = &parsed->info;
    const void *lists[] = {info->sgprs, info->vgprs, info->arguments, info->descriptors, info->inputs, info->outputs};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        free((void *)lists[i]);
    cJSON_Delete(parsed->json);
}
