/* What SPIR-V cannot say, and which pass removes each. */
#include "ir/validate.h"
#include "pass/lower.h"
#include "spirv/write/writer.h"

enum { EXTENDED_ALIGNMENT = 16 };

/* Vulkan 1.1 keeps a uniform buffer's arrays, structs and matrix columns on 16-byte boundaries. WGSL does not.
 * `fits` remembers the structs that have passed. */
static bool fits_uniform_layout(const Module *module, Type type, uint32_t matrix_stride, uint8_t *fits)
{
    const TypeInfo *info = type_info(module, type);
    if (info->kind == KIND_MATRIX)
        return (matrix_stride ? matrix_stride : info->stride) % EXTENDED_ALIGNMENT == 0;
    if (info->kind == KIND_ARRAY)
        return info->stride % EXTENDED_ALIGNMENT == 0 &&
               fits_uniform_layout(module, info->element, matrix_stride, fits);
    if (info->kind != KIND_STRUCT || fits[type])
        return true;
    uint64_t free_from = 0;
    for (const Member *member = info->members; member < info->members + info->count; member++) {
        bool is_aggregate = member->type >= FIXED_TYPE_COUNT && type_kind(module, member->type) != KIND_POINTER;
        if (member->offset < free_from || (is_aggregate && member->offset % EXTENDED_ALIGNMENT) ||
            !fits_uniform_layout(module, member->type, member->matrix_stride, fits))
            return false;
        if (is_aggregate && type_kind(module, member->type) == KIND_STRUCT)
            free_from = round_up((uint64_t)member->offset + type_info(module, member->type)->size, EXTENDED_ALIGNMENT);
    }
    fits[type] = true;
    return true;
}

static bool needs_flattening(const Module *module, const Global *global, uint8_t *notes)
{
    const TypeInfo *pointer = global_pointer(module, global);
    /* WGSL has no arrays of buffers, and Vulkan's own shaders say what layout they need. */
    return pointer->space == SPACE_UNIFORM && !(global->flags & GLOBAL_ARRAYED) &&
           !fits_uniform_layout(module, pointer->element, 0, notes);
}

void spirv_prepare(Module *module)
{
    static const Op lacking[] = {
        OP_LEADING_ZEROS, OP_TRAILING_ZEROS, OP_SATURATE,       OP_DOT,          OP_REM,
        OP_PACK_I8,       OP_PACK_U8,        OP_UNPACK_I8,      OP_UNPACK_U8,    OP_MATRIX_ADD,
        OP_MATRIX_SUB,    OP_INDEX,          OP_SAMPLE_CLAMPED, OP_UNIFORM_LOAD, OP_ATOMIC_TRY_EXCHANGE,
        OP_QUAD_BROADCAST};
    Lowering lowering = {.splits_buffer_copies = true, .needs_point_size = true, .expand = expand_instruction};
    add_operations(&lowering.lacks, lacking, COUNT_OF(lacking));
    /* Vulkan has them in other widths only with maintenance9. */
    static const Op on_words[] = {OP_COUNT_ONES, OP_REVERSE_BITS, OP_EXTRACT_BITS, OP_INSERT_BITS};
    add_operations(&lowering.only_on_words, on_words, COUNT_OF(on_words));
    Arena scratch = arena_open(module->job);
    spirv_freeze_overrides(module, &scratch);
    debug_validate(module, "freezing overrides");
    inline_override_expressions(module, &scratch);
    debug_validate(module, "inlining override expressions");
    specialize_pointer_parameters(module, &scratch);
    debug_validate(module, "specializing pointer parameters");
    flatten_buffers(module, &scratch, needs_flattening);
    debug_validate(module, "flattening buffers");
    lower_discard(module, &scratch);
    debug_validate(module, "lowering discard");
    lower_instructions(module, &scratch, &lowering);
    debug_validate(module, "lowering instructions");
    lower_exits(module, &scratch);
    debug_validate(module, "lowering exits");
    arena_release(&scratch);
}
