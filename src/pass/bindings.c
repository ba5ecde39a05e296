/* Chooses bindings. A resource that needs a new one gets it by a formula over the binding that it came from, and over
 * nothing else, so that stages which are translated separately agree. Only if that is taken does it go elsewhere. */
#include "base/text.h"
#include "pass/resources.h"

/* All within WebGPU's maxBindingsPerBindGroup. docs/bindings.md repeats these. */
enum {
    TWIN_OFFSET = 100,
    FIRST_ELEMENT = 200,
    ELEMENTS_PER_BINDING = 16,
    SAMPLER_OFFSET = 500,
    PUSH_CONSTANT_BINDING = 999,
    BINDING_COUNT = 1000
};

/* All that decides where a resource goes. Two with the same claim are never in one entry point, and so may share. */
typedef struct Claim {
    weft_slot base;
    uint32_t element, rank, is_twin, is_push_constants;
    uint32_t is_split_sampler, is_sharing_sampler;
    uint32_t has_own_register; /* An element of a Direct3D range. */
} Claim;

/* How a resource of the source stands to others on its binding. */
typedef struct Alias {
    uint32_t rank;           /* 0 if it may keep the binding. */
    bool is_sharing_sampler; /* It and an image are one combined descriptor, as HLSL's compilers write it. */
} Alias;

typedef struct Placer {
    Module *module;
    Arena *scratch;
    Map owners;     /* From a slot to the index of a global on it, plus one. */
    Map sources;    /* The source's own slots, for telling them from those that the formula gives. */
    Alias *aliases; /* By global. */
    Claim *claims;
} Placer;

Global *derive_resource(Module *module, uint32_t from, const char *suffix, Type pointer)
{
    Global parent = module->globals.items[from];
    Spelling spelling = name_spelling(&module->names, parent.name);
    Text name = {.arena = module->arena};
    text_bytes(&name, spelling.text, spelling.length);
    text_string(&name, parent.name ? "_" : "resource_");
    text_string(&name, suffix);
    Global *global =
        module_add_global(module, name_from_bytes(module->arena, &module->names, name.data, name.size), pointer);
    global->flags = parent.flags & ~(uint32_t)GLOBAL_ARRAYED;
    global->group = parent.group;
    global->binding = parent.binding;
    global->origin = parent.origin;
    global->origin.global = source_global(module, from) + 1;
    return global;
}

static bool has_binding(const Module *module, const Global *global)
{
    return space_has_bindings(global_pointer(module, global)->space);
}

const weft_slot *find_remap(const Module *module, weft_slot from)
{
    const weft_target *target = module->target;
    for (size_t i = target->remap_count; i-- > 0;)
        if (target->remaps[i].from.group == from.group && target->remaps[i].from.binding == from.binding)
            return &target->remaps[i].to;
    return NULL;
}

static _Noreturn void fail_clash(const Module *module, const Global *first, const Global *second, weft_slot slot)
{
    job_fail(module->job, WEFT_BAD_OPTION, NOWHERE, "the options put both '%s' and '%s' at %u:%u",
             module_name(module, first->name), module_name(module, second->name), slot.group, slot.binding);
}

static void check_remapped_entry(const Module *module, const EntryPoint *entry)
{
    Arena notes = arena_open(module->job);
    Map owners = {0};
    Words used = entry_point_globals(module, &notes, entry);
    array_for (const uint32_t, index, &used) {
        const Global *global = &module->globals.items[*index];
        if (!has_binding(module, global))
            continue;
        uint32_t *owner = map_at(&notes, &owners, global->group, global->binding);
        const Global *other = *owner ? &module->globals.items[*owner - 1] : global;
        if (other->origin.group != global->origin.group || other->origin.binding != global->origin.binding)
            fail_clash(module, other, global, (weft_slot){global->group, global->binding});
        *owner = *index + 1;
    }
    arena_release(&notes);
}

void remap_bindings(Module *module)
{
    bool has_changes = false;
    array_for (Global, global, &module->globals) {
        global->origin.group = global->group;
        global->origin.binding = global->binding;
        const weft_slot *slot = find_remap(module, (weft_slot){global->group, global->binding});
        if (!slot || !has_binding(module, global))
            continue;
        global->group = slot->group;
        global->binding = slot->binding;
        has_changes = true;
    }
    if (has_changes && module->target->language != WEFT_MSL) /* There, a texture and a buffer may share a number. */
        array_for (const EntryPoint, entry, &module->entry_points)
            check_remapped_entry(module, entry);
}

static bool is_sampler(const Module *module, const Global *global)
{
    return descriptor_info(module, global)->kind == KIND_SAMPLER;
}

/* Images and buffers, then samplers, then push constants: each sort is ranked apart from the others. */
typedef enum Sort { SORT_OTHER, SORT_SAMPLER, SORT_PUSH_CONSTANTS, SORT_COUNT } Sort;

static Sort sort_of(const Module *module, const Global *global)
{
    return global->origin.is_push_constants ? SORT_PUSH_CONSTANTS
           : is_sampler(module, global)     ? SORT_SAMPLER
                                            : SORT_OTHER;
}

/* A rank is given out once for the whole module, so that it cannot clash in another entry point. */
static void rank_aliases(Placer *p, const EntryPoint *entry, Map *last_ranks)
{
    const Module *module = p->module;
    Map holders[SORT_COUNT] = {0};
    Arena notes = arena_open(module->job);
    Words used = entry_point_globals(module, &notes, entry);
    array_for (uint32_t, index, &used) {
        *index = source_global(module, *index);
        const Global *global = &module->globals.items[*index];
        if (!has_binding(module, global) || p->aliases[*index].rank)
            continue;
        Sort sort = sort_of(module, global);
        uint32_t *holder = map_at(&notes, &holders[sort], global->group, global->binding);
        uint32_t other = *holder ? *holder - 1 : *index;
        *holder = min_u32(other, *index) + 1;
        if (other != *index)
            p->aliases[max_u32(other, *index)].rank =
                ++*map_at(p->scratch, &last_ranks[sort], global->group, global->binding);
    }
    array_for (const uint32_t, index, &used) {
        const Global *global = &module->globals.items[*index];
        p->aliases[*index].is_sharing_sampler |=
            is_sampler(module, global) && map_get(&holders[SORT_OTHER], global->group, global->binding);
    }
    arena_release(&notes);
}

/* Reserves the source's bindings, used or not, since another stage may use them. Returns whether any are shared. */
static bool reserve_source_slots(Placer *p)
{
    bool has_aliases = false;
    uint32_t push_constants = 0;
    for (uint32_t i = 0; i < p->module->globals.count; i++) {
        const Global *global = &p->module->globals.items[i];
        push_constants += global->origin.is_push_constants;
        if (!has_binding(p->module, global) || global->origin.global || global->origin.is_push_constants)
            continue;
        uint32_t *owner = map_at(p->scratch, &p->owners, global->group, global->binding);
        has_aliases |= *owner != 0;
        *owner = i + 1;
        if (p->module->target->remap_count)
            map_set(p->scratch, &p->sources, global->origin.group, global->origin.binding, true);
    }
    return has_aliases || push_constants > 1;
}

static weft_slot apply_formula(const weft_target *target, const Claim *claim, weft_slot slot)
{
    if (claim->is_push_constants)
        slot = target->push_constants ? *target->push_constants : (weft_slot){0, PUSH_CONSTANT_BINDING};
    if (claim->has_own_register)
        slot.binding += claim->element;
    else if (claim->element)
        slot.binding = FIRST_ELEMENT + ELEMENTS_PER_BINDING * slot.binding + claim->element;
    if (claim->is_split_sampler || claim->is_sharing_sampler) {
        slot.group += target->sampler_offset ? target->sampler_offset->group : 0;
        slot.binding += target->sampler_offset ? target->sampler_offset->binding : SAMPLER_OFFSET;
    }
    slot.binding += TWIN_OFFSET * (claim->rank + claim->is_twin);
    return slot;
}

static bool is_free_for(const Placer *p, weft_slot slot, const Claim *claim)
{
    uint32_t owner = map_get(&p->owners, slot.group, slot.binding);
    return !owner || memcmp(&p->claims[owner - 1], claim, sizeof *claim) == 0;
}

static weft_slot next_free_slot(const Placer *p, weft_slot wanted, const Claim *claim)
{
    for (uint32_t step = 0; step < BINDING_COUNT; step++) {
        weft_slot slot = {wanted.group, (wanted.binding % BINDING_COUNT + step) % BINDING_COUNT};
        if (is_free_for(p, slot, claim))
            return slot;
    }
    job_fail(p->module->job, WEFT_UNSUPPORTED, NOWHERE, "group %u needs more than the %d bindings that the target has",
             wanted.group, BINDING_COUNT);
}

/* What an option has asked for is never moved. */
static void place(Placer *p, uint32_t index)
{
    const Module *module = p->module;
    const weft_target *target = module->target;
    Global *global = &module->globals.items[index];
    const Claim *claim = &p->claims[index];
    weft_slot unmapped = apply_formula(target, claim, (weft_slot){global->origin.group, global->origin.binding});
    const weft_slot *remap =
        map_get(&p->sources, unmapped.group, unmapped.binding) ? NULL : find_remap(module, unmapped);
    weft_slot slot = remap ? *remap : apply_formula(target, claim, claim->base);
    const weft_slot *option = claim->is_push_constants ? target->push_constants : target->sampler_offset;
    if (!remap && (!option || claim->element || claim->rank || claim->is_twin))
        slot = next_free_slot(p, slot, claim);
    if (!is_free_for(p, slot, claim))
        fail_clash(module, &module->globals.items[map_get(&p->owners, slot.group, slot.binding) - 1], global, slot);
    map_set(p->scratch, &p->owners, slot.group, slot.binding, index + 1);
    global->group = slot.group;
    global->binding = slot.binding;
}

void place_bindings(Module *module, Arena *scratch)
{
    uint32_t count = module->globals.count;
    Placer p = {module, scratch, .aliases = NEW_ZEROED(scratch, Alias, count),
                .claims = NEW_ZEROED(scratch, Claim, count)};
    Map last_ranks[SORT_COUNT] = {0};
    if (reserve_source_slots(&p))
        array_for (const EntryPoint, entry, &module->entry_points)
            rank_aliases(&p, entry, last_ranks);
    for (uint32_t i = 0; i < count; i++) {
        const Global *global = &module->globals.items[i];
        const Origin *origin = &global->origin;
        const Alias *alias = &p.aliases[source_global(module, i)];
        Claim claim = {.base = {global->group, global->binding},
                       .element = origin->element,
                       .rank = alias->rank,
                       .is_twin = origin->is_twin,
                       .is_push_constants = origin->is_push_constants,
                       .is_split_sampler = origin->is_split_sampler,
                       .is_sharing_sampler = alias->is_sharing_sampler,
                       .has_own_register = origin->element && origin->register_class};
        Claim stays = {.base = claim.base};
        if (memcmp(&claim, &stays, sizeof claim) == 0 || is_resource_array(module, global))
            continue;
        p.claims[i] = claim;
        place(&p, i);
    }
}
