/* Gives each resource its register: the class that its kind calls for, its binding as the number, and its group as the
 * space. One that would overlap another keeps its number, and moves to another space. docs/hlsl.md has the formulas. */
#include "hlsl/writer.h"

enum { PUSH_CONSTANT_BINDING = 999, ARRAY_SPACES = 1000, ALIAS_SPACES = 100000 };

static char class_of(const Module *module, const Global *global)
{
    const TypeInfo *pointer = global_pointer(module, global), *descriptor = descriptor_info(module, global);
    switch (pointer->space) {
    case SPACE_UNIFORM: return 'b';
    case SPACE_STORAGE: return (char)(pointer->access & ACCESS_WRITE ? 'u' : 't');
    case SPACE_HANDLE:
        return (char)(descriptor->kind == KIND_SAMPLER ? 's' : is_writable_image(descriptor) ? 'u' : 't');
    default: return 0;
    }
}

/* A split sampler has its image's number, unless an option says otherwise. */
static void apply_options(const Module *module, Global *global)
{
    const weft_target *target = module->target;
    const weft_slot *offset = global->origin.is_split_sampler ? target->sampler_offset : NULL, *remap = NULL;
    weft_slot slot = {global->group, global->binding};
    if (global->origin.is_push_constants) {
        slot = target->push_constants ? *target->push_constants : (weft_slot){0, PUSH_CONSTANT_BINDING};
        remap = find_remap(module, slot);
    } else if (offset && (offset->group || offset->binding)) {
        slot = (weft_slot){slot.group + offset->group, slot.binding + offset->binding};
        remap = find_remap(module,
                           (weft_slot){global->origin.group + offset->group, global->origin.binding + offset->binding});
    }
    global->group = remap ? remap->group : slot.group;
    global->binding = remap ? remap->binding : slot.binding;
}

static uint64_t register_count(const Module *module, const Global *global)
{
    uint32_t count = descriptor_count(module, global);
    return count ? count : UINT32_MAX;
}

/* Resources that no entry point uses count too, as another stage may use them. */
static bool runs_into_another(Module *module, const Global *array)
{
    uint64_t count = register_count(module, array);
    spend_budget(module, module->globals.count / 16);
    array_for (const Global, other, &module->globals)
        if (other->origin.target_class == array->origin.target_class && other->group == array->group &&
            other->binding > array->binding && other->binding - array->binding < count)
            return true;
    return false;
}

static void move_arrays(Module *module, Arena *scratch)
{
    Words crowded = {0};
    for (uint32_t i = 0; i < module->globals.count; i++)
        if (is_resource_array(module, &module->globals.items[i]) &&
            runs_into_another(module, &module->globals.items[i]))
            words_add(scratch, &crowded, i);
    array_for (const uint32_t, index, &crowded) {
        Global *array = &module->globals.items[*index];
        array->group = ARRAY_SPACES * (array->group + 1) + array->binding;
    }
}

/* How many have been counted on the resource's register. There is a map for each class. */
static uint32_t *tally(Arena *arena, Map *maps, const Global *global)
{
    static const char classes[] = "bstu";
    return map_at(arena, &maps[strchr(classes, global->origin.target_class) - classes], global->group, global->binding);
}

/* Compilers let resources share a register if no entry point uses both. */
static void move_aliases(Module *module, Arena *scratch, const EntryPoint *entry, Map *ranks)
{
    Map users[4] = {0};
    uint8_t *is_used = NEW_ZEROED(scratch, uint8_t, module->globals.count);
    Words used = entry_point_globals(module, scratch, entry);
    array_for (const uint32_t, index, &used)
        is_used[*index] = true;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        Global *global = &module->globals.items[i];
        if (is_used[i] && global->origin.target_class && (*tally(scratch, users, global))++)
            global->group += ALIAS_SPACES * ++*tally(scratch, ranks, global);
    }
    spend_budget(module, module->globals.count / 16);
}

void assign_registers(Module *module, Arena *scratch)
{
    array_for (Global, global, &module->globals) {
        global->origin.target_class = class_of(module, global);
        apply_options(module, global);
    }
    move_arrays(module, scratch);
    Map declared[4] = {0}, ranks[4] = {0};
    bool has_aliases = false;
    array_for (const Global, global, &module->globals)
        has_aliases |= global->origin.target_class && (*tally(scratch, declared, global))++;
    for (uint32_t i = 0; has_aliases && i < module->entry_points.count; i++)
        move_aliases(module, scratch, &module->entry_points.items[i], ranks);
}
