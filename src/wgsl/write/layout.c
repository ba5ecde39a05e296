/* Which layouts WGSL can declare (14.4), with @size for gaps and a padded struct for an array's wider stride. */
#include "wgsl/write/writer.h"

/* A struct's note has a verdict for storage and one for uniform buffers. Above those is the logarithm of the widest
 * alignment among the matrices inside it that have a layout of their own, or 0 if none has. */
enum { FITS = BIT(0), MISFITS = BIT(1), MATRIX_SHIFT = 4, UNIFORM_ALIGNMENT = 16 };

typedef struct Footprint {
    uint64_t size;
    uint32_t align;
} Footprint;

static uint32_t matrix_note(const Module *module, Type type, const uint8_t *notes)
{
    while (type_kind(module, type) == KIND_ARRAY)
        type = type_info(module, type)->element;
    return notes[type] >> MATRIX_SHIFT;
}

/* As it will be declared. Transposing a matrix can raise its alignment, and so that of each struct around it. */
static Footprint footprint(const Module *module, Type type, const Member *member, const uint8_t *notes)
{
    const TypeInfo *info = type_info(module, type);
    if (info->kind == KIND_ARRAY)
        return (Footprint){info->size, footprint(module, info->element, member, notes).align};
    if (info->kind != KIND_MATRIX || !member || !member->matrix_stride) {
        uint32_t align = max_u32(info->align, BIT(matrix_note(module, type, notes)));
        return (Footprint){info->kind == KIND_STRUCT ? round_up(info->size, align) : info->size, align};
    }
    uint32_t rows = type_lanes(info->element);
    Type vector = type_vector(info->element, member->is_row_major ? info->count : rows);
    return (Footprint){(uint64_t)member->matrix_stride * (member->is_row_major ? rows : info->count),
                       type_info(module, vector)->align};
}

static bool fits(const Module *module, Type type, const Member *member, bool is_uniform, uint8_t *notes);

static bool members_fit(const Module *module, Type type, bool is_uniform, uint8_t *notes)
{
    const TypeInfo *info = type_info(module, type);
    uint64_t end = 0;
    for (const Member *member = info->members; member < info->members + info->count; member++) {
        if (!fits(module, member->type, member, is_uniform, notes))
            return false;
        Footprint taken = footprint(module, member->type, member, notes);
        uint32_t note = member->matrix_stride ? lowest_bit(taken.align) : matrix_note(module, member->type, notes);
        notes[type] = (uint8_t)max_u32(notes[type], note << MATRIX_SHIFT | notes[type] % BIT(MATRIX_SHIFT));
        TypeKind kind = type_kind(module, member->type);
        bool is_widened = is_uniform && (kind == KIND_ARRAY || kind == KIND_STRUCT || member->matrix_stride);
        if (member->offset < end || member->offset % taken.align || (is_widened && member->offset % UNIFORM_ALIGNMENT))
            return false;
        end =
            member->offset + (is_uniform && kind == KIND_STRUCT ? round_up(taken.size, UNIFORM_ALIGNMENT) : taken.size);
    }
    /* WGSL has no gap before a struct's first member, so the writer puts a u32 there, as it does in an empty one. */
    return info->count && info->size % info->align == 0 &&
           (!info->members->offset || (info->members->offset % 4 == 0 && info->align >= 4));
}

static bool fits(const Module *module, Type type, const Member *member, bool is_uniform, uint8_t *notes)
{
    const TypeInfo *info = type_info(module, type);
    uint32_t least_stride = is_uniform ? UNIFORM_ALIGNMENT : 1, shift = is_uniform ? 2 : 0;
    if (info->kind == KIND_MATRIX && member && member->matrix_stride)
        return member->matrix_stride % max_u32(footprint(module, type, member, notes).align, least_stride) == 0;
    if (info->kind == KIND_ARRAY) {
        if (!fits(module, info->element, member, is_uniform, notes))
            return false;
        Footprint element = footprint(module, info->element, member, notes);
        return info->stride >= element.size && info->stride % max_u32(element.align, least_stride) == 0;
    }
    if (info->kind != KIND_STRUCT)
        return true;
    if (!(notes[type] >> shift & (FITS | MISFITS))) {
        uint32_t verdict = members_fit(module, type, is_uniform, notes) ? FITS : MISFITS;
        notes[type] |= (uint8_t)(verdict << shift);
    }
    return notes[type] >> shift & FITS;
}

bool layout_fits(const Module *module, Type type, uint8_t *notes)
{
    return fits(module, type, NULL, false, notes) && !matrix_note(module, type, notes);
}

/* A module that came from WGSL may keep relying on uniform_buffer_standard_layout. */
bool wgsl_needs_flattening(const Module *module, const Global *global, uint8_t *notes)
{
    const TypeInfo *pointer = global_pointer(module, global);
    const TypeInfo *contents = type_info(module, pointer->element);
    return space_has_layout(pointer->space) && (contents->size || contents->holds & HOLDS_RUNTIME_ARRAY) &&
           !fits(module, pointer->element, NULL, pointer->space == SPACE_UNIFORM && !module->is_webgpu, notes);
}
