/* Names and types, as reflection gives them. */
#include "api/reflect.h"
#include "base/text.h"
#include "base/unicode.h"

const char *reflect_name(Reflector *r, Name name)
{
    Spelling spelling = name_spelling(&r->module->names, name);
    static const char replacement[] = "\xef\xbf\xbd";
    char *text = NEW(r->arena, char, (size_t)spelling.length *(sizeof replacement - 1) + 1), *out = text;
    for (uint32_t at = 0; at < spelling.length;) {
        CodePoint code_point = utf8_decode(spelling.text + at, spelling.text + spelling.length);
        bool is_text = code_point.value && code_point.value != INVALID_CODE_POINT;
        size_t length = is_text ? code_point.length : sizeof replacement - 1;
        memcpy(out, is_text ? spelling.text + at : replacement, length);
        out += length;
        at += code_point.length;
    }
    *out = 0;
    return text;
}

static uint32_t matrix_stride_of(const Module *module, const Member *member)
{
    const TypeInfo *info = type_info(module, member->type);
    while (info->kind == KIND_ARRAY)
        info = type_info(module, info->element);
    if (info->kind != KIND_MATRIX)
        return 0;
    if (member->matrix_stride)
        return member->matrix_stride;
    return member->is_row_major ? type_natural_stride(module, type_vector(info->element, info->count)) : info->stride;
}

static const weft_member *const *reflect_members(Reflector *r, const TypeInfo *info)
{
    const weft_member **list = NEW(r->arena, const weft_member *, info->count);
    weft_member *members = NEW_ZEROED(r->arena, weft_member, info->count);
    for (uint32_t i = 0; i < info->count; i++) {
        members[i].name = reflect_name(r, info->members[i].name);
        members[i].type = reflect_type(r, info->members[i].type);
        members[i].offset = info->members[i].offset;
        members[i].matrix_stride = matrix_stride_of(r->module, &info->members[i]);
        members[i].is_row_major = members[i].matrix_stride && info->members[i].is_row_major;
        list[i] = &members[i];
    }
    return list;
}

static const char *id_of(const Reflector *r, Type type, const TypeInfo *info)
{
    Job *job = r->module->job;
    switch (info->kind) {
    case KIND_SCALAR: return scalar_names[type / 4];
    case KIND_VECTOR: return job_format(job, "vec%u<%s>", info->count, scalar_names[type / 4]);
    case KIND_MATRIX:
        return job_format(job, "mat%ux%u<%s>", info->count, type_lanes(info->element), scalar_names[info->element / 4]);
    default: return job_format(job, "%s#%u", info->kind == KIND_ARRAY ? "array" : "struct", r->types.count);
    }
}

const weft_type *reflect_type(Reflector *r, Type type)
{
    static const weft_type_kind kinds[] = {[KIND_SCALAR] = WEFT_TYPE_SCALAR,
                                           [KIND_VECTOR] = WEFT_TYPE_VECTOR,
                                           [KIND_MATRIX] = WEFT_TYPE_MATRIX,
                                           [KIND_ARRAY] = WEFT_TYPE_ARRAY,
                                           [KIND_STRUCT] = WEFT_TYPE_STRUCT};
    if (type_kind(r->module, type) == KIND_POINTER)
        type = TYPE_ADDRESS;
    TypeInfo info = *type_info(r->module, type);
    /* Types that differ only in what reflection leaves out must be one, as they have one id. */
    uint32_t key = info.kind == KIND_MATRIX ? info.element : type;
    uint32_t columns = info.kind == KIND_MATRIX ? info.count : 0;
    uint32_t known = map_get(&r->type_indices, key, columns);
    if (known)
        return r->types.items[known - 1];
    weft_type *result = NEW(r->arena, weft_type, 1);
    *result = (weft_type){.name = "", .kind = kinds[info.kind], .size = info.size};
    if (info.kind == KIND_STRUCT) {
        result->name = reflect_name(r, info.name);
        result->members = reflect_members(r, &info);
    } else if (info.kind != KIND_SCALAR) {
        result->element = reflect_type(r, info.element);
    }
    result->count = result->element || info.kind == KIND_STRUCT ? info.count : 0;
    result->stride = info.kind == KIND_ARRAY ? info.stride : 0;
    result->id = id_of(r, type, &info);
    *array_add(r->arena, &r->types) = result;
    map_set(&r->scratch, &r->type_indices, key, columns, r->types.count);
    return result;
}
